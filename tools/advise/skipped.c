/* skipped.c - which rules could not run, on which ranks, and what would let them. */
#include "advice.h"

/* The rules and the ranks that lack one thing. */
struct lack {
    struct buffer rules;
    const struct rule *last_rule;
    struct groups *ranks;
    size_t rank_count; /* for the last rule, with those that have no number */
};

static enum profiler profiler_of(const struct snapshot *snapshot, const struct rank *rank)
{
    const struct text framework = snapshot_setting(snapshot, text_of("framework"));
    for (enum profiler profiler = PROFILER_TORCH_NPU; profiler < PROFILER_TORCH_GPU; profiler++)
        if (!rank->is_gpu && text_is(framework, profiler_names[profiler]))
            return profiler;
    return rank->is_gpu ? PROFILER_TORCH_GPU : PROFILER_UNKNOWN;
}

/* The first column that the rule needs and the rank lacks, or NOT_FOUND. Without `needs`, it needs
 * those that it reads. COL_RANK means that the rank has no such records at all. */
static size_t lacking_column(const struct advice *advice, size_t index, const struct rank *rank)
{
    const struct rule *rule = &advice->rules.items[index];
    const struct subject_table table = subject_table(rule->subject);
    if (tally_total(&advice->results[index].tally, rank))
        return NOT_FOUND;
    for (size_t i = 0; i < table.count; i++) {
        const bool is_needed =
            rule->fields[NEEDS] ? list_has(rule->fields[NEEDS], ' ', text_of(table.columns[i].name))
                                : formulas_read(advice->formulas, index, i);
        if ((is_needed || i == COL_RANK) && !(rank->columns[rule->subject] >> i & 1))
            return i;
    }
    return NOT_FOUND;
}

static char *describe_lack(const struct advice *advice, const struct rank *rank,
                           enum subject subject, size_t column)
{
    const enum profiler profiler = profiler_of(&advice->snapshot, rank);
    const char *name = subject_table(subject).columns[column].name;
    if (strcmp(name, "exposed_us") == 0 && !rank->columns[ON_KERNELS])
        return describe_lack(advice, rank, ON_KERNELS, COL_RANK);

    const struct subject_table table = subject_table(subject);
    if (column == COL_RANK && (subject == ON_CALLS || subject == ON_OPERATORS) &&
        advice->options.selection.steps)
        return format("%s in these steps; keep the trace or the database, or leave out --step",
                      table.lack);
    if (column == COL_RANK)
        return format("%s; %s, and give all that it writes", table.lack,
                      remedy_for(table.recording, profiler));
    if (subject == ON_STEPS ||
        (subject == ON_COMM && !(rank->columns[ON_COMM] >> MEMBER_FLOOR & 1)))
        return format("no peer is in the input, or none that can be matched; give every rank");

    enum recording recording = table.recording;
    if (subject == ON_KERNELS)
        name = describe_column(name, &recording);
    return format("no %s is recorded%s%s", name, recording ? "; " : "",
                  recording ? remedy_for(recording, profiler) : "");
}

/* Takes the reason. */
static void note_lack(struct groups *lacks, char *reason, const struct rule *rule,
                      const struct rank *rank)
{
    struct lack *lack = groups_get(lacks, (struct value[]){ string_value(reason) }, NULL);
    if (!lack->ranks)
        lack->ranks = groups_new(1, 0);
    if (lack->last_rule != rule) {
        buffer_printf(&lack->rules, "%s%s", lack->last_rule ? ", " : "", rule->fields[RULE]);
        lack->last_rule = rule;
        lack->rank_count = 0;
    }
    if (known(rank->identity[COL_RANK]))
        groups_get(lack->ranks, rank->identity, NULL);
    lack->rank_count++;
    free(reason);
}

/* Frees what the lack holds. */
static void report_lack(struct lack *lack, struct text reason, size_t chosen_count)
{
    struct buffer where = { 0 };
    if (lack->rank_count < chosen_count && groups_count(lack->ranks))
        describe_numbers(&where, " on rank", lack->ranks);
    else if (lack->rank_count < chosen_count)
        buffer_add_string(&where, " on some devices");
    diag_warn("%s could not run%s: %.*s", buffer_string(&lack->rules), buffer_string(&where),
              TEXT_ARGS(reason));
    buffer_free(&where);
    buffer_free(&lack->rules);
    groups_free(lack->ranks);
}

/* `table` has ranks or steps in the given part of its keys. */
static void report_absent(const char *noun, const char *chosen, const struct groups *table,
                          size_t part)
{
    struct groups *present = numbers_in_keys(table, part);
    struct buffer absent = { 0 };
    if (chosen)
        describe_absent_numbers(&absent, noun, chosen, present);
    if (absent.length)
        diag_warn("the input has no %s", buffer_string(&absent));
    buffer_free(&absent);
    groups_free(present);
}

static void report_unmeasured(const struct advice *advice)
{
    const struct selection *chosen = &advice->options.selection;
    const struct groups *ranks = advice->snapshot.ranks.all;
    struct groups *numbers = groups_new(1, 0);
    struct buffer list = { 0 };
    for (size_t i = 0; i < groups_count(ranks); i++) {
        const struct rank *rank = groups_block(ranks, i);
        if (!rank->step_count && known(*rank->identity) &&
            number_list_holds(chosen->ranks, *rank->identity))
            groups_get(numbers, rank->identity, NULL);
    }
    describe_numbers(&list, "rank", numbers);
    if (list.length)
        diag_warn("no rule could run on %s: the input has neither kernels nor steps%s",
                  buffer_string(&list), chosen->steps ? " that --step keeps" : "");
    buffer_free(&list);
    groups_free(numbers);
}

size_t report_skipped(const struct advice *advice)
{
    const struct groups *ranks = advice->snapshot.ranks.all;
    struct groups *lacks = groups_new(1, sizeof(struct lack)); /* by their reasons */
    size_t run_count = 0, chosen_count = 0;
    for (size_t i = 0; i < groups_count(ranks); i++)
        chosen_count += is_chosen(advice, groups_block(ranks, i));

    for (size_t index = 0; index < advice->rules.count; index++) {
        const struct rule *rule = &advice->rules.items[index];
        bool has_run = false;
        for (size_t i = 0; i < groups_count(ranks); i++) {
            const struct rank *rank = groups_block(ranks, i);
            if (!is_chosen(advice, rank) || !rule_suits(rule, rank))
                continue;
            const size_t column = lacking_column(advice, index, rank);
            if (column != NOT_FOUND)
                note_lack(lacks, describe_lack(advice, rank, rule->subject, column), rule, rank);
            has_run |= column == NOT_FOUND;
        }
        run_count += has_run;
    }
    for (size_t i = 0; i < groups_count(lacks); i++) {
        struct lack *lack = groups_block(lacks, i);
        report_lack(lack, value_text(*groups_key(lacks, lack)), chosen_count);
    }
    groups_free(lacks);
    report_unmeasured(advice);
    report_absent("rank", advice->options.selection.ranks, ranks, COL_RANK);
    report_absent("step", advice->options.selection.steps, advice->splits, AT_STEP);
    return run_count;
}
