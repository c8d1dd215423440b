/* main.c - prof-advise: what is wrong, what it costs, and what to change. */
#include "advice.h"
#include "sentence.h"

static struct advice advice;
static const char *rules_file, *least_stake = "1";
static bool lists_rules;

static const struct flag flags[] = {
    { 0, "min-stake", "PCT", FLAG_STRING, &least_stake,
      "report a stake from this share of the steps (1%)" },
    { 0, "rules", "FILE", FLAG_INPUT, &rules_file, "add the rules in FILE" },
    { 0, "list-rules", NULL, FLAG_SWITCH, &lists_rules, "write the rules, and read no profile" },
    { 0, "no-launches", NULL, FLAG_SWITCH, &advice.ignores_launches,
      "do not link kernels with the host, which takes memory" },
    { 'g', "by", "rank", FLAG_STRING, &advice.by, "a row for each rank, not just the worst" },
    { 0 },
};

static const struct command command = {
    .name = "prof-advise",
    .purpose = "what is wrong, what it costs, and what to change, best first",
    .examples = "prof-advise run/ | prof-table\n"
                "prof-advise run/ -n 3 --ndjson | jq -r .remedy\n"
                "prof-advise run/ --by rank -c rule,rank,stake_pct,gain_us | prof-table\n"
                "prof-advise run/ --rules my.rules --min-stake 5%\n",
    .flags = flags,
    /* A task that is left out would look like a gap, and a rank like a missing member. */
    .without = "time,name,where,shard",
};

static void check_options(void)
{
    const struct text percent = without_suffix(text_of(least_stake), "%");
    if (!parse_scaled(percent, MILLION / 100, &advice.least_share) || advice.least_share < 0 ||
        advice.least_share > MILLION)
        diag_misuse("--min-stake: expected a percentage from 0 to 100, found \"%s\"", least_stake);
    if (advice.by && strcmp(advice.by, "rank") != 0)
        diag_misuse("--by: expected rank, found \"%s\"", advice.by);
}

static void report_no_findings(size_t run_count)
{
    const struct groups *ranks = advice.snapshot.ranks.all;
    bool has_kernels = false;
    for (size_t i = 0; i < groups_count(ranks); i++) {
        const struct rank *rank = groups_block(ranks, i);
        has_kernels |= is_chosen(&advice, rank) && rank->columns[ON_GAPS];
    }
    if (has_kernels)
        diag_note(
            "no findings: the stake is under %g%% of the time for each of the %zu rules that ran",
            (double)advice.least_share * 100 / MILLION, run_count);
    else
        diag_warn("nothing was found, but without kernels most faults cannot be seen");
}

static void judge_input(struct output *output)
{
    const size_t rule_count = advice.rules.count;
    advice.results = allocate(rule_count, sizeof *advice.results);
    for (size_t i = 0; i < rule_count; i++) {
        const struct rule *rule = &advice.rules.items[i];
        advice.results[i] =
            (struct result){ tally_new(&rule->named), rule->is_chain ? chain_new() : NULL };
    }
    advice.splits = groups_new(AT_STEP + 1, sizeof(struct split));
    advice.kernel_stakes = spool_new(rule_count);

    advice.snapshot =
        snapshot_take(&advice.options, &advice.rules, advice.formulas, !advice.ignores_launches);
    if (advice.snapshot.has[SAVED_KERNELS] || advice.snapshot.has[SAVED_STEPS]) {
        find_stakes(&advice);
        const bool is_sound = !diag_failed();
        const size_t run_count = report_skipped(&advice);
        find_gains(&advice);
        if (!write_findings(&advice, output) && run_count && is_sound)
            report_no_findings(run_count);
    }

    snapshot_free(&advice.snapshot);
    spool_free(advice.kernel_stakes);
    groups_free(advice.splits);
    for (size_t i = 0; i < rule_count; i++) {
        tally_free(&advice.results[i].tally);
        chain_free(advice.results[i].chain);
    }
    free(advice.results);
}

int main(int argc, char **argv)
{
    struct options *options = &advice.options;
    options_parse(options, &command, argc, argv);
    check_options();
    /* All ranks are read, whichever are chosen, so report_skipped() says which are absent. */
    options->expected = (struct expectation){ 0 };
    advice.rules = rules_load(rules_file);
    sentences_check(&advice.rules);
    advice.formulas = formulas_new(&advice.rules);

    if (lists_rules) {
        rules_list(&advice.rules, options);
    } else {
        struct schema result = { 0 };
        findings_schema(&result, advice.by);
        struct output *output = output_open(options, &result);
        judge_input(output);
        output_close(output);
        schema_free(&result);
    }
    formulas_free(advice.formulas);
    rules_free(&advice.rules);
    options_free(options);
    return (int)diag_finish();
}
