/* gaps.c - the time in which a device ran no task, gap by gap or grouped.
 * Holds one row for each group; single gaps stream. */
#include "gap_input.h"
#include "views.h"

enum gap_column {
    GAP_STEP = IDENTITY_COLUMN_COUNT,
    GAP_BEFORE,
    GAP_AFTER,
    GAP_SIZE,
    GAP_BEFORE_NAME,
    GAP_AFTER_NAME,
    GAP_CAUSE,
    GAP_AFTER_OP,
    GAP_AFTER_SYNC,
    GAP_START,
    GAP_DURATION,
    GAP_PARTS,
    GAP_BEFORE_KIND = GAP_PARTS + PART_COUNT,
    GAP_AFTER_KIND,
    GAP_AFTER_DURATION,
    GAP_AFTER_SOURCE,
    GAP_COLUMN_COUNT,
    GAP_KEY_COUNT = GAP_START
};

#define ON_REQUEST(name, type, help)                         \
    {                                                        \
        name, type, help, .optional = true, .trailing = true \
    }
#define PART_COLUMN(part, name, help) [GAP_PARTS + (part)] = ON_REQUEST(name, TYPE_DURATION, help)

static const struct column gap_columns[] = {
    IDENTITY_COLUMNS,
    [GAP_STEP] = { "step", TYPE_INTEGER, "the step of the task that started last before the gap" },
    [GAP_BEFORE] = { "before", TYPE_TEXT, "the type of the task whose end opened the gap" },
    [GAP_AFTER] = { "after", TYPE_TEXT, "the type of the task whose start closed it" },
    [GAP_SIZE] = { "size", TYPE_TEXT, "the gap's decade, such as 10us..100us" },
    [GAP_BEFORE_NAME] = { "before_name", TYPE_TEXT, "the name of the task before",
                          .optional = true },
    [GAP_AFTER_NAME] = { "after_name", TYPE_TEXT, "the name of the task after", .optional = true },
    [GAP_CAUSE] = { "cause", TYPE_TEXT,
                    "its largest part: framework, dispatch, copy, event, device or unknown",
                    .optional = true },
    [GAP_AFTER_OP] = { "after_op", TYPE_TEXT, "the operator that launched the task after",
                       .optional = true },
    [GAP_AFTER_SYNC] = { "after_sync", TYPE_TEXT,
                         "yes if the host was waiting for the device when the gap began, else no",
                         .optional = true },
    [GAP_START] = { "start_us", TYPE_STAMP, "when the gap began" },
    [GAP_DURATION] = { "duration_us", TYPE_DURATION, "how long it lasted" },
    PART_COLUMN(PART_FRAMEWORK, "framework_us", "the part before the framework asked for the task"),
    PART_COLUMN(PART_DISPATCH, "dispatch_us", "from then to its launch"),
    PART_COLUMN(PART_COPY, "copy_us", "after the launch, while memory was copied"),
    PART_COLUMN(PART_EVENT, "event_us", "after the launch, while it waited for another stream"),
    PART_COLUMN(PART_DEVICE, "device_us", "the rest, from its launch to its start"),
    PART_COLUMN(PART_UNKNOWN, "unknown_us", "the part that no recorded launch explains"),
    [GAP_BEFORE_KIND] = ON_REQUEST("before_kind", TYPE_TEXT, "the task before: compute or comm"),
    [GAP_AFTER_KIND] = ON_REQUEST("after_kind", TYPE_TEXT, "the task after: compute or comm"),
    [GAP_AFTER_DURATION] = ON_REQUEST("after_us", TYPE_DURATION, "how long the task after ran"),
    [GAP_AFTER_SOURCE] = ON_REQUEST("after_source", TYPE_TEXT, "the line that launched it"),
};

static const char *const part_names[PART_COUNT] = {
    [PART_FRAMEWORK] = "framework", [PART_DISPATCH] = "dispatch", [PART_COPY] = "copy",
    [PART_EVENT] = "event",         [PART_DEVICE] = "device",     [PART_UNKNOWN] = "unknown",
};

