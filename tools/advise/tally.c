/* tally.c - each rank has a table of its lots, by the named values. */
#include "tally.h"

struct tally tally_new(const struct keys *named)
{
    return (struct tally){ named, groups_new(1, sizeof(struct total)) };
}

void tally_free(struct tally *tally)
{
    for (size_t i = 0; i < groups_count(tally->totals); i++)
        groups_free(((struct total *)groups_block(tally->totals, i))->lots);
    groups_free(tally->totals);
}

struct lot *tally_lot(struct tally *tally, const struct rank *rank, const struct value *record)
{
    struct total *total =
        groups_get(tally->totals, (struct value[]){ integer_value(rank->serial) }, NULL);
    if (!total->lots)
        total->lots = groups_new(tally->named->count, sizeof(struct lot));
    struct lot *lot = groups_get(total->lots, record, tally->named->items);
    lot->total = total;
    return lot;
}

void lot_add(struct lot *lot, int64_t count, int64_t stake)
{
    lot->total->count = checked_add(lot->total->count, count);
    lot->total->stake = checked_add(lot->total->stake, stake);
    lot->stake += stake;
}

struct total *tally_total(const struct tally *tally, const struct rank *rank)
{
    return groups_find(tally->totals, (struct value[]){ integer_value(rank->serial) }, NULL);
}

static bool agrees(const struct value *key, const struct value *leaders, uint64_t columns)
{
    for (size_t i = 0; columns >> i; i++)
        if (columns >> i & 1 && value_compare(key[i], leaders[i]) != 0)
            return false;
    return true;
}

static int largest_first(const void *left, const void *right)
{
    return compare_int64(right, left);
}

void total_leaders(const struct total *total, size_t count, struct value *leaders,
                   struct arena *arena)
{
    for (size_t column = 0; column < count; column++) {
        struct groups *sums = groups_new(1, sizeof(int64_t));
        for (size_t i = 0; i < groups_count(total->lots); i++) {
            const struct lot *lot = groups_block(total->lots, i);
            const struct value *key = groups_key(total->lots, lot);
            if (agrees(key, leaders, (UINT64_C(1) << column) - 1))
                *(int64_t *)groups_get(sums, key, &column) += lot->stake;
        }
        groups_sort(sums, largest_first);
        leaders[column] = value_copy(arena, *groups_key_at(sums, 0));
        groups_free(sums);
    }
}

int64_t total_part(const struct total *total, const struct value *leaders, uint64_t columns)
{
    int64_t part = 0;
    for (size_t i = 0; i < groups_count(total->lots); i++) {
        const struct lot *lot = groups_block(total->lots, i);
        part += agrees(groups_key(total->lots, lot), leaders, columns) ? lot->stake : 0;
    }
    return part;
}
