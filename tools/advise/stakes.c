/* stakes.c - putting each record to the rules that read its sort. The other tools work on the
 * snapshot side by side, and meanwhile the kernels are read here. */
#include "advice.h"

/* A device that is kept busy starts each task within this time of the last. */
enum { LATE = 10 * US };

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

/* Without all of its members, an operation's waiting cannot be told from its transfer. */
static bool is_unmatched(enum subject subject, const struct value *record)
{
    return subject == ON_COMM && (!known(record[MEMBER_FLOOR]) || record[MEMBER_MISSING].integer);
}

static void add_stakes(struct advice *advice, enum subject subject, const struct rank *rank,
                       const struct value *record, int64_t count)
{
    for (size_t i = 0; i < advice->rules.count; i++) {
        const int64_t stake = stake_of(advice, i, subject, rank, record);
        if (stake) {
            struct lot *lot = tally_lot(&advice->results[i].tally, rank, record);
            lot_add(lot, count, stake);
            lot->total->unmatched += is_unmatched(subject, record) ? stake : 0;
        }
    }
}

static void judge(struct advice *advice, enum subject subject, struct rank *rank,
                  const struct value *record, int64_t count)
{
    note_columns(rank, subject, record);
    add_stakes(advice, subject, rank, record, count);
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
    const size_t given = table.count - table.own_count;
    memcpy(member, record->values, given * sizeof *member);
    struct value *last_stage = &member[given], *other_group = &member[given + 1];
    *other_group =
        is_pipeline_group(value_text(member[MEMBER_GROUP])) ? UNKNOWN : member[MEMBER_GROUP];

    struct rank *rank = rank_of(ranks, member);
    const struct value latecomer[COL_DEVICE + 1] = { [COL_RANK] = member[MEMBER_LAST_RANK] };
    struct rank *last = known(latecomer[COL_RANK]) ? rank_of(ranks, latecomer) : rank;
    *last_stage = stages_differ(&rank->stage, &last->stage) ? stage_name(ranks, last) : UNKNOWN;
    if (is_in_steps(advice, SAVED_COMM, rank, member[AT_STEP]))
        judge(advice, ON_COMM, rank, member, 1);
}

/* A step still shows the exposed communication of a rank that has no comm records. It then stands
 * for one operation of which nothing else is known. */
static void judge_steps(struct advice *advice)
{
    for (size_t i = 0; i < groups_count(advice->splits); i++) {
        const struct split *split = groups_block(advice->splits, i);
        struct rank *rank = split->rank;
        if (!is_in_steps(advice, SAVED_STEPS, rank, split->record[AT_STEP]))
            continue;
        judge(advice, ON_STEPS, rank, split->record, 1);
        struct value member[MOST_COLUMNS] = { [MEMBER_EXPOSED] = split->record[SPLIT_EXPOSED] };
        memcpy(member, split->record, (AT_STEP + 1) * sizeof *member);
        if (!rank->has_comm)
            add_stakes(advice, ON_COMM, rank, member, 1);
    }
}

/* prof-api's totals have no steps, so it must itself leave out the calls that lie outside them. It
 * cannot where it reads statistics. */
static const char *steps_for(const struct advice *advice, enum subject subject)
{
    const struct snapshot *snapshot = &advice->snapshot;
    const bool reads_calls =
        subject == ON_OPERATORS || (subject == ON_CALLS && !snapshot->has[SAVED_API]);
    if (!reads_calls || advice->options.selection.steps)
        return reads_calls ? advice->options.selection.steps : NULL;
    return snapshot->has_steps[SAVED_CALLS] ? "0-9223372036854775807" : NULL;
}

static struct sibling *start(const struct advice *advice, enum subject subject)
{
    const struct subject_table table = subject_table(subject);
    return sibling_start(
        &advice->options,
        &(struct sibling_request){ table.words, table.columns, table.count - table.own_count,
                                   (const char *const *)&advice->snapshot.path, 1, "the input",
                                   .steps = steps_for(advice, subject) });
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
    read_splits(advice, siblings[ON_STEPS]);
    judge_steps(advice);
    if (has[SAVED_KERNELS])
        read_kernels(advice, kernels);
    for (enum subject i = 0; i < ON_STEPS; i++)
        if (siblings[i])
            sibling_finish(siblings[i], takers[i], advice);
}