/* The parts follow these. */
enum figure { COUNT, TOTAL, MEAN, LONGEST, SHARE, FIGURE_COUNT };

static const struct column figure_columns[] = {
    [COUNT] = { "count", TYPE_INTEGER, "number of gaps" },
    [TOTAL] = { "total_us", TYPE_DURATION, "their total length" },
    [MEAN] = { "mean_us", TYPE_DURATION, "their mean length" },
    [LONGEST] = { "max_us", TYPE_DURATION, "the longest" },
    [SHARE] = { "share_pct", TYPE_REAL, "their share of all free time", .decimals = 2 },
};

struct row {
    struct stats stats;
    int64_t parts[PART_COUNT];
};

struct gaps {
    const struct request *request;
    struct output *output;    /* with --each */
    struct grouping grouping; /* without */
    bool shown[GAP_COLUMN_COUNT];
    struct causes *causes; /* NULL unless a column needs them */
    bool lacks_events;
    struct value record[GAP_COLUMN_COUNT];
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

/* Without the device's events, their time stays in the device's part. */
static void put_parts(const struct gaps *gaps, struct value *to, const int64_t *parts)
{
    for (enum part i = 0; i < PART_COUNT; i++) {
        const bool lacks = (i == PART_COPY || i == PART_EVENT) && gaps->lacks_events;
        to[i] = lacks ? UNKNOWN : integer_value(parts[i]);
    }
}

/* `why` is NULL unless a column needs it. */
static void put_gap(void *context, const struct gap *gap, const struct explanation *why)
{
    struct gaps *gaps = context;
    struct value *record = gaps->record;
    memcpy(record, gap->step, IDENTITY_COLUMN_COUNT * sizeof *record);
    record[GAP_STEP] = gap->step[STEP_STEP];
    record[GAP_BEFORE] = gap->before->type;
    record[GAP_AFTER] = gap->after->type;
    record[GAP_SIZE] = decade_of(gap->duration);
    record[GAP_BEFORE_NAME] = gap->before->name;
    record[GAP_AFTER_NAME] = gap->after->name;
    record[GAP_AFTER_OP] = gap->after->op;
    record[GAP_START] = integer_value(gap->start);
    record[GAP_DURATION] = integer_value(gap->duration);
    record[GAP_BEFORE_KIND] = string_value(gap->before->communicates ? "comm" : "compute");
    record[GAP_AFTER_KIND] = string_value(gap->after->communicates ? "comm" : "compute");
    record[GAP_AFTER_DURATION] = integer_value(gap->after_duration);
    record[GAP_AFTER_SOURCE] = gap->after->source;
    if (why) {
        record[GAP_CAUSE] = string_value(part_names[why->cause]);
        record[GAP_AFTER_SYNC] = why->after_sync;
        put_parts(gaps, record + GAP_PARTS, why->parts);
    }

    gaps->total += gap->duration;
    if (gaps->request->each) {
        output_put(gaps->output, record);
        return;
    }
    struct row *row = grouping_block(&gaps->grouping, record);
    stats_add(&row->stats, gap->duration);
    for (enum part i = 0; why && i < PART_COUNT; i++)
        row->parts[i] = checked_add(row->parts[i], why->parts[i]);
}

static void take_gap(void *context, const struct gap *gap)
{
    struct gaps *gaps = context;
    if (!number_list_holds(gaps->request->steps, gap->step[STEP_STEP]))
        return;
    if (gaps->causes)
        causes_add_gap(gaps->causes, gap);
    else
        put_gap(gaps, gap, NULL);
}

static void read_gaps(struct gaps *gaps)
{
    const struct options *options = &gaps->request->options;
    const bool *shown = gaps->shown, *parts = shown + GAP_PARTS;
    struct gap_needs needs = {
        .is_incidental = options->columns && strcmp(options->columns, "all") == 0 &&
                         !list_names(options->by, "cause") &&
                         !list_names(options->by, "after_op") &&
                         !list_names(options->by, "after_sync"),
        .dir = shown[COL_DIR],
        .names = shown[GAP_BEFORE_NAME] || shown[GAP_AFTER_NAME],
        .op = shown[GAP_AFTER_OP],
        .source = shown[GAP_AFTER_SOURCE],
        .issues = shown[GAP_CAUSE] || parts[PART_FRAMEWORK] || parts[PART_DISPATCH] ||
                  parts[PART_UNKNOWN],
        .events = shown[GAP_CAUSE] || parts[PART_COPY] || parts[PART_EVENT] || parts[PART_DEVICE],
        .calls = shown[GAP_AFTER_SYNC],
    };
    gaps->causes = needs_launches(needs) ? causes_new() : NULL;
    struct occupancy *occupancy = read_gap_input(options, needs, gaps->causes);
    occupancy_visit(occupancy, &(struct occupancy_visitor){ gaps, .gap = take_gap });
    if (gaps->causes) {
        gaps->lacks_events = causes_lack_events(gaps->causes);
        causes_visit(gaps->causes, put_gap, gaps);
        const bool warns = !needs.is_incidental && !diag_failed();
        if (needs.events && warns)
            causes_warn_of_events(gaps->causes, options->path_count > 1);
        if (needs.calls && warns)
            causes_warn_of_calls(gaps->causes);
    }
    causes_free(gaps->causes);
    occupancy_free(occupancy);
}

static void list_gaps(struct gaps *gaps)
{
    struct schema result = { 0 };
    schema_add_all(&result, gap_columns, GAP_COLUMN_COUNT);
    for (size_t i = GAP_CAUSE; i <= GAP_AFTER_SYNC; i++) /* as keys, they come first */
        result.columns[i].trailing = true;
    gaps->output = output_open(&gaps->request->options, &result);
    for (size_t i = 0; i < GAP_COLUMN_COUNT; i++)
        gaps->shown[i] = output_uses(gaps->output, i);
    read_gaps(gaps);
    output_close(gaps->output);
    schema_free(&result);
}

static void write_group(struct grouping *grouping, void *block, void *context)
{
    const struct gaps *gaps = context;
    const struct row *row = block;
    const struct stats *stats = &row->stats;
    struct value *figures = grouping->figures;
    figures[COUNT] = stats_count(stats);
    figures[TOTAL] = stats_total(stats);
    figures[MEAN] = stats_mean(stats);
    figures[LONGEST] = stats_max(stats);
    figures[SHARE] = percent_value((double)stats->total, (double)gaps->total);
    put_parts(gaps, figures + FIGURE_COUNT, row->parts);
    grouping_put(grouping);
}

static void group_gaps(struct gaps *gaps)
{
    struct grouping *grouping = &gaps->grouping;
    struct schema keys = { 0 };
    schema_add_all(&keys, gap_columns, GAP_KEY_COUNT);
    grouping_init(grouping, &gaps->request->options, "before,after", &keys, sizeof(struct row));
    schema_add_all(&grouping->result, figure_columns, FIGURE_COUNT);
    schema_add_all(&grouping->result, gap_columns + GAP_PARTS, PART_COUNT);
    grouping_open(grouping);
    memcpy(gaps->shown, keys.wanted, GAP_KEY_COUNT * sizeof *gaps->shown);
    for (enum part i = 0; i < PART_COUNT; i++)
        gaps->shown[GAP_PARTS + i] = grouping_shows(grouping, FIGURE_COUNT + i);
    read_gaps(gaps);
    grouping_write(grouping, stats_by_falling_total, write_group, gaps);
    grouping_close(grouping);
    schema_free(&keys);
}

void show_gaps(const struct request *request)
{
    (request->each ? list_gaps : group_gaps)(&(struct gaps){ .request = request });
}
