/* gaps.c - the time in which a device ran no task, gap by gap or grouped.
 * Holds one row for each group; single gaps stream. */
#include "views.h"

enum gap_column {
    GAP_STEP = IDENTITY_COLUMN_COUNT,
    GAP_BEFORE,
    GAP_AFTER,
    GAP_SIZE,
    GAP_BEFORE_NAME,
    GAP_AFTER_NAME,
    GAP_START,
    GAP_DURATION,
    GAP_COLUMN_COUNT,
    GAP_KEY_COUNT = GAP_START
};

static const struct column gap_columns[] = {
    IDENTITY_COLUMNS,
    [GAP_STEP] = { "step", TYPE_INTEGER, "the step of the task that started last before the gap" },
    [GAP_BEFORE] = { "before", TYPE_TEXT, "the type of the task whose end opened the gap" },
    [GAP_AFTER] = { "after", TYPE_TEXT, "the type of the task whose start closed it" },
    [GAP_SIZE] = { "size", TYPE_TEXT, "the gap's decade, such as 10us..100us" },
    [GAP_BEFORE_NAME] = { "before_name", TYPE_TEXT, "the name of the task before",
                          .optional = true },
    [GAP_AFTER_NAME] = { "after_name", TYPE_TEXT, "the name of the task after", .optional = true },
    [GAP_START] = { "start_us", TYPE_STAMP, "when the gap began" },
    [GAP_DURATION] = { "duration_us", TYPE_DURATION, "how long it lasted" },
};

enum figure { COUNT, TOTAL, MEAN, LONGEST, SHARE, FIGURE_COUNT };

static const struct column figure_columns[] = {
    [COUNT] = { "count", TYPE_INTEGER, "number of gaps" },
    [TOTAL] = { "total_us", TYPE_DURATION, "their total length" },
    [MEAN] = { "mean_us", TYPE_DURATION, "their mean length" },
    [LONGEST] = { "max_us", TYPE_DURATION, "the longest" },
    [SHARE] = { "share_pct", TYPE_REAL, "their share of all free time", .decimals = 2 },
};

struct gaps {
    const struct request *request;
    struct output *output;    /* with --each */
    struct grouping grouping; /* without */
    int128 total;
};

static struct value decade_of(int64_t ns)
{
    static const char *const decades[] = { "0..1us",     "1us..10us", "10us..100us",
                                           "100us..1ms", "1ms..10ms", "10ms..100ms",
                                           "100ms..1s",  "1s..10s",   "10s.." };
    size_t decade = 0;
    for (int64_t us = ns / US; us && decade + 1 < COUNT_OF(decades); us /= 10)
        decade++;
    return string_value(decades[decade]);
}

static void take_gap(void *context, const struct gap *gap)
{
    struct gaps *gaps = context;
    if (!number_list_holds(gaps->request->steps, gap->step[STEP_STEP]))
        return;
    const struct value record[GAP_COLUMN_COUNT] = {
        [COL_RANK] = gap->step[COL_RANK],        [COL_CAPTURE] = gap->step[COL_CAPTURE],
        [COL_DEVICE] = gap->step[COL_DEVICE],    [COL_DIR] = gap->step[COL_DIR],
        [GAP_STEP] = gap->step[STEP_STEP],       [GAP_BEFORE] = gap->before->type,
        [GAP_AFTER] = gap->after->type,          [GAP_BEFORE_NAME] = gap->before->name,
        [GAP_AFTER_NAME] = gap->after->name,     [GAP_SIZE] = decade_of(gap->duration),
        [GAP_START] = integer_value(gap->start), [GAP_DURATION] = integer_value(gap->duration),
    };
    if (gaps->request->each)
        output_put(gaps->output, record);
    else
        stats_add(grouping_block(&gaps->grouping, record), gap->duration);
    gaps->total += gap->duration;
}

static void take_kernel(void *context, const struct record *record)
{
    occupancy_add(context, record);
}

static void read_gaps(struct gaps *gaps, const bool *wanted)
{
    const struct options *options = &gaps->request->options;
    struct schema kernels;
    schema_init(&kernels, &kind_kernels);
    occupancy_want(&kernels);
    kernels.wanted[COL_DIR] = wanted[COL_DIR];
    struct occupancy *occupancy = occupancy_new(wanted[GAP_BEFORE_NAME] || wanted[GAP_AFTER_NAME]);

    input_read(options, &(struct consumer){ &kernels, occupancy, .take = take_kernel }, 1);
    occupancy_visit(occupancy, &(struct occupancy_visitor){ gaps, .gap = take_gap });

    occupancy_free(occupancy);
    schema_free(&kernels);
}

static void list_gaps(struct gaps *gaps)
{
    struct schema result = { 0 };
    schema_add_all(&result, gap_columns, GAP_COLUMN_COUNT);
    gaps->output = output_open(&gaps->request->options, &result);
    for (size_t i = 0; i < GAP_COLUMN_COUNT; i++)
        result.wanted[i] = output_uses(gaps->output, i);
    read_gaps(gaps, result.wanted);
    output_close(gaps->output);
    schema_free(&result);
}

static void write_group(struct grouping *grouping, void *stats, void *context)
{
    const struct gaps *gaps = context;
    struct value *figures = grouping->figures;
    figures[COUNT] = stats_count(stats);
    figures[TOTAL] = stats_total(stats);
    figures[MEAN] = stats_mean(stats);
    figures[LONGEST] = stats_max(stats);
    figures[SHARE] =
        percent_value((double)((const struct stats *)stats)->total, (double)gaps->total);
    grouping_put(grouping);
}

static void group_gaps(struct gaps *gaps)
{
    struct grouping *grouping = &gaps->grouping;
    struct schema keys = { 0 };
    schema_add_all(&keys, gap_columns, GAP_KEY_COUNT);
    grouping_init(grouping, &gaps->request->options, "before,after", &keys, sizeof(struct stats));
    schema_add_all(&grouping->result, figure_columns, FIGURE_COUNT);
    grouping_open(grouping);
    read_gaps(gaps, keys.wanted);
    grouping_write(grouping, stats_by_falling_total, write_group, gaps);
    grouping_close(grouping);
    schema_free(&keys);
}

void show_gaps(const struct request *request)
{
    (request->each ? list_gaps : group_gaps)(&(struct gaps){ .request = request });
}
