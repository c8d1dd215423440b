/* volume.c - the other side's calls at the base's mean time, by shape. Holds one key's shapes. */
#include "volume.h"

struct calls {
    int64_t count, time;
};

static bool add_calls(struct calls *calls, const struct basis *basis, const struct row *row)
{
    const struct value count = row->figures[basis->count_at], time = row->figures[0];
    if (count.tag != TAG_INTEGER || count.integer < 0 || time.tag != TAG_INTEGER)
        return false;
    calls->count = checked_add(calls->count, count.integer);
    calls->time = checked_add(calls->time, time.integer);
    return true;
}

/* Calls that the base never made are new work, and cost what they took. */
static int64_t at_base_speed(struct calls other, struct calls base)
{
    return base.count ? divide_rounded((int128)base.time * other.count, base.count) : other.time;
}

struct value time_at_base_speed(const struct basis *basis, struct row *const rows[SIDE_COUNT],
                                const struct keys *workload)
{
    struct groups *shapes = groups_new(workload->count, sizeof(struct calls[SIDE_COUNT]));
    bool is_known = true;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (const struct row *row = rows[side]; row; row = row->next) {
            struct calls *alike = groups_get(shapes, row->key, workload->items);
            is_known &= add_calls(&alike[side], basis, row);
        }
    }
    int64_t time = 0;
    for (size_t i = 0; i < groups_count(shapes); i++) {
        const struct calls *alike = groups_block(shapes, i);
        time = checked_add(time, at_base_speed(alike[OTHER], alike[BASE]));
    }
    groups_free(shapes);
    return is_known ? integer_value(time) : UNKNOWN;
}
