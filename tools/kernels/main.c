/* prof-kernels - kernel time by any key, and what bounds it.
 * Holds a block for each group and thread; percentiles add 8 bytes for each kernel. */
#include "details.h"

#include <fnmatch.h>
#include <stdatomic.h>

enum own_column { STDDEV, SHARE, OWN_COLUMN_COUNT };

static const struct column own_columns[OWN_COLUMN_COUNT] = {
    [STDDEV] = { "stddev_us", TYPE_DURATION, "the population's standard deviation" },
    [SHARE] = { "share_pct", TYPE_REAL, "share of all the time counted", .decimals = 2 },
};

struct group {
    struct stats stats;
    struct details *details;
};

struct kernels {
    struct summary summary;
    struct summary carriers; /* kept apart until it is known whether they have collectives */
    bool with_communication;
    const char *type_patterns;
    struct groups *type_verdicts[MAX_JOBS];
    bool by_type, by_name;
    struct detail_plan details;
    struct late_selection late;
    struct groups *folders; /* the kind of the first of the vendor's files in each */
    bool saw_stream;        /* of our own records, from which rows may have been taken out */
    atomic_bool nameless, saw_collective;
};

enum verdict { UNDECIDED, MATCHES, DIFFERS };

RARE bool type_matches(struct kernels *kernels, unsigned worker, struct value type)
{
    struct groups **verdicts = &kernels->type_verdicts[worker];
    *verdicts = *verdicts ? *verdicts : groups_new(1, sizeof(enum verdict));
    enum verdict *verdict = groups_get(*verdicts, &type, NULL);
    if (*verdict == UNDECIDED)
        *verdict = list_matches(kernels->type_patterns, ',', value_text(type), FNM_CASEFOLD)
                       ? MATCHES
                       : DIFFERS;
    return *verdict == MATCHES;
}

/* Where a kind has the columns that say what a kernel is. */
struct kernel_names {
    size_t name, type, core;
};

/* The summary that the record counts in, or NULL. A single kernel that carries a collective is kept
 * apart, for settle_carriers(). In statistics it is left out, as they list no collectives. */
INLINE struct summary *summary_for(struct kernels *kernels, unsigned worker,
                                   const struct value *record, struct kernel_names at)
{
    enum kernel_role role = kernel_role(record[at.name], record[at.type], record[at.core]);
    struct summary *summary = &kernels->summary;
    if (role == KERNEL_COMMUNICATES && !kernels->saw_collective)
        kernels->saw_collective = true;
    if (role == KERNEL_CARRIES && at.name == KERNEL_NAME) {
        role = core_role(record[at.core]);
        summary = &kernels->carriers;
    }
    const bool counts =
        (kernel_is_counted(role, kernels->with_communication) || kernels->summary.merges_summary) &&
        (!kernels->type_patterns ||
         type_matches(kernels, worker, record[known(record[at.type]) ? at.type : at.name]));
    return counts ? summary : NULL;
}

/* A kernel without a type is grouped by name. */
RARE struct group *group_of_untyped(struct summary *summary, unsigned worker,
                                    const struct value *record, const struct keys *keys,
                                    const struct kernel_names *at, struct value time)
{
    size_t columns[MAX_COLUMNS];
    for (size_t i = 0; i < keys->count; i++)
        columns[i] = keys->items[i] == at->type ? at->name : keys->items[i];
    return summary_block(summary, worker, record, columns, time);
}

/* The kernel's group; NULL if it is not counted or has no time. */
INLINE struct group *group_of(struct kernels *kernels, unsigned worker, const struct value *record,
                              const struct keys *keys, const struct kernel_names *at,
                              struct value time)
{
    struct summary *summary = summary_for(kernels, worker, record, *at);
    if (!summary)
        return NULL;
    if (known(record[at->type]) || !kernels->by_type || kernels->by_name)
        return summary_block(summary, worker, record, keys->items, time);
    return group_of_untyped(summary, worker, record, keys, at, time);
}

/* Warns if one folder gives both kernels and statistics, which would count the same time twice. */
static void note_folder(struct kernels *kernels, const struct layout *layout)
{
    if (!layout->vendor)
        return;
    const char *slash = strrchr(layout->path, '/');
    const struct value folder =
        text_value((struct text){ layout->path, slash ? (size_t)(slash - layout->path) : 0 });
    const struct kind **first = groups_get(kernels->folders, &folder, NULL);
    if (*first && *first != layout->kind)
        diag_warn("%s: single records and statistics from one folder are both counted; if they are "
                  "of one run, give only one",
                  layout->path);
    *first = *first ? *first : layout->kind;
}

static bool begin_kernels(void *context, const struct layout *layout)
{
    struct kernels *kernels = context;
    kernels->summary.merges_summary = false;
    kernels->saw_stream |= !layout->vendor && !layout->section;
    note_folder(kernels, layout);
    if (kernels->details.calls)
        calls_begin_input(kernels->details.calls);
    return true;
}

