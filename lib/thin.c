/* thin.c - thinning in one pass.
 * Time is cut into slots of 2^shift, and a slot that has points keeps two of them. When too many
 * slots are in use, they double in width. The final width is the least that fits, whatever the
 * order of the input. Holds at most 4 * limit slots. */
#include "thin.h"

struct slot {
    struct point low, high;
};

struct thin {
    size_t limit;
    uint64_t seen;
    struct point first, last;
    struct {
        struct point *items;
        size_t count, capacity;
    } points; /* the series while it is within the limit, and the result */
    struct {
        struct slot *items;
        size_t count, capacity;
    } slots;
    unsigned shift;
};

struct thin *thin_new(size_t limit)
{
    struct thin *thin = allocate(1, sizeof *thin);
    thin->limit = limit;
    return thin;
}

void thin_free(struct thin *thin)
{
    if (!thin)
        return;
    free(thin->points.items);
    free(thin->slots.items);
    free(thin);
}

static int by_time(const void *left, const void *right)
{
    const struct point *a = left, *b = right;
    return a->x != b->x ? COMPARE(a->x, b->x) : COMPARE(a->serial, b->serial);
}

/* Of equal values, the earlier stays. */
static void merge(struct slot *into, const struct slot *from)
{
    const int low = value_compare(from->low.y, into->low.y);
    if (low < 0 || (low == 0 && by_time(&from->low, &into->low) < 0))
        into->low = from->low;
    const int high = value_compare(from->high.y, into->high.y);
    if (high > 0 || (high == 0 && by_time(&from->high, &into->high) < 0))
        into->high = from->high;
}

static bool coincide(const struct thin *thin, const struct slot *a, const struct slot *b)
{
    return ((uint64_t)a->low.x ^ (uint64_t)b->low.x) >> thin->shift == 0;
}

/* Leaves at most 2 * limit slots, distinct and in order. */
static void compact(struct thin *thin)
{
    struct slot *slots = thin->slots.items;
    sort_array(slots, thin->slots.count, sizeof *slots, by_time);
    for (;; thin->shift++) {
        size_t kept = 1;
        for (size_t i = 1; i < thin->slots.count; i++) {
            if (coincide(thin, &slots[kept - 1], &slots[i]))
                merge(&slots[kept - 1], &slots[i]);
            else
                slots[kept++] = slots[i];
        }
        thin->slots.count = kept;
        if (kept <= 2 * thin->limit)
            return;
    }
}

static void add_to_slots(struct thin *thin, struct point point)
{
    const struct slot slot = { point, point };
    const size_t count = thin->slots.count;
    if (count && coincide(thin, &thin->slots.items[count - 1], &slot)) {
        merge(&thin->slots.items[count - 1], &slot);
        return;
    }
    APPEND(&thin->slots, slot);
    if (thin->slots.count == 4 * thin->limit)
        compact(thin);
}

void thin_add(struct thin *thin, int64_t x, struct value y)
{
    const struct point point = { x, y, thin->seen++ };
    if (!point.serial || x < thin->first.x)
        thin->first = point;
    if (!point.serial || x >= thin->last.x)
        thin->last = point;

    if (thin->seen <= thin->limit) {
        APPEND(&thin->points, point);
        return;
    }
    for (size_t i = 0; i < thin->points.count; i++)
        add_to_slots(thin, thin->points.items[i]);
    thin->points.count = 0;
    add_to_slots(thin, point);
}

static void keep(struct thin *thin, struct point point)
{
    if (!thin->points.count || thin->points.items[thin->points.count - 1].serial != point.serial)
        APPEND(&thin->points, point);
}

/* Shares the slots evenly among as many stretches as the limit has room for. */
static void choose_points(struct thin *thin)
{
    compact(thin);
    const size_t count = thin->slots.count, stretches = MIN(count, (thin->limit - 2) / 2);
    keep(thin, thin->first);
    for (size_t stretch = 1, i = 0; stretch <= stretches; stretch++) {
        const size_t end = (size_t)((uint128)count * stretch / stretches);
        struct slot whole = thin->slots.items[i++];
        while (i < end)
            merge(&whole, &thin->slots.items[i++]);
        const bool rises = by_time(&whole.low, &whole.high) < 0;
        keep(thin, rises ? whole.low : whole.high);
        keep(thin, rises ? whole.high : whole.low);
    }
    keep(thin, thin->last);
}

const struct point *thin_finish(struct thin *thin, size_t *count)
{
    if (thin->seen > thin->limit)
        choose_points(thin);
    else
        sort_array(thin->points.items, thin->points.count, sizeof(struct point), by_time);
    *count = thin->points.count;
    return thin->points.items;
}
