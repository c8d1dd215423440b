/* downsample.c - downsampling in one pass. Time is cut into slots of 2^shift, and a slot that has
 * points keeps two of them. When too many slots are in use, they double in width. The final width
 * is the least that fits, whatever the order of the input. Holds at most 4 * limit slots. */
#include "downsample.h"

/* A processor is slow to copy a point whose fields it has only just stored. */
enum { BATCH_POINTS = 16 };

struct slot {
    struct point low, high;
};

struct downsample {
    size_t limit;
    uint64_t seen;
    struct point first, last;
    struct {
        struct point *items;
        size_t count, capacity;
    } points; /* those that are in no slot yet, and the result */
    struct {
        struct slot *items;
        size_t count, capacity;
    } slots;
    unsigned shift;
};

struct downsample *downsample_new(size_t limit)
{
    struct downsample *downsample = allocate(1, sizeof *downsample);
    downsample->limit = limit;
    return downsample;
}

void downsample_free(struct downsample *downsample)
{
    if (!downsample)
        return;
    free(downsample->points.items);
    free(downsample->slots.items);
    free(downsample);
}

static int by_time(const void *left, const void *right)
{
    const struct point *a = left, *b = right;
    return a->x != b->x ? COMPARE(a->x, b->x) : COMPARE(a->serial, b->serial);
}

static inline int compare_values(struct value a, struct value b)
{
    return a.tag == TAG_INTEGER && b.tag == TAG_INTEGER ? COMPARE(a.integer, b.integer)
                                                        : value_compare(a, b);
}

/* Of points with equal values, the earlier is kept. */
static void merge(struct slot *into, const struct slot *from)
{
    const int low = compare_values(from->low.y, into->low.y);
    if (low < 0 || (low == 0 && by_time(&from->low, &into->low) < 0))
        into->low = from->low;
    const int high = compare_values(from->high.y, into->high.y);
    if (high > 0 || (high == 0 && by_time(&from->high, &into->high) < 0))
        into->high = from->high;
}

static bool same_slot(const struct downsample *downsample, const struct slot *a,
                      const struct slot *b)
{
    return ((uint64_t)a->low.x ^ (uint64_t)b->low.x) >> downsample->shift == 0;
}

/* Most series come in order. */
static void sort_slots(struct downsample *downsample)
{
    struct slot *slots = downsample->slots.items;
    size_t sorted = 1;
    while (sorted < downsample->slots.count && by_time(&slots[sorted - 1], &slots[sorted]) < 0)
        sorted++;
    if (sorted < downsample->slots.count)
        sort_array(slots, downsample->slots.count, sizeof *slots, by_time);
}

/* Two neighbours part at the highest bit in which their times differ, so one look at each shows
 * how many slots every width would leave. */
static void widen_slots(struct downsample *downsample)
{
    const struct slot *slots = downsample->slots.items;
    size_t parting_at[64] = { 0 }, left = 1;
    for (size_t i = 1; i < downsample->slots.count; i++) {
        if (same_slot(downsample, &slots[i - 1], &slots[i]))
            continue;
        parting_at[63 - __builtin_clzll((uint64_t)(slots[i - 1].low.x ^ slots[i].low.x))]++;
        left++;
    }
    while (left > 2 * downsample->limit)
        left -= parting_at[downsample->shift++];
}

/* Leaves at most 2 * limit slots, distinct and in order. */
static void compact(struct downsample *downsample)
{
    sort_slots(downsample);
    widen_slots(downsample);
    struct slot *slots = downsample->slots.items;
    size_t kept = 1;
    for (size_t i = 1; i < downsample->slots.count; i++) {
        if (same_slot(downsample, &slots[kept - 1], &slots[i]))
            merge(&slots[kept - 1], &slots[i]);
        else
            slots[kept++] = slots[i];
    }
    downsample->slots.count = kept;
}

static void add_to_slots(struct downsample *downsample, const struct point *point)
{
    if (!point->serial || point->x < downsample->first.x)
        downsample->first = *point;
    if (!point->serial || point->x >= downsample->last.x)
        downsample->last = *point;

    const struct slot slot = { *point, *point };
    const size_t count = downsample->slots.count;
    if (count && same_slot(downsample, &downsample->slots.items[count - 1], &slot)) {
        merge(&downsample->slots.items[count - 1], &slot);
        return;
    }
    APPEND(&downsample->slots, slot);
    if (downsample->slots.count == 4 * downsample->limit)
        compact(downsample);
}

static void move_points_to_slots(struct downsample *downsample)
{
    for (size_t i = 0; i < downsample->points.count; i++)
        add_to_slots(downsample, &downsample->points.items[i]);
    downsample->points.count = 0;
}

void downsample_add(struct downsample *downsample, int64_t x, struct value y)
{
    APPEND(&downsample->points, (struct point){ x, y, downsample->seen++ });
    if (downsample->seen > downsample->limit && downsample->points.count >= BATCH_POINTS)
        move_points_to_slots(downsample);
}

static void keep(struct downsample *downsample, struct point point)
{
    if (!downsample->points.count ||
        downsample->points.items[downsample->points.count - 1].serial != point.serial)
        APPEND(&downsample->points, point);
}

/* Shares the slots evenly among as many stretches as the limit has room for. */
static void choose_points(struct downsample *downsample)
{
    move_points_to_slots(downsample);
    compact(downsample);
    const size_t count = downsample->slots.count,
                 stretches = MIN(count, (downsample->limit - 2) / 2);
    keep(downsample, downsample->first);
    for (size_t stretch = 1, i = 0; stretch <= stretches; stretch++) {
        const size_t end = (size_t)((uint128)count * stretch / stretches);
        struct slot whole = downsample->slots.items[i++];
        while (i < end)
            merge(&whole, &downsample->slots.items[i++]);
        const bool rises = by_time(&whole.low, &whole.high) < 0;
        keep(downsample, rises ? whole.low : whole.high);
        keep(downsample, rises ? whole.high : whole.low);
    }
    keep(downsample, downsample->last);
}

const struct point *downsample_finish(struct downsample *downsample, size_t *count)
{
    if (downsample->seen > downsample->limit)
        choose_points(downsample);
    else
        sort_array(downsample->points.items, downsample->points.count, sizeof(struct point),
                   by_time);
    *count = downsample->points.count;
    return downsample->points.items;
}
