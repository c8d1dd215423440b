/* stakes.c - putting each record to the rules that read its sort. The other tools work on the
 * snapshot side by side, and meanwhile the kernels are read here. */
#include "advice.h"

/* A device that is kept busy starts each task within this time of the last. */
enum { LATE = 10 * US };

/* Tasks outside a rank's marked steps are the profiler's warming up, or a step that it cut off. */
static bool is_in_steps(const struct advice *advice, enum saved saved, const struct rank *rank,
                        struct value step)
{
    return number_list_holds(advice->options.selection.steps, step) &&
           (known(step) || !rank->has_marked_steps || !advice->snapshot.has_steps[saved]);
}

static void note_columns(struct rank *rank, enum subject subject, const struct value *record)
{
    for (size_t i = 0, count = subject_table(subject).count; i < count; i++)
        rank->columns[subject] |= (uint64_t)(i == COL_RANK || known(record[i])) << i;
}

static int64_t stake_of(struct advice *advice, size_t index, enum subject subject,
                        const struct rank *rank, const struct value *record)
{
    const struct rule *rule = &advice->rules.items[index];
    return rule->subject == subject && rule_suits(rule, rank)
               ? formulas_stake(advice->formulas, index, record)
               : 0;
}

void judge(struct advice *advice, enum subject subject, struct rank *rank,
           const struct value *record, int64_t count)
{
    note_columns(rank, subject, record);
    for (size_t i = 0; i < advice->rules.count; i++) {
        const int64_t stake = stake_of(advice, i, subject, rank, record);
        if (stake)
            lot_add(tally_lot(&advice->results[i].tally, rank, record), count, stake);
    }
}

/* Kernels */

struct kernel_reading {
    struct advice *advice;
    struct value *stakes; /* indexed like the rules */
};

static void take_kernel(void *context, const struct record *record)
{
    const struct kernel_reading *reading = context;
    struct advice *advice = reading->advice;
    const struct value *kernel = record->values;
    struct rank *rank = rank_of(&advice->snapshot.ranks, kernel);
    if (!is_in_steps(advice, SAVED_KERNELS, rank, kernel[KERNEL_STEP]))
        return;
    const bool computes = kernel_role(kernel[KERNEL_NAME], kernel[KERNEL_TYPE],
                                      kernel[KERNEL_CORE]) == KERNEL_COMPUTES;
    if (computes)
        note_columns(rank, ON_KERNELS, kernel);

    bool has_stake = false;
    for (size_t i = 0; i < advice->rules.count; i++) {
        struct result *result = &advice->results[i];
        int64_t stake = computes ? stake_of(advice, i, ON_KERNELS, rank, kernel) : 0;
        stake = MIN(stake, kernel[KERNEL_DURATION].integer);
        struct lot *lot = stake ? tally_lot(&result->tally, rank, kernel) : NULL;
        if (result->chain)
            chain_add(result->chain, record, lot, stake);
        else if (lot)
            lot_add(lot, 1, stake);
        reading->stakes[i] = stake ? integer_value(stake) : UNKNOWN;
        has_stake |= stake != 0;
    }
    if (has_stake)
        spool_put(advice->kernel_stakes, &(struct record){ reading->stakes, "", record->line });
}

static void read_kernels(struct advice *advice, struct schema *kernels)
{
    struct kernel_reading reading = { advice, allocate(advice->rules.count, sizeof(struct value)) };
    struct input *input = snapshot_open(&advice->snapshot, &advice->options);
    input_ask(input, (struct input_request){
                         &(struct consumer){ kernels, &reading, .take = take_kernel }, 1 });
    input_close(input);
    free(reading.stakes);
    for (size_t i = 0; i < advice->rules.count; i++)
        if (advice->results[i].chain)
            chain_settle(advice->results[i].chain);
}

/* The other tools' results */

static void take_gap(void *context, const struct record *record)
{
    struct advice *advice = context;
    const struct value *gap = record->values;
    struct rank *rank = rank_of(&advice->snapshot.ranks, gap);
    if (gap[GAP_DURATION].integer > LATE && is_in_steps(advice, SAVED_KERNELS, rank, gap[AT_STEP]))
        judge(advice, ON_GAPS, rank, gap, 1);
}

static void take_calls(void *context, const struct record *record)
{
    struct advice *advice = context;
    const struct value *total = record->values;
    const bool is_operator = text_is(value_text(total[TOTAL_LEVEL]), FRAMEWORK_LEVEL);
    judge(advice, is_operator ? ON_OPERATORS : ON_CALLS, rank_of(&advice->snapshot.ranks, total),
          total, total[TOTAL_COUNT].integer);
}

static void take_member(void *context, const struct record *record)
{
    struct advice *advice = context;
    struct ranks *ranks = &advice->snapshot.ranks;
    struct value member[MOST_COLUMNS];
    const struct subject_table table = subject_table(ON_COMM);
    struct value *own =
        mempcpy(member, record->values, (table.count - table.own_count) * sizeof *own);

    struct rank *rank = rank_of(ranks, member);
    struct rank *last =
        known(member[MEMBER_LAST_RANK]) ? rank_of(ranks, &member[MEMBER_LAST_RANK]) : NULL;
    own[0] = string_value(known(member[MEMBER_FLOOR]) ? "yes" : "no");
    own[1] = last && stages_may_differ(rank, last) ? stage_name(ranks, last) : UNKNOWN;
    if (is_in_steps(advice, SAVED_COMM, rank, member[AT_STEP]))
        judge(advice, ON_COMM, rank, member, 1);
}

static struct sibling *start(const struct advice *advice, enum subject subject)
{
    const struct options *options = &advice->options;
    const struct subject_table table = subject_table(subject);
    return sibling_start(options,
                         &(struct sibling_request){
                             table.words, table.columns, table.count - table.own_count,
                             (const char *const *)&advice->snapshot.path, 1, "the input",
                             .steps = subject == ON_STEPS ? NULL : options->selection.steps });
}

void find_stakes(struct advice *advice, struct schema *kernels)
{
    static void (*const takers[SUBJECT_COUNT])(
        void *, const struct record *) = { [ON_GAPS] = take_gap,
                                           [ON_CALLS] = take_calls,
                                           [ON_OPERATORS] = take_calls,
                                           [ON_COMM] = take_member };
    const bool *has = advice->snapshot.has;
    const bool is_saved[SUBJECT_COUNT] = {
        [ON_GAPS] = has[SAVED_KERNELS],
        [ON_CALLS] = has[SAVED_CALLS] || has[SAVED_API],
        [ON_OPERATORS] = has[SAVED_CALLS],
        [ON_COMM] = has[SAVED_COMM],
        [ON_STEPS] = true,
    };
    struct sibling *siblings[SUBJECT_COUNT];
    for (enum subject i = 0; i < SUBJECT_COUNT; i++)
        siblings[i] = is_saved[i] ? start(advice, i) : NULL;

    /* The steps come first, since they tell which of the other records count. */
    judge_steps(advice, siblings[ON_STEPS]);
    if (has[SAVED_KERNELS])
        read_kernels(advice, kernels);
    for (enum subject i = 0; i < ON_STEPS; i++)
        if (siblings[i])
            sibling_finish(siblings[i], takers[i], advice);
}