static void pass_over_kernel(void *context, unsigned worker, const struct record *record)
{
    details_pass_over(&((struct kernels *)context)->details, worker, record->values);
}

static void add_kernel(void *context, unsigned worker, const struct record *record)
{
    static const struct kernel_names at = { KERNEL_NAME, KERNEL_TYPE, KERNEL_CORE };
    struct kernels *kernels = context;
    const struct value *kernel = record->values;
    struct group *group = group_of(kernels, worker, kernel, &kernels->summary.grouping.keys, &at,
                                   kernel[KERNEL_DURATION]);
    if (!group) {
        details_pass_over(&kernels->details, worker, kernel);
        return;
    }
    stats_add(&group->stats, kernel[KERNEL_DURATION].integer);
    if (kernels->details.first_asked)
        details_add(&kernels->details, worker, &group->details, record);
}

static bool begin_statistics(void *context, const struct layout *layout)
{
    struct kernels *kernels = context;
    note_folder(kernels, layout);
    return summary_begin_statistics(&kernels->summary, layout, KERNEL_STATS_TYPE,
                                    KERNEL_STATS_NAME);
}

static void add_statistics(void *context, const struct record *record)
{
    static const struct kernel_names at = { KERNEL_STATS_NAME, KERNEL_STATS_TYPE,
                                            KERNEL_STATS_CORE };
    struct kernels *kernels = context;
    const struct value *row = record->values;
    if (kernels->details.first_asked)
        diag_misuse("%s: %s cannot be merged from statistics; it needs the kernels themselves",
                    record->path, kernels->details.first_asked);
    /* MindSpore's oldest detail file has only means, and its type file adds those up. */
    const bool only_mean = !known(row[KERNEL_STATS_TOTAL]) && !known(row[KERNEL_STATS_COUNT]);
    const size_t total = only_mean ? KERNEL_STATS_MEAN : KERNEL_STATS_TOTAL;
    struct group *group =
        group_of(kernels, 0, row, &kernels->summary.statistics_keys, &at, row[total]);
    if (!group)
        return;
    if (kernels->by_name && !known(row[at.name]) && !kernels->summary.merges_summary)
        kernels->nameless = true;

    const double deviation = (double)row[KERNEL_STATS_STDDEV].integer / US;
    stats_add_summary(&group->stats, row[KERNEL_STATS_COUNT], row[total], row[KERNEL_STATS_MIN],
                      row[KERNEL_STATS_MAX],
                      known(row[KERNEL_STATS_STDDEV]) ? real_value(deviation * deviation)
                                                      : UNKNOWN);
}

static void merge_groups(void *into, void *from)
{
    stats_merge(into, from);
    details_merge(&((struct group *)into)->details, ((struct group *)from)->details);
}

struct writing {
    struct detail_plan *details;
    int128 all_time;
};

static void write_group(struct grouping *grouping, void *block, void *context)
{
    const struct writing *writing = context;
    struct group *group = block;
    struct value *own = summary_figures(grouping->figures, &group->stats);
    own[STDDEV] = stats_deviation(&group->stats);
    own[SHARE] = percent_value((double)group->stats.total, (double)writing->all_time);
    details_fill(writing->details, group->details, grouping);
    grouping_put(grouping);
    details_free(group->details);
}

static void write_groups(struct kernels *kernels)
{
    struct summary *summary = &kernels->summary;
    const struct groups *groups = summary->grouping.groups;
    struct writing writing = { &kernels->details };
    summary_merge(summary, merge_groups);
    for (size_t i = 0; i < groups_count(groups); i++)
        writing.all_time += ((const struct group *)groups_block(groups, i))->stats.total;
    grouping_write(&summary->grouping, stats_by_falling_total, write_group, &writing);
}

/* Only prof-export can look for columns beyond those of the kind. */
static bool needs_other_columns(const struct selection *selection)
{
    struct schema asked;
    schema_init(&asked, &kind_kernels);
    selection_want(selection, &asked);
    const bool needs = asked.takes_all || asked.count > kind_kernels.count;
    schema_free(&asked);
    return needs;
}

/* A call's rate needs the time of all its kernels, so what could split a call is selected late. */
static void gather_calls(struct kernels *kernels, struct options *options)
{
    const struct selection all = options->selection;
    options->selection = (struct selection){ all.ranks, all.steps };
    kernels->late.selection = selection_without(all, options->selection);
    kernels->details.calls = calls_new(&kernels->summary.events);
}

