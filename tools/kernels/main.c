/* prof-kernels - kernel time by any key, and what bounds it.
 * Holds a block for each group and thread; percentiles add 8 bytes for each kernel. */
#include "bound.h"
#include "matmul.h"

#include "cli/cli.h"

#include <fnmatch.h>
#include <stdatomic.h>

enum own_column { STDDEV, SHARE, P50, P95, P99, BOUND, BOUND_SHARE, TFLOPS, OWN_COLUMN_COUNT };

static const struct column own_columns[OWN_COLUMN_COUNT] = {
    [STDDEV] = { "stddev_us", TYPE_DURATION, "the population's standard deviation" },
    [SHARE] = { "share_pct", TYPE_REAL, "share of all the time counted", .decimals = 2 },
    [P50] = { "p50_us", TYPE_DURATION, "the median, exactly, by nearest rank", .optional = true },
    [P95] = { "p95_us", TYPE_DURATION, "the 95th percentile", .optional = true },
    [P99] = { "p99_us", TYPE_DURATION, "the 99th percentile", .optional = true },
    [BOUND] = { "bound", TYPE_TEXT, "the pipe with the largest share of its own core's time",
                .optional = true },
    [BOUND_SHARE] = { "bound_pct", TYPE_REAL, "that share", .decimals = 2, .optional = true },
    [TFLOPS] = { "tflops", TYPE_REAL, "TFLOP/s of matrix multiplications, from their shapes",
                 .decimals = 3, .optional = true },
};

/* Figures that need single kernels, and cannot be computed from statistics. */
struct details {
    struct {
        int64_t *items;
        size_t count, capacity;
    } durations;
    struct pipe_times pipes;
    struct matmul_work matmul;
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
    bool by_type, by_name, percentiles, bound, tflops;
    const char *unmergeable; /* the first column asked for that needs single kernels */
    struct groups *folders;  /* the kind of the first of the vendor's files in each */
    bool saw_stream;         /* of our own records, from which rows may have been taken out */
    atomic_bool nameless, saw_collective;
    _Atomic uint64_t implausible;
};

enum verdict { UNDECIDED, MATCHES, DIFFERS };

static bool type_matches(struct kernels *kernels, unsigned worker, struct value type)
{
    struct groups **verdicts = &kernels->type_verdicts[worker];
    *verdicts = *verdicts ? *verdicts : groups_new(1, sizeof(enum verdict));
    enum verdict *verdict = groups_get(*verdicts, &type, NULL);
    if (*verdict == UNDECIDED) {
        *verdict = DIFFERS;
        char *name = format("%.*s", TEXT_ARGS(value_text(type)));
        for (struct text rest = text_of(kernels->type_patterns), item;
             text_split(&rest, ',', &item);) {
            char *pattern = format("%.*s", TEXT_ARGS(item));
            *verdict = fnmatch(pattern, name, FNM_CASEFOLD) == 0 ? MATCHES : *verdict;
            free(pattern);
        }
        free(name);
    }
    return *verdict == MATCHES;
}

/* Where a kind has the columns that say what a kernel is. */
struct kernel_names {
    size_t name, type, core;
};

