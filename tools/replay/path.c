/* path.c - the view path: the segments that one rank's step is made of, summed or one by one.
 * Holds one row for each group; single segments stream, a step at a time. */
#include "views.h"

#include <inttypes.h>

enum path_column {
    PATH_STEP = IDENTITY_COLUMN_COUNT,
    PATH_KIND,
    PATH_LABEL,
    PATH_START = PATH_LABEL + LABEL_COUNT,
    PATH_DURATION,
    PATH_COLUMN_COUNT,
    PATH_KEY_COUNT = PATH_START
};

/* This view's own sums, when they are read again, have the same keys and two figures more. */
enum { PATH_SUM = PATH_COLUMN_COUNT };

static const struct column path_columns[] = {
    IDENTITY_COLUMNS,
    [PATH_STEP] = { "step", TYPE_INTEGER, "the step's number; empty if none were marked" },
    [PATH_KIND] = { "kind", TYPE_TEXT,
                    "compute, borrowed, unknown, transfer, unmatched, host, latency or skew" },
    [PATH_LABEL + LABEL_NAME] = { "name", TYPE_TEXT, "the task's name; with no task, the kind" },
    [PATH_LABEL + LABEL_TYPE] = { "type", TYPE_TEXT, "the task's type" },
    [PATH_LABEL + LABEL_CORE] = { "core", TYPE_TEXT, "what ran it", .optional = true },
    [PATH_LABEL +
        LABEL_OP] = { "op", TYPE_TEXT, "the operator that launched it", .optional = true },
    [PATH_LABEL +
        LABEL_MODULE] = { "module", TYPE_TEXT, "its innermost nn.Module", .optional = true },
    [PATH_START] = { "start_us", TYPE_STAMP,
                     "when it would begin, by the clock of the rank whose path it is" },
    [PATH_DURATION] = { "duration_us", TYPE_DURATION, "how long it would take" },
    [PATH_SUM] = { "time_us", TYPE_DURATION },
    { "share_pct", TYPE_REAL },
};

static const struct kind kind_sums = { "path", .columns = path_columns,
                                       .count = COUNT_OF(path_columns),
                                       .required = "time_us share_pct" };

enum figure { TIME, SHARE, FIGURE_COUNT };

static const struct column figure_columns[FIGURE_COUNT] = {
    [TIME] = { "time_us", TYPE_DURATION, "time on the path, over all steps" },
    [SHARE] = { "share_pct", TYPE_REAL, "its share of those steps", .decimals = 2 },
};

static const char *const kind_names[] = {
    [SEGMENT_COMPUTE] = "compute",     [SEGMENT_BORROWED] = "borrowed",
    [SEGMENT_UNKNOWN] = "unknown",     [SEGMENT_TRANSFER] = "transfer",
    [SEGMENT_UNMATCHED] = "unmatched", [SEGMENT_HOST] = "host",
    [SEGMENT_LATENCY] = "latency",
};

struct path {
    const struct request *request;
    struct grouping grouping; /* for sums */
    struct output *output;    /* for --each */
    int64_t total;
    int64_t gain; /* of the steps so far, by which the next one begins earlier */
    bool by_step, has_steps, has_rank, has_left_outside;
    char *passed_over; /* the first independent capture whose path was not taken */
};

static int64_t length_of(const struct replay_rank *rank)
{
    const struct value length = replay_length(rank);
    return known(length) ? length.integer : checked_subtract(rank->closed.t, rank->open);
}

static bool is_candidate(struct path *path, const struct replay_rank *rank)
{
    const int64_t of = path->request->of;
    if (of >= 0 && !value_is(rank->identity[COL_RANK], of))
        return false;
    path->has_left_outside |= rank->outside && !path->by_step;
    return !rank->outside || path->by_step;
}

/* Two captures are of one job if they have different ranks, or an operation in common. */
static bool is_independent(const struct replay_rank *rank, const struct replay_rank *chosen)
{
    const struct value *a = rank->identity, *b = chosen->identity;
    if (known(a[COL_RANK]) && known(b[COL_RANK]) && value_compare(a[COL_RANK], b[COL_RANK]))
        return false;
    for (size_t i = 0; i < rank->tasks.count; i++)
        if (is_matched(&rank->tasks.items[i]))
            return false;
    return value_compare(a[COL_CAPTURE], b[COL_CAPTURE]) || value_compare(a[COL_DIR], b[COL_DIR]);
}

