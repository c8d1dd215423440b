/* balance.c - each rank's steps, beside the same steps of the other ranks and of its stage.
 * Holds a few words for each step of each rank. */
#include "advice.h"

static void take_step(void *context, const struct record *record)
{
    struct advice *advice = context;
    const struct value *step = record->values;
    struct rank *rank = rank_of(&advice->snapshot.ranks, step);
    struct balance *balance = groups_get(
        advice->balances, (struct value[]){ integer_value(rank->serial), step[AT_STEP] }, NULL);
    *balance =
        (struct balance){ rank, step[AT_STEP], checked_add(balance->length, step[LENGTH].integer),
                          checked_add(balance->computing, step[COMPUTING].integer) };
    rank->has_marked_steps |= known(step[AT_STEP]);
}

struct mean {
    int128 sum;
    int64_t count;
};

/* Of the ranks in the step, or with a stage only of those in it. */
static struct mean *mean_of(struct groups *means, struct value step, struct value stage)
{
    return groups_get(means, (struct value[]){ step, stage }, NULL);
}

static void add_to_mean(struct mean *mean, int64_t computing)
{
    *mean = (struct mean){ mean->sum + computing, mean->count + 1 };
}

/* The stage is to blame unless the rank stands out more from its stage than that does from all. */
static bool is_stage_heavy(struct groups *means, const struct balance *balance)
{
    const struct rank *rank = balance->rank;
    if (!known(rank->stage))
        return rank->pipeline != NULL;
    const struct mean *stage = mean_of(means, balance->step, rank->stage);
    const int64_t mean = divide_rounded(stage->sum, stage->count);
    return mean - balance->mean >= balance->computing - mean;
}

/* The trace of a GPU in a distributed job names its rank. msprof's files need not. */
static bool may_have_peers(const struct rank *rank)
{
    return known(rank->identity[COL_RANK]) || !rank->is_gpu;
}

static void judge_step(struct advice *advice, struct groups *means, struct balance *balance)
{
    struct rank *rank = balance->rank;
    const struct mean *all = mean_of(means, balance->step, UNKNOWN);
    const bool has_peers = all->count > 1 && may_have_peers(rank);
    balance->mean = has_peers ? divide_rounded(all->sum, all->count) : balance->computing;
    rank->length = checked_add(rank->length, balance->length);
    rank->step_count++;
    const struct value *whose = rank->identity;
    const struct value record[] = {
        whose[COL_RANK],
        whose[COL_CAPTURE],
        whose[COL_DEVICE],
        balance->step,
        integer_value(balance->length),
        integer_value(balance->computing),
        has_peers ? integer_value(balance->mean) : UNKNOWN,
        is_stage_heavy(means, balance) ? stage_name(&advice->snapshot.ranks, rank) : UNKNOWN,
    };
    judge(advice, ON_STEPS, rank, record, 1);
}

static bool is_read(const struct advice *advice, const struct rank *rank, struct value step)
{
    return number_list_holds(advice->options.selection.steps, step) &&
           (known(step) || !rank->has_marked_steps);
}

void judge_steps(struct advice *advice, struct sibling *steps)
{
    sibling_finish(steps, take_step, advice);
    const struct groups *balances = advice->balances;
    struct groups *means = groups_new(2, sizeof(struct mean));
    for (size_t i = 0; i < groups_count(balances); i++) {
        const struct balance *balance = groups_block(balances, i);
        const struct rank *rank = balance->rank;
        if (is_read(advice, rank, balance->step) && may_have_peers(rank))
            add_to_mean(mean_of(means, balance->step, UNKNOWN), balance->computing);
        if (known(rank->stage))
            add_to_mean(mean_of(means, balance->step, rank->stage), balance->computing);
    }
    for (size_t i = 0; i < groups_count(balances); i++) {
        struct balance *balance = groups_block(balances, i);
        if (is_read(advice, balance->rank, balance->step))
            judge_step(advice, means, balance);
    }
    groups_free(means);
}
