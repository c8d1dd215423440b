/* findings.c - the rows of the result, best first. Holds a few words for each. */
#include "advice.h"
#include "sentence.h"

#include "show/show.h"

#include <inttypes.h>

enum {
    NAME,
    RANKS,
    COUNT,
    STAKE_TIME,
    STAKE_SHARE,
    GAIN_TIME,
    SENTENCES,
    WORST = SENTENCES + 3,
    GAIN_SHARE,
    COLUMN_COUNT
};

static const struct column columns[COLUMN_COUNT] = {
    [NAME] = { "rule", TYPE_TEXT, "the rule's name" },
    [RANKS] = { "ranks", TYPE_TEXT, "the ranks on which its stake reaches --min-stake, as 0-3;7" },
    [COUNT] = { "count", TYPE_INTEGER, "kernels, gaps, calls, operations or steps with a stake" },
    [STAKE_TIME] = { "stake_us", TYPE_DURATION, "the time that the remedy could remove, at best" },
    [STAKE_SHARE] = { "stake_pct", TYPE_REAL, "its share of the rank's steps", .decimals = 2 },
    [GAIN_TIME] = { "gain_us", TYPE_DURATION,
                    "how much shorter the replayed steps are without it" },
    [SENTENCES] = { "finding", TYPE_TEXT, "what is wrong, and what it costs" },
    { "remedy", TYPE_TEXT, "what to change" },
    { "command", TYPE_TEXT, "a pipeline that shows the evidence" },
    [WORST] = { "rank", TYPE_INTEGER, "the rank that the figures are of", .optional = true },
    [GAIN_SHARE] = { "gain_pct", TYPE_REAL, "the gain's share of its steps", .decimals = 2,
                     .optional = true },
};

struct finding {
    size_t rule;
    struct rank *rank;
    const struct total *total;
    int64_t stake;
    size_t order; /* breaks ties */
    struct value ranks;
};

struct findings {
    struct finding *items;
    size_t count, capacity;
};

void findings_schema(struct schema *schema, bool by_rank)
{
    schema_add_all(schema, columns, COLUMN_COUNT);
    schema->columns[WORST].optional = !by_rank;
}

/* Finding them */

/* Adds the finding for those ranks, and forgets them. */
static void add_finding(struct findings *findings, struct finding finding, struct groups **numbers,
                        struct arena *arena)
{
    struct buffer list = { 0 };
    number_list_append(&list, *numbers, ';');
    finding.ranks = keep_text(arena, &list);
    finding.order = findings->count;
    APPEND(findings, finding);
    groups_free(*numbers);
    *numbers = groups_new(1, 0);
}

static void add_findings(struct findings *findings, const struct advice *advice, size_t rule,
                         struct arena *arena)
{
    const struct groups *ranks = advice->snapshot.ranks.all;
    struct groups *numbers = groups_new(1, 0);
    struct finding worst = { 0 };
    for (size_t i = 0; i < groups_count(ranks); i++) {
        struct rank *rank = groups_block(ranks, i);
        const struct total *total = finding_on(advice, rule, rank);
        if (!total)
            continue;
        /* The calls of several threads, or operations that overlap, can outlast the steps. */
        const struct finding finding = { rule, rank, total, MIN(total->stake, rank->length) };
        if (known(rank->identity[COL_RANK]))
            groups_get(numbers, rank->identity, NULL);
        if (advice->by)
            add_finding(findings, finding, &numbers, arena);
        else if (finding.stake > worst.stake)
            worst = finding;
    }
    if (worst.stake)
        add_finding(findings, worst, &numbers, arena);
    groups_free(numbers);
}

static int64_t worth_of(const struct finding *finding)
{
    return known(finding->total->gain) ? finding->total->gain.integer : finding->stake;
}

static int best_first(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (worth_of(a) != worth_of(b))
        return COMPARE(worth_of(b), worth_of(a));
    return a->stake != b->stake ? COMPARE(b->stake, a->stake) : COMPARE(a->order, b->order);
}

/* What the sentences can say */

static struct value cost_text(const struct finding *finding, struct arena *arena)
{
    const struct rank *rank = finding->rank;
    struct buffer text = { 0 };
    display_figure(&text, MEASURE_TIME, (double)finding->stake / US);
    buffer_add_string(&text, " (");
    display_decimal(&text, 100.0 * (double)finding->stake / (double)rank->length, 1);
    if (rank->step_count > 1)
        buffer_printf(&text, "%% of %" PRId64 " steps)", rank->step_count);
    else
        buffer_printf(&text, "%% of the %s)", rank->has_marked_steps ? "step" : "capture");
    return keep_text(arena, &text);
}

static struct value quoted(const char *word, struct arena *arena)
{
    struct buffer text = { 0 };
    shell_word_append(&text, text_of(word));
    return keep_text(arena, &text);
}