static void want_columns(struct kernels *kernels, struct options *options)
{
    struct summary *summary = &kernels->summary;
    kernels->by_type = summary->events.wanted[KERNEL_TYPE];
    kernels->by_name = summary->events.wanted[KERNEL_NAME];
    SCHEMA_WANT(&summary->events, KERNEL_NAME, KERNEL_TYPE, KERNEL_CORE, KERNEL_DURATION);
    if ((kernels->by_type && !kernels->by_name) || kernels->type_patterns)
        expect_columns(&options->expected, "type");
    details_want(&kernels->details, summary, &options->expected);
    if (kernels->details.work && !needs_other_columns(&options->selection))
        gather_calls(kernels, options);
    for (size_t column = KERNEL_STATS_NAME; column < KERNEL_STATS_COLUMN_COUNT; column++)
        SCHEMA_WANT(&summary->statistics, column);
}

/* A carrier's time is also in its collective's row, so it counts only if the input has no
 * collectives, and no selection can have hidden them. */
static void settle_carriers(struct kernels *kernels)
{
    const struct selection selection =
        selection_union(kernels->summary.grouping.options->selection, kernels->late.selection);
    struct groups *carriers =
        groups_new(kernels->summary.grouping.keys.count, sizeof(struct group));
    for (size_t worker = 0; worker < MAX_JOBS; worker++)
        groups_absorb(carriers, kernels->carriers.of_worker[worker], merge_groups);
    if (kernels->saw_collective || selection.name || selection.where || selection.time.given) {
        for (size_t i = 0; i < groups_count(carriers); i++)
            details_free(((struct group *)groups_block(carriers, i))->details);
        groups_free(carriers);
        return;
    }
    if (groups_count(carriers) && kernels->saw_stream)
        diag_warn("kernels such as allreduceAicpuKernel are counted, since no collective has a "
                  "row; if those were taken out, take these out too");
    groups_absorb(kernels->summary.grouping.groups, carriers, merge_groups);
}

static struct kernels tool;

static const struct flag flags[] = {
    { 0, "comm", NULL, FLAG_SWITCH, &tool.with_communication, "count communication too" },
    { 0, "type", "GLOB", FLAG_STRING, &tool.type_patterns,
      "keep these types, in any case: 'MatMul*,Conv*'" },
    { 0, "mean", "COLS", FLAG_STRING, &tool.details.mean_columns,
      "add the means of these columns, weighted by duration" },
    { 0, "chip", "NAME", FLAG_STRING, &tool.details.chip_name,
      "add roofline_pct, for the chip that ran the kernels" },
    { 0, "devices", "FILE", FLAG_INPUT, &tool.details.devices, "take the chip from this table" },
    { 0, "no-causal", NULL, FLAG_SWITCH, &tool.details.attention_is_full,
      "count all of attention's work, whatever its mask" },
    { 0 },
};

static const struct command command = {
    .name = "prof-kernels",
    .purpose = "kernel time by any key, and what bounds it",
    .examples = "prof-kernels run/ -n 10 | prof-table\n"
                "prof-kernels < kernel_details.csv\n"
                "prof-kernels run/ --by rank,type -c +p99_us,bound,bound_pct\n"
                "prof-kernels run/ --type 'MatMul*' --by input_shapes -c +tflops\n"
                "prof-kernels run/ --chip 910B3 -c +tflops,gb_per_s,limit\n",
    .flags = flags,
};

int main(int argc, char **argv)
{
    struct kernels *kernels = &tool;
    struct options options;
    options_parse(&options, &command, argc, argv);
    if (is_standard_stream(kernels->details.devices) && input_is_stdin(&options))
        diag_misuse("only one input can be stdin; name a file for the other");
    struct summary *summary = &kernels->summary;
    summary_init(summary, &options, "type,core", &kind_kernels, &kind_kernel_stats,
                 sizeof(struct group));
    schema_add_all(&summary->grouping.result, own_columns, COUNT_OF(own_columns));
    details_declare(&kernels->details, summary);
    grouping_open(&summary->grouping);
    want_columns(kernels, &options);
    kernels->carriers = (struct summary){ summary->grouping, .block_size = sizeof(struct group) };
    kernels->folders = groups_new(1, sizeof(const struct kind *));

    kernels->late.consumer =
        (struct consumer){ &summary->events, kernels, begin_kernels, .work = add_kernel };
    kernels->late.pass_over = pass_over_kernel;
    summary_read(summary, late_selection_open(&kernels->late),
                 (struct consumer){ &summary->statistics, kernels, begin_statistics,
                                    .take = add_statistics },
                 kernels->details.first_asked ? EVENTS_ONLY : EVENTS_FIRST);
    details_end_input(&kernels->details);
    settle_carriers(kernels);
    if (kernels->nameless)
        diag_warn("some input is only statistics by type, so its names are empty");
    write_groups(kernels);

    details_close(&kernels->details);
    late_selection_close(&kernels->late);
    groups_free(kernels->folders);
    for (size_t i = 0; i < COUNT_OF(kernels->type_verdicts); i++)
        groups_free(kernels->type_verdicts[i]);
    summary_close(summary);
    options_free(&options);
    return (int)diag_finish();
}