/* NULL if the step has no candidate. */
static const struct replay_rank *whose_path(struct path *path, const struct replay_step *step)
{
    const struct replay_rank *longest = NULL;
    for (size_t i = 0; i < step->ranks.count; i++) {
        const struct replay_rank *rank = &step->ranks.items[i];
        if (is_candidate(path, rank) && (!longest || length_of(rank) > length_of(longest)))
            longest = rank;
    }
    for (size_t i = 0; longest && !path->passed_over && i < step->ranks.count; i++) {
        const struct replay_rank *rank = &step->ranks.items[i];
        if (is_candidate(path, rank) && is_independent(rank, longest))
            path->passed_over = format("%.*s", TEXT_ARGS(value_text(rank->identity[COL_CAPTURE])));
    }
    return longest;
}

static void put(struct path *path, const struct value *record)
{
    if (!number_list_holds(path->request->options.selection.ranks, record[COL_RANK]))
        return;
    if (path->output) {
        output_put(path->output, record);
    } else {
        int64_t *time = grouping_block(&path->grouping, record);
        *time = checked_add(*time, record[PATH_DURATION].integer);
    }
}

static void put_segment(struct path *path, const struct segment *segment, int64_t start)
{
    struct value record[PATH_COLUMN_COUNT] = { [PATH_KIND] =
                                                   string_value(kind_names[segment->kind]),
                                               [PATH_START] = integer_value(start),
                                               [PATH_DURATION] = integer_value(segment->duration) };
    memcpy(record, segment->rank->identity, (PATH_STEP + 1) * sizeof *record);
    if (segment->label)
        memcpy(&record[PATH_LABEL], segment->label, LABEL_COUNT * sizeof *record);
    if (!known(record[PATH_LABEL + LABEL_NAME]))
        record[PATH_LABEL + LABEL_NAME] = record[PATH_KIND];
    put(path, record);
}

static void take_step(void *context, size_t variant, const struct replay_step *step)
{
    (void)variant;
    struct path *path = context;
    const struct replay_rank *rank = whose_path(path, step);
    path->has_steps = true;
    if (!rank)
        return;
    path->has_rank = true;
    path->total = checked_add(path->total, length_of(rank));

    struct {
        const struct segment **items;
        size_t count, capacity;
    } backward = { 0 };
    int64_t length = 0;
    for (const struct segment *segment = rank->closed.path; segment; segment = segment->before) {
        APPEND(&backward, segment);
        length = checked_add(length, segment->duration);
    }
    int64_t start = checked_subtract(checked_subtract(rank->closed.t, length), path->gain);
    path->gain = checked_add(path->gain, replay_gain(rank));
    for (size_t i = backward.count; i--; start += backward.items[i]->duration)
        put_segment(path, backward.items[i], start);
    free(backward.items);

    /* The path began on a rank that opened its step earlier or later than this one. */
    const int64_t skew = checked_subtract(length_of(rank), length);
    if (skew && !path->output)
        put(path,
            (struct value[PATH_COLUMN_COUNT]){ [PATH_STEP] = rank->identity[STEP_STEP],
                                               [PATH_KIND] = string_value("skew"),
                                               [PATH_LABEL + LABEL_NAME] = string_value("skew"),
                                               [PATH_DURATION] = integer_value(skew) });
}

static void write_row(struct grouping *grouping, void *block, void *context)
{
    const struct path *path = context;
    const int64_t time = *(const int64_t *)block;
    grouping->figures[TIME] = integer_value(time);
    grouping->figures[SHARE] = percent_value((double)time, (double)path->total);
    grouping_put(grouping);
}

static int longest_first(const void *left, const void *right)
{
    return compare_int64(right, left);
}

static void take_sum(void *context, const struct record *record)
{
    struct path *path = context;
    if (!known(record->values[PATH_SUM])) {
        record_reject(record, "time_us: expected a time, found none");
        return;
    }
    int64_t *time = grouping_block(&path->grouping, record->values);
    *time = checked_add(*time, record->values[PATH_SUM].integer);
    path->total = checked_add(path->total, record->values[PATH_SUM].integer);
}