/* Where the record counts, or NULL. Statistics never list the collectives of their carriers. */
static struct summary *summary_for(struct kernels *kernels, unsigned worker,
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

/* The kernel's group; NULL if it is not counted or has no time. A kernel without a type is grouped
 * by name. */
static struct group *group_of(struct kernels *kernels, unsigned worker, const struct value *record,
                              const struct keys *keys, struct kernel_names at, struct value time)
{
    struct summary *summary = summary_for(kernels, worker, record, at);
    if (!summary)
        return NULL;
    if (known(record[at.type]) || !kernels->by_type || kernels->by_name || !known(time))
        return summary_block(summary, worker, record, keys->items, time);

    size_t columns[MAX_COLUMNS];
    for (size_t i = 0; i < keys->count; i++)
        columns[i] = keys->items[i] == at.type ? at.name : keys->items[i];
    return summary_block(summary, worker, record, columns, time);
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

static void add_details(struct kernels *kernels, struct group *group, const struct value *kernel)
{
    if (!group->details)
        group->details = allocate(1, sizeof *group->details);
    if (kernels->percentiles)
        APPEND(&group->details->durations, kernel[KERNEL_DURATION].integer);
    if (kernels->bound && !bound_add(&group->details->pipes, kernel))
        kernels->implausible++;
    if (kernels->tflops)
        matmul_add(&group->details->matmul, kernel);
}

static bool begin_kernels(void *context, const struct layout *layout)
{
    struct kernels *kernels = context;
    kernels->summary.merges_summary = false;
    kernels->saw_stream |= !layout->vendor && !layout->section;
    note_folder(kernels, layout);
    return true;
}

static void add_kernel(void *context, unsigned worker, const struct record *record)
{
    static const struct kernel_names at = { KERNEL_NAME, KERNEL_TYPE, KERNEL_CORE };
    struct kernels *kernels = context;
    const struct value *kernel = record->values;
    struct group *group = group_of(kernels, worker, kernel, &kernels->summary.grouping.keys, at,
                                   kernel[KERNEL_DURATION]);
    if (!group)
        return;
    stats_add(&group->stats, kernel[KERNEL_DURATION].integer);
    if (kernels->unmergeable)
        add_details(kernels, group, kernel);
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
    if (kernels->unmergeable)
        diag_misuse("%s: %s cannot be merged from statistics; it needs the kernels themselves",
                    record->path, kernels->unmergeable);
    /* MindSpore's oldest detail file has only means, and its type file adds those up. */
    const bool only_mean = !known(row[KERNEL_STATS_TOTAL]) && !known(row[KERNEL_STATS_COUNT]);
    const size_t total = only_mean ? KERNEL_STATS_MEAN : KERNEL_STATS_TOTAL;
    struct group *group =
        group_of(kernels, 0, row, &kernels->summary.statistics_keys, at, row[total]);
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

static void free_details(struct details *details)
{
    if (details)
        free(details->durations.items);
    free(details);
}

static void merge_groups(void *into, void *from)
{
    stats_merge(into, from);
    struct details **kept = &((struct group *)into)->details;
    struct details *more = ((struct group *)from)->details;
    if (!*kept || !more) {
        *kept = *kept ? *kept : more;
        return;
    }
    for (size_t i = 0; i < more->durations.count; i++)
        APPEND(&(*kept)->durations, more->durations.items[i]);
    bound_merge(&(*kept)->pipes, &more->pipes);
    matmul_merge(&(*kept)->matmul, &more->matmul);
    free_details(more);
}

static void fill_details(struct details *details, struct value *own)
{
    static const size_t percents[] = { [P50] = 50, [P95] = 95, [P99] = 99 };
    const size_t count = details->durations.count;
    sort_array(details->durations.items, count, sizeof(int64_t), compare_int64);
    for (size_t column = P50; column <= P99 && count; column++)
        own[column] = integer_value(details->durations.items[(count * percents[column] - 1) / 100]);
    bound_find(&details->pipes, &own[BOUND], &own[BOUND_SHARE]);
    own[TFLOPS] = matmul_tflops(&details->matmul);
}

static void write_group(struct grouping *grouping, void *block, void *all_time)
{
    struct group *group = block;
    struct value *own = summary_figures(grouping->figures, &group->stats);
    own[STDDEV] = stats_deviation(&group->stats);
    own[SHARE] = percent_value((double)group->stats.total, (double)*(int128 *)all_time);
    if (group->details)
        fill_details(group->details, own);
    grouping_put(grouping);
    free_details(group->details);
}

static void write_groups(struct summary *summary)
{
    const struct groups *groups = summary->grouping.groups;
    int128 all_time = 0;
    summary_merge(summary, merge_groups);
    for (size_t i = 0; i < groups_count(groups); i++)
        all_time += ((const struct group *)groups_block(groups, i))->stats.total;
    grouping_write(&summary->grouping, stats_by_falling_total, write_group, &all_time);
}

static void want_columns(struct kernels *kernels, struct expectation *expected)
{
    struct summary *summary = &kernels->summary;
    kernels->by_type = summary->events.wanted[KERNEL_TYPE];
    kernels->by_name = summary->events.wanted[KERNEL_NAME];
    for (size_t column = TFLOPS; column >= P50; column--) {
        if (!grouping_shows(&summary->grouping, SUMMARY_FIGURE_COUNT + column))
            continue;
        kernels->unmergeable = own_columns[column].name;
        kernels->percentiles |= column <= P99;
        kernels->bound |= column == BOUND || column == BOUND_SHARE;
        kernels->tflops |= column == TFLOPS;
    }
    SCHEMA_WANT(&summary->events, KERNEL_NAME, KERNEL_TYPE, KERNEL_CORE, KERNEL_DURATION);
    if ((kernels->by_type && !kernels->by_name) || kernels->type_patterns)
        expect_columns(expected, "type");
    if (kernels->bound) {
        bound_want(&summary->events);
        expect_columns(expected, "aic_mac_us");
    }
    if (kernels->tflops) {
        matmul_want(&summary->events);
        expect_columns(expected, "input_shapes");
    }
    for (size_t column = KERNEL_STATS_NAME; column < KERNEL_STATS_COLUMN_COUNT; column++)
        SCHEMA_WANT(&summary->statistics, column);
}

/* With no collective in the input, a carrier has none to repeat, and counts as its core says. A
 * selection may have hidden them, though. */
static void settle_carriers(struct kernels *kernels)
{
    const struct selection *selection = &kernels->summary.grouping.options->selection;
    struct groups *carriers =
        groups_new(kernels->summary.grouping.keys.count, sizeof(struct group));
    for (size_t worker = 0; worker < MAX_JOBS; worker++)
        groups_absorb(carriers, kernels->carriers.of_worker[worker], merge_groups);
    if (kernels->saw_collective || selection->name || selection->where || selection->time.given) {
        for (size_t i = 0; i < groups_count(carriers); i++)
            free_details(((struct group *)groups_block(carriers, i))->details);
        groups_free(carriers);
        return;
    }
    if (groups_count(carriers) && kernels->saw_stream)
        diag_warn("kernels such as allreduceAicpuKernel are counted, since no collective has a "
                  "row; if those were taken out, take these out too");
    groups_absorb(kernels->summary.grouping.groups, carriers, merge_groups);
}

static void warn_of_incomplete_data(const struct kernels *kernels)
{
    if (kernels->nameless)
        diag_warn("some input is only statistics by type, so its names are empty");
    if (kernels->implausible)
        diag_warn("kernels whose counters are far above their duration, and are ignored: %llu",
                  (unsigned long long)kernels->implausible);
}

int main(int argc, char **argv)
{
    static struct kernels kernels;
    static const struct flag flags[] = {
        { 0, "comm", NULL, FLAG_SWITCH, &kernels.with_communication, "count communication too" },
        { 0, "type", "GLOB", FLAG_STRING, &kernels.type_patterns,
          "keep these types, in any case: 'MatMul*,Conv*'" },
        { 0 },
    };
    static const struct command command = {
        .name = "prof-kernels",
        .purpose = "kernel time by any key, and what bounds it",
        .examples = "prof-kernels run/ -n 10 | prof-table\n"
                    "prof-kernels < kernel_details.csv\n"
                    "prof-kernels run/ --by rank,type -c +p99_us,bound,bound_pct\n"
                    "prof-kernels run/ --type 'MatMul*' --by input_shapes -c +tflops\n",
        .flags = flags,
    };
    struct options options;
    options_parse(&options, &command, argc, argv);
    struct summary *summary = &kernels.summary;
    summary_init(summary, &options, "type,core", &kind_kernels, &kind_kernel_stats,
                 sizeof(struct group));
    schema_add_all(&summary->grouping.result, own_columns, COUNT_OF(own_columns));
    grouping_open(&summary->grouping);
    want_columns(&kernels, &options.expected);
    kernels.carriers = (struct summary){ summary->grouping, .block_size = sizeof(struct group) };
    kernels.folders = groups_new(1, sizeof(const struct kind *));

    summary_read(summary,
                 (struct consumer){ &summary->events, &kernels, begin_kernels, .work = add_kernel },
                 (struct consumer){ &summary->statistics, &kernels, begin_statistics,
                                    .take = add_statistics },
                 kernels.unmergeable ? EVENTS_ONLY : EVENTS_FIRST);
    settle_carriers(&kernels);
    warn_of_incomplete_data(&kernels);
    write_groups(summary);

    groups_free(kernels.folders);
    for (size_t i = 0; i < COUNT_OF(kernels.type_verdicts); i++)
        groups_free(kernels.type_verdicts[i]);
    summary_close(summary);
    options_free(&options);
    return (int)diag_finish();
}
