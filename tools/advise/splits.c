/* splits.c - each device's steps, beside the same steps of the others and of its stage.
 * Holds a few words for each step of each device. */
#include "advice.h"

static void take_step(void *context, const struct record *record)
{
    struct advice *advice = context;
    struct split *split = groups_get(advice->splits, record->values, NULL);
    memcpy(split->record, record->values, SPLIT_MEAN * sizeof *split->record);
    split->record[COL_CAPTURE] = groups_key(advice->splits, split)[COL_CAPTURE];
    split->rank = rank_of(&advice->snapshot.ranks, record->values);
    split->rank->has_marked_steps |= known(split->record[AT_STEP]);
}

struct mean {
    int128 sum;
    int64_t count;
};

/* Of the devices in the split's step, or with a stage only of those in it. */
static struct mean *mean_of(struct groups *means, const struct split *split, struct value stage)
{
    return groups_get(means, (struct value[]){ split->record[AT_STEP], stage }, NULL);
}

static void add_to_mean(struct mean *mean, const struct split *split)
{
    *mean = (struct mean){ mean->sum + split->record[SPLIT_COMPUTING].integer, mean->count + 1 };
}

/* The trace of a GPU in a distributed job names its rank. msprof's files need not. */
static bool may_have_peers(const struct rank *rank)
{
    return known(rank->identity[COL_RANK]) || !rank->is_gpu;
}

/* The stage is to blame unless the rank stands out more from its stage than that does from all. */
static void compare_with_peers(struct advice *advice, struct groups *means, struct split *split)
{
    struct value *record = split->record;
    const struct mean *all = mean_of(means, split, UNKNOWN);
    if (all->count < 2)
        return;
    const struct mean *stage = mean_of(means, split, split->rank->stage.number);
    const int64_t mean = divide_rounded(all->sum, all->count);
    const int64_t of_stage = divide_rounded(stage->sum, stage->count);
    record[SPLIT_MEAN] = integer_value(mean);
    if (of_stage - mean >= record[SPLIT_COMPUTING].integer - of_stage)
        record[SPLIT_HEAVY_STAGE] = stage_name(&advice->snapshot.ranks, split->rank);
}

static bool is_compared(const struct advice *advice, const struct split *split)
{
    return may_have_peers(split->rank) &&
           is_in_steps(advice, SAVED_STEPS, split->rank, split->record[AT_STEP]);
}

void read_splits(struct advice *advice, struct sibling *steps)
{
    sibling_finish(steps, take_step, advice);
    struct groups *means = groups_new(2, sizeof(struct mean));
    for (size_t i = 0; i < groups_count(advice->splits); i++) {
        const struct split *split = groups_block(advice->splits, i);
        struct rank *rank = split->rank;
        if (is_in_steps(advice, SAVED_STEPS, rank, split->record[AT_STEP])) {
            rank->length = checked_add(rank->length, split->record[SPLIT_LENGTH].integer);
            rank->step_count++;
        }
        if (is_compared(advice, split))
            add_to_mean(mean_of(means, split, UNKNOWN), split);
        if (is_compared(advice, split) && known(rank->stage.number))
            add_to_mean(mean_of(means, split, rank->stage.number), split);
    }
    for (size_t i = 0; i < groups_count(advice->splits); i++)
        if (is_compared(advice, groups_block(advice->splits, i)))
            compare_with_peers(advice, means, groups_block(advice->splits, i));
    groups_free(means);
}
