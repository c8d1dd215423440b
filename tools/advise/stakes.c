/* stakes.c - putting each record to the rules that read its sort. The other tools work on the
 * snapshot side by side, and meanwhile the kernels and calls are summed here. */
#include "advice.h"

/* A device that is kept busy starts each task within this time of the last. */
enum { LATE = 10 * US };

/* The nanoseconds of what formulas_stake() gave, or 0. A rule's first failure is reported. */
static int64_t accept_stake(struct result *result, struct value stake)
{
    if (!holds_text(stake))
        return stake.integer;
    if (!result->has_failed)
        diag_error("%.*s", TEXT_ARGS(value_text(stake)));
    result->has_failed = true;
    return 0;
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
        const struct rule *rule = &advice->rules.items[i];
        if (rule->subject != subject || !rule_suits(rule, rank))
            continue;
        const int64_t stake =
            accept_stake(&advice->results[i], formulas_stake(advice->formulas, 0, i, record));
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
    rank->columns[subject] |= known_columns(subject, record);
    add_stakes(advice, subject, rank, record, count);
}

static void take_kernel(void *context, const struct weighed_kernel *kernel)
{
    struct advice *advice = context;
    struct rank *rank = rank_of(&advice->snapshot.ranks, kernel->values);
    if (!is_in_steps(advice, SAVED_KERNELS, rank, kernel->values[KERNEL_STEP]))
        return;
    rank->columns[ON_KERNELS] |= kernel->known_columns;

    bool has_stake = false;
    for (size_t i = 0; i < advice->rules.count; i++) {
        struct result *result = &advice->results[i];
        const bool applies = known(kernel->stakes[i]) && rule_suits(&advice->rules.items[i], rank);
        const int64_t stake = applies ? accept_stake(result, kernel->stakes[i]) : 0;
        struct lot *lot = stake ? tally_lot(&result->tally, rank, kernel->values) : NULL;
        if (result->chain)
            chain_add(result->chain, kernel->serial, kernel->values, lot, stake);
        else if (lot)
            lot_add(lot, 1, stake);
        kernel->stakes[i] = stake ? integer_value(stake) : UNKNOWN;
        has_stake |= stake != 0;
    }
    if (has_stake)
        spool_put(advice->kernel_stakes, &(struct record){ kernel->stakes, "", kernel->serial });
}

static void judge_kernels(struct advice *advice)
{
    kernels_visit(advice->snapshot.kernels, take_kernel, advice);
    for (size_t i = 0; i < advice->rules.count; i++)
        if (advice->results[i].chain)
            chain_settle(advice->results[i].chain);
}

static void take_gap(void *context, const struct record *record)
{
    struct advice *advice = context;
    const struct value *gap = record->values;
    struct rank *rank = rank_of(&advice->snapshot.ranks, gap);
    if (gap[GAP_DURATION].integer > LATE && is_in_steps(advice, SAVED_KERNELS, rank, gap[AT_STEP]))
        judge(advice, ON_GAPS, rank, gap, 1);
}

static void take_calls(void *context, enum subject subject, const struct value *total)
{
    struct advice *advice = context;
    judge(advice, subject, rank_of(&advice->snapshot.ranks, total), total,
          total[TOTAL_COUNT].integer);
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

static struct sibling *start(const struct advice *advice, enum subject subject)
{
    const struct subject_table table = subject_table(subject);
    return sibling_start(&advice->options,
                         &(struct sibling_request){ table.words, table.columns,
                                                    table.count - table.own_count,
                                                    (const char *const *)&advice->snapshot.path, 1,
                                                    "the input", .is_quiet = true });
}

void find_stakes(struct advice *advice)
{
    const bool *has = advice->snapshot.has;
    struct sibling *gaps = has[SAVED_KERNELS] ? start(advice, ON_GAPS) : NULL;
    struct sibling *members = has[SAVED_COMM] ? start(advice, ON_COMM) : NULL;

    /* The steps come first, since they tell which of the other records count. */
    read_splits(advice, start(advice, ON_STEPS));
    judge_steps(advice);
    judge_kernels(advice);
    if (gaps)
        sibling_finish(gaps, take_gap, advice);
    calls_visit(&advice->snapshot.calls, take_calls, advice);
    if (members)
        sibling_finish(members, take_member, advice);
}
