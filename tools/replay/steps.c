/* steps.c - the view steps: measured and replayed, one by one or as means.
 * Holds one row for each row of the result. */
#include "views.h"

enum figure { MEASURED, REPLAYED, GAIN, GAIN_SHARE, BASIS, COUNT, FIGURE_COUNT };

static const struct column figure_columns[FIGURE_COUNT] = {
    [MEASURED] = { "step_us", TYPE_DURATION, "the step as it was measured" },
    [REPLAYED] = { "replayed_us", TYPE_DURATION, "the step as it would be" },
    [GAIN] = { "gain_us", TYPE_DURATION, "how much shorter that is; negative if it is longer" },
    [GAIN_SHARE] = { "gain_pct", TYPE_REAL, "the gain's share of the measured step",
                     .decimals = 2 },
    [BASIS] = { "basis", TYPE_TEXT, "what it rests on: launches, kernels, borrowed or held" },
    [COUNT] = { "count", TYPE_INTEGER, "number of steps in the mean", .optional = true },
};

struct row {
    int128 measured, gain;
    int64_t count;
    bool lacks_length;
    enum basis basis; /* the weakest */
};

struct steps {
    struct grouping grouping;
    const char *ranks;
    bool by_step;
    size_t outside_count;
};

static void add_rank(struct row *row, const struct replay_rank *rank)
{
    const struct value length = replay_length(rank);
    row->measured += rank->measured.integer;
    row->gain +=
        known(length) ? (int128)rank->measured.integer - length.integer : replay_gain(rank);
    row->count++;
    row->lacks_length |= !known(length);
    row->basis = MAX(row->basis, rank->basis);
}

static void take_step(void *context, size_t variant, const struct replay_step *step)
{
    (void)variant;
    struct steps *steps = context;
    for (size_t i = 0; i < step->ranks.count; i++) {
        const struct replay_rank *rank = &step->ranks.items[i];
        if (!number_list_holds(steps->ranks, rank->identity[COL_RANK]))
            continue;
        if (rank->outside && !steps->by_step)
            steps->outside_count++;
        else
            add_rank(grouping_block(&steps->grouping, rank->identity), rank);
    }
}

static void write_row(struct grouping *grouping, void *block, void *context)
{
    (void)context;
    const struct row *row = block;
    const int64_t measured = divide_rounded(row->measured, row->count);
    const int64_t gain = divide_rounded(row->gain, row->count);
    struct value *figures = grouping->figures;

    figures[MEASURED] = row->lacks_length ? UNKNOWN : integer_value(measured);
    figures[REPLAYED] =
        row->lacks_length ? UNKNOWN : integer_value(checked_subtract(measured, gain));
    figures[GAIN] = integer_value(gain);
    figures[GAIN_SHARE] =
        row->lacks_length ? UNKNOWN : percent_value((double)row->gain, (double)row->measured);
    figures[BASIS] = string_value(basis_names[row->basis]);
    figures[COUNT] = integer_value(row->count);
    grouping_put(grouping);
}

void show_steps(struct request *request)
{
    const struct options *options = &request->options;
    struct steps steps = { .ranks = options->selection.ranks };
    struct grouping *grouping = &steps.grouping;
    struct schema keys = { 0 };

    schema_add_all(&keys, kind_steps.columns, STEP_STEP + 1);
    grouping_init(grouping, options, "rank,capture,device,step", &keys, sizeof(struct row));
    schema_add_all(&grouping->result, figure_columns, FIGURE_COUNT);
    grouping_open(grouping);
    steps.by_step = keys.wanted[STEP_STEP];
    request->kernels.wanted[COL_DIR] = keys.wanted[COL_DIR];
    request->plan.visit = take_step;
    request->plan.context = &steps;

    run_replay(request, open_input(request));
    if (steps.outside_count)
        diag_warn("the means leave out tasks that belong to no step; devices with such tasks: %zu",
                  steps.outside_count);
    grouping_write(grouping, NULL, write_row, NULL);
    grouping_close(grouping);
    schema_free(&keys);
}