/* Every moment of the steps is in one row, so the rows add up to the steps. */
static void merge_sums(struct path *path, struct input *input, const struct layout *layout)
{
    if (path->request->needs_replay)
        diag_misuse("%s: a saved path can only be grouped again with --by; to replay or to select, "
                    "give the profile",
                    layout->path);
    struct schema sums;
    schema_init(&sums, &kind_sums);
    SCHEMA_WANT(&sums, PATH_SUM);
    for (size_t i = 0; i < path->grouping.keys.count; i++) {
        const size_t key = path->grouping.keys.items[i];
        if (!layout_has(layout, key))
            diag_misuse("%s: this path is not by %s; make it with that in --by", layout->path,
                        path_columns[key].name);
        SCHEMA_WANT(&sums, key);
    }
    /* With may_lack, nothing is said of the steps' numbers, which sums need not have. */
    const struct consumer consumer = { &sums, path, .take = take_sum };
    input_ask(input, (struct input_request){ &consumer, 1, .may_lack = true });
    schema_free(&sums);
}

static void replay_paths(struct request *request, struct path *path, struct input *input,
                         const bool *used)
{
    request->kernels.wanted[COL_DIR] = used[COL_DIR];
    request->kernels.wanted[KERNEL_OP] |= used[PATH_LABEL + LABEL_OP];
    request->kernels.wanted[KERNEL_MODULE] |= used[PATH_LABEL + LABEL_MODULE];
    request->plan.keeps_names |= used[PATH_LABEL + LABEL_NAME];
    request->plan.keeps_paths = true;
    request->plan.visit = take_step;
    request->plan.context = path;
    run_replay(request, input);
    if (path->has_left_outside)
        diag_warn("the path leaves out tasks that belong to no step; --by step shows them");
    if (path->passed_over)
        diag_warn("each step has one path, so independent captures such as %s are passed over; "
                  "give one at a time",
                  path->passed_over);
    free(path->passed_over);
    if (request->of >= 0 && path->has_steps && !path->has_rank)
        diag_error("--of: no step of rank %" PRId64 " has kernels or operations", request->of);
}

/* `used` has a flag for each key. */
static void find_paths(struct request *request, struct path *path, const bool *used)
{
    struct input *input = open_input(request);
    const struct candidates kinds = {
        { &kind_kernels, &kind_comm, &kind_steps, &kind_calls, &kind_sums }, all_kinds
    };
    const struct preview preview =
        request->options.path_count < 2 ? input_preview(input, kinds) : (struct preview){ 0 };
    const bool is_saved = preview.layout && preview.layout->kind == &kind_sums;
    if (!preview.failed && !is_saved) {
        replay_paths(request, path, input, used);
        return;
    }
    if (!preview.failed)
        merge_sums(path, input, preview.layout);
    input_close(input);
}

void show_path(struct request *request)
{
    struct path path = { request };
    struct schema segments = { 0 };
    schema_add_all(&segments, path_columns, request->each ? PATH_COLUMN_COUNT : PATH_KEY_COUNT);

    if (request->each) {
        bool used[PATH_KEY_COUNT];
        path.output = output_open(&request->options, &segments);
        for (size_t i = 0; i < PATH_KEY_COUNT; i++) {
            used[i] = output_uses(path.output, i);
            if (list_names(request->options.columns, path_columns[i].name))
                expect_columns(&request->options.expected, path_columns[i].name);
        }
        find_paths(request, &path, used);
        output_close(path.output);
    } else {
        grouping_init(&path.grouping, &request->options, "kind", &segments, sizeof(int64_t));
        schema_add_all(&path.grouping.result, figure_columns, FIGURE_COUNT);
        grouping_open(&path.grouping);
        path.by_step = segments.wanted[PATH_STEP];
        find_paths(request, &path, segments.wanted);
        grouping_write(&path.grouping, longest_first, write_row, &path);
        grouping_close(&path.grouping);
    }
    schema_free(&segments);
}