static struct value operands_text(const struct options *options, struct arena *arena)
{
    struct buffer text = { 0 };
    for (size_t i = 0; i < options->path_count; i++) {
        const char *path = options->paths[i];
        if (text_starts(text_of(path), "/dev/fd/") || text_starts(text_of(path), "/proc/self/fd/"))
            continue; /* the shell's <(...), which is gone by then */
        buffer_add_string(&text, *path == '-' && !is_standard_stream(path) ? " ./" : " ");
        shell_word_append(&text, text_of(path));
    }
    return keep_text(arena, &text);
}

/* `rank` may be NULL. */
static struct value selection_text(const struct options *options, const struct rank *rank,
                                   struct arena *arena)
{
    struct buffer text = { 0 };
    if (rank && known(rank->identity[COL_RANK]))
        buffer_printf(&text, "-r %" PRId64, rank->identity[COL_RANK].integer);
    if (options->selection.steps) {
        buffer_add_string(&text, " --step ");
        shell_word_append(&text, text_of(options->selection.steps));
    }
    buffer_add_string(&text, diag_settings.skip_bad ? " --skip-bad" : "");
    return keep_text(arena, &text);
}

static struct value keys_text(const struct rule *rule, const struct value *leaders,
                              struct arena *arena)
{
    struct buffer text = { 0 };
    for (size_t i = 0; i < rule->named.count; i++) {
        const char *name = subject_table(rule->subject).columns[rule->named.items[i]].name;
        if (known(leaders[i]) && meaning_of(name)->usage != USAGE_FIGURE)
            buffer_printf(&text, "%s%s", text.length ? "," : "", name);
    }
    buffer_add_string(&text, text.length ? "" : "name");
    return keep_text(arena, &text);
}

/* Without comm records, only Megatron's arguments tell. */
static bool is_in_pipeline(const struct snapshot *snapshot, const struct rank *rank)
{
    const struct text size = snapshot_setting(snapshot, text_of("pipeline_model_parallel_size"));
    return rank->stage.pipeline || (size.length && !text_is(size, "1"));
}

static void write_finding(struct advice *advice, const struct finding *finding,
                          struct output *output, struct arena *arena)
{
    const struct options *options = &advice->options;
    const struct rule *rule = &advice->rules.items[finding->rule];
    const struct rank *rank = finding->rank;
    const struct total *total = finding->total;
    struct value leaders[MOST_COLUMNS];
    total_leaders(total, rule->named.count, leaders, arena);
    const struct facts facts = {
        { [FACT_COUNTED] = integer_value(total->count),
          [FACT_STAKE] = time_text(finding->stake, arena),
          [FACT_COST] = cost_text(finding, arena),
          [FACT_RANK] = rank_name(&advice->snapshot.ranks, rank, arena),
          [FACT_UNMATCHED] =
              total->unmatched ? part_text(total->unmatched, total->stake, arena) : UNKNOWN,
          [FACT_STAGE] = stage_name(&advice->snapshot.ranks, finding->rank),
          [FACT_WHOSE] = string_value(!known(rank->identity[COL_RANK]) &&
                                              groups_count(advice->snapshot.ranks.all) > 1
                                          ? "capture,device,"
                                          : NULL),
          [FACT_GPU] = integer_value(rank->is_gpu),
          [FACT_PIPELINE] = integer_value(is_in_pipeline(&advice->snapshot, rank)),
          [FACT_RUN] = operands_text(options, arena),
          [FACT_SELECTION] = selection_text(options, rank, arena),
          [FACT_STEPS] = selection_text(options, NULL, arena),
          [FACT_WHERE] = quoted(rule->fields[WHERE], arena),
          [FACT_KEYS] = keys_text(rule, leaders, arena) },
        total,
        leaders,
        &advice->snapshot,
    };
    struct value row[COLUMN_COUNT] = {
        [NAME] = string_value(rule->fields[RULE]),
        [RANKS] = finding->ranks,
        [COUNT] = integer_value(total->count),
        [STAKE_TIME] = integer_value(finding->stake),
        [STAKE_SHARE] = percent_value((double)finding->stake, (double)rank->length),
        [GAIN_TIME] = total->gain,
        [WORST] = rank->identity[COL_RANK],
    };
    if (known(total->gain))
        row[GAIN_SHARE] = percent_value((double)total->gain.integer, (double)rank->length);
    for (enum field field = FINDING; field <= COMMAND; field++)
        row[SENTENCES + field - FINDING] = sentence_make(rule, field, &facts, arena);
    output_put(output, row);
}

size_t write_findings(struct advice *advice, struct output *output)
{
    struct findings findings = { 0 };
    struct arena arena = { 0 };
    for (size_t rule = 0; rule < advice->rules.count; rule++)
        add_findings(&findings, advice, rule, &arena);
    sort_array(findings.items, findings.count, sizeof *findings.items, best_first);
    for (size_t i = 0; i < findings.count && !output_is_full(output); i++)
        write_finding(advice, &findings.items[i], output, &arena);
    arena_free(&arena);
    free(findings.items);
    return findings.count;
}
