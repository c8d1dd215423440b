/* gains.c - one replay, with a variant for each rule that has a finding. */
#include "advice.h"

#include "replay/replay.h"

struct gains {
    struct advice *advice;
    struct keys rules;           /* one for each variant */
    const struct record *stakes; /* the next of advice->kernel_stakes, or NULL */
};

static enum change change_of(const struct gains *gains, size_t variant)
{
    return gains->advice->rules.items[gains->rules.items[variant]].change;
}

/* The replay reads the snapshot in the order in which the stakes were found. */
static void shorten(void *context, const struct record *kernel, int64_t *durations)
{
    struct gains *gains = context;
    const uint64_t serial = (uint64_t)kernel->values[KERNEL_SERIAL].integer;
    while (gains->stakes && gains->stakes->line < serial)
        gains->stakes = spool_next(gains->advice->kernel_stakes);
    if (!gains->stakes || gains->stakes->line != serial)
        return;
    for (size_t variant = 0; variant < gains->rules.count; variant++) {
        const size_t rule = gains->rules.items[variant];
        const struct chain *chain = gains->advice->results[rule].chain;
        if (change_of(gains, variant) == CHANGE_KERNELS && (!chain || chain_counts(chain, serial)))
            durations[variant] -= gains->stakes->values[rule].integer;
    }
}

static struct factor even_out(void *context, size_t variant, const struct replay_rank *replayed,
                              const struct value *label)
{
    (void)label;
    const struct gains *gains = context;
    if (change_of(gains, variant) != CHANGE_BALANCE)
        return FACTOR_ONE;
    const struct split *split =
        groups_find(gains->advice->splits, replayed->identity,
                    (const size_t[]){ COL_RANK, COL_CAPTURE, COL_DEVICE, STEP_STEP });
    if (!split || !known(split->record[SPLIT_MEAN]) || !split->record[SPLIT_COMPUTING].integer)
        return FACTOR_ONE;
    return (struct factor){ divide_rounded((int128)split->record[SPLIT_MEAN].integer * BILLION,
                                           split->record[SPLIT_COMPUTING].integer) };
}

static struct factor without_transfer(void *gains, size_t variant,
                                      const struct replay_operation *operation)
{
    (void)operation;
    return change_of(gains, variant) == CHANGE_TRANSFER ? (struct factor){ 0 } : FACTOR_ONE;
}

static struct factor without_host(void *gains, size_t variant, const struct replay_rank *rank)
{
    (void)rank;
    return change_of(gains, variant) == CHANGE_HOST ? (struct factor){ 0 } : FACTOR_ONE;
}

/* An operation with no peer keeps its duration, so its gain is unknown rather than 0. */
static bool has_transfer(const struct replay_rank *rank)
{
    for (size_t i = 0; i < rank->tasks.count; i++)
        if (is_matched(&rank->tasks.items[i]))
            return true;
    return false;
}

static void take_step(void *context, size_t variant, const struct replay_step *step)
{
    const struct gains *gains = context;
    for (size_t i = 0; i < step->ranks.count; i++) {
        const struct replay_rank *replayed = &step->ranks.items[i];
        const struct rank *rank = rank_of(&gains->advice->snapshot.ranks, replayed->identity);
        struct total *total = finding_on(gains->advice, gains->rules.items[variant], rank);
        const struct value length = replay_length(replayed);
        if (total && known(length) && !replayed->outside &&
            (change_of(gains, variant) != CHANGE_TRANSFER || has_transfer(replayed)))
            total->gain = integer_value(
                checked_add(total->gain.integer, replayed->measured.integer - length.integer));
    }
}

static bool has_finding(const struct advice *advice, size_t rule)
{
    const struct groups *ranks = advice->snapshot.ranks.all;
    for (size_t i = 0; i < groups_count(ranks); i++)
        if (finding_on(advice, rule, groups_block(ranks, i)))
            return true;
    return false;
}

void find_gains(struct advice *advice)
{
    const bool *has = advice->snapshot.has;
    struct gains gains = { advice };
    for (size_t i = 0; i < advice->rules.count; i++)
        if (advice->rules.items[i].change != CHANGE_NONE && has_finding(advice, i))
            APPEND(&gains.rules, i);

    if (gains.rules.count && (has[SAVED_KERNELS] || has[SAVED_COMM])) {
        const struct replay_plan plan = {
            gains.rules.count,
            { &gains, shorten, even_out, without_transfer, without_host },
            advice->options.selection.steps,
            DEFAULT_PACE,
            .visit = take_step,
            .context = &gains,
        };
        spool_rewind(advice->kernel_stakes);
        gains.stakes = spool_next(advice->kernel_stakes);
        struct schema kernels;
        schema_init(&kernels, &kind_kernels);
        SCHEMA_WANT(&kernels, KERNEL_SERIAL);
        struct input *input = snapshot_open(&advice->snapshot, &advice->options);
        struct replay *replay = replay_read(input, &kernels, &plan);
        input_close(input);
        replay_run(replay);
        replay_free(replay);
        schema_free(&kernels);
    }
    free(gains.rules.items);
}
