/* views.c - the three kinds of result. Only groups of kernels are held, a tally for each. */
#include "views.h"

#include "forecast.h"

#define CHIP_COLUMN                           \
    {                                         \
        "chip", TYPE_TEXT, "vendor and model" \
    }
#define NOTE_COLUMN                                                        \
    {                                                                      \
        "note", TYPE_TEXT, "an assumption that applies to this chip alone" \
    }
#define SPEEDUP_COLUMN                                                                  \
    {                                                                                   \
        "speedup", TYPE_REAL, "time on the source over time on the chip", .decimals = 3 \
    }

static struct value duration_value(double ns)
{
    return integer_value(forecast_round(ns));
}

enum step_result {
    RESULT_CHIP,
    RESULT_ROLE,
    RESULT_ARCHITECTURE,
    RESULT_COMPUTING,
    RESULT_EXPOSED,
    RESULT_TRANSFER,
    RESULT_WAIT,
    RESULT_FREE,
    RESULT_TOTAL,
    RESULT_SPEEDUP,
    RESULT_COUNT
};

/* What the other two models add. */
enum { REFINED_LOW, REFINED_HIGH, REFINED_NOTE, REFINED_COUNT };
enum { REPLAY_BASIS, REPLAY_NOTE, REPLAY_COUNT };

static const struct column step_columns[RESULT_COUNT] = {
    [RESULT_CHIP] = CHIP_COLUMN,
    [RESULT_ROLE] = { "role", TYPE_TEXT, "source or target" },
    [RESULT_ARCHITECTURE] = { "architecture", TYPE_TEXT, "NPU or GPU" },
    [RESULT_COMPUTING] = { "computing_us", TYPE_DURATION, "time in which some kernel computes" },
    [RESULT_EXPOSED] = { "comm_exposed_us", TYPE_DURATION,
                         "communication that computing does not hide" },
    [RESULT_TRANSFER] = { "transfer_us", TYPE_DURATION, "of that, moving data" },
    [RESULT_WAIT] = { "wait_us", TYPE_DURATION,
                      "and waiting for peers, which only a replay changes" },
    [RESULT_FREE] = { "free_us", TYPE_DURATION, "time in which the device waits for the host" },
    [RESULT_TOTAL] = { "total_us", TYPE_DURATION, "the step; without step times, the kernels" },
    [RESULT_SPEEDUP] = SPEEDUP_COLUMN,
};

static const struct column refined_columns[REFINED_COUNT] = {
    [REFINED_LOW] = { "total_low_us", TYPE_DURATION,
                      "the lesser total: with waiting constant, or scaled with the peers' work" },
    [REFINED_HIGH] = { "total_high_us", TYPE_DURATION, "the greater of those two" },
    [REFINED_NOTE] = NOTE_COLUMN,
};

static const struct column replay_columns[REPLAY_COUNT] = {
    [REPLAY_BASIS] = { "basis", TYPE_TEXT,
                       "what it rests on: launches, kernels, borrowed or held" },
    [REPLAY_NOTE] = NOTE_COLUMN,
};

static const struct column which_step = {
    "step",
    TYPE_INTEGER,
    "the step that is predicted; empty if none is marked, or ranks differ",
    .optional = true,
};

static void add_step_columns(struct schema *result, enum model model)
{
    schema_add_all(result, step_columns, RESULT_COUNT);
    if (model == MODEL_REFINED)
        schema_add_all(result, refined_columns, REFINED_COUNT);
    if (model == MODEL_REPLAY)
        schema_add_all(result, replay_columns, REPLAY_COUNT);
    schema_add_all(result, &which_step, 1);
}

static void put_forecast(struct grouping *grouping, const struct profile *profile,
                         const struct forecast *forecast, enum basis basis)
{
    struct value *cells = grouping->figures, *more = cells + RESULT_COUNT;
    const struct scale *scale = &profile->scales->items[forecast->scale];
    const double total = forecast_total(forecast);
    const double with_peers = total - forecast->wait + forecast->wait_with_peers;
    char *note =
        scale->dies > 1 ? format("assumes perfect scaling over %g dies", scale->dies) : NULL;

    cells[RESULT_CHIP] = string_value(scale->chip->id);
    cells[RESULT_ROLE] =
        string_value(forecast->scale == source_index(profile->scales) ? "source" : "target");
    cells[RESULT_ARCHITECTURE] = scale->chip->cells[CHIP_ARCHITECTURE];
    cells[RESULT_COMPUTING] = duration_value(forecast->computing);
    if (profile->has_step_times) {
        cells[RESULT_EXPOSED] = duration_value(forecast->transfer + forecast->wait);
        cells[RESULT_TRANSFER] = duration_value(forecast->transfer);
        cells[RESULT_WAIT] = duration_value(forecast->wait);
        cells[RESULT_FREE] = duration_value(forecast->free);
    }
    cells[RESULT_TOTAL] = duration_value(total);
    cells[RESULT_SPEEDUP] = real_value(forecast->speedup);
    if (profile->scales->model == MODEL_REFINED) {
        more[REFINED_LOW] = duration_value(MIN(total, with_peers));
        more[REFINED_HIGH] = duration_value(MAX(total, with_peers));
        more[REFINED_NOTE] = string_value(note);
    } else if (profile->scales->model == MODEL_REPLAY) {
        more[REPLAY_BASIS] = string_value(basis_names[basis]);
        more[REPLAY_NOTE] = string_value(note);
    }
    grouping_put(grouping);
    free(note);
}

struct members {
    const struct rank **items;
    size_t count, capacity;
    enum basis basis; /* the weakest */
};

static struct value common_step(const struct members *members)
{
    for (size_t i = 1; i < members->count; i++)
        if (!same_number(members->items[i]->step, members->items[0]->step))
            return UNKNOWN;
    return members->items[0]->step;
}

struct forecast_context {
    const struct profile *profile;
    double *work;
};

static void write_forecasts(struct grouping *grouping, void *block, void *context)
{
    const struct forecast_context *shared = context;
    const struct profile *profile = shared->profile;
    const struct members *members = block;
    grouping->row[grouping->result.count - 1] = common_step(members);
    struct forecast *means = forecast_mean(profile, shared->work, members->items, members->count);
    forecast_sort(means, profile->scales);
    for (size_t i = 0; i < profile->scales->count; i++)
        put_forecast(grouping, profile, &means[i], members->basis);
    free(means);
    free(members->items);
}

static void write_steps(struct grouping *grouping, const struct profile *profile)
{
    grouping_reshape(grouping, 0, sizeof(struct members));
    for (size_t i = 0; i < profile->predicted.count; i++) {
        struct members *members = grouping_block(grouping, profile->predicted.items[i]->identity);
        APPEND(members, profile->predicted.items[i]);
        members->basis = MAX(members->basis, profile->predicted.items[i]->basis);
    }
    struct forecast_context shared = { profile, forecast_work(profile) };
    grouping_write(grouping, NULL, write_forecasts, &shared);
    free(shared.work);
}

const struct result_view step_view = { add_step_columns, write_steps };

/* The time of kernels on the source and on a target: the last columns of the other two views. */
enum change {
    CHANGE_CHIP,
    CHANGE_SOURCE,
    CHANGE_PREDICTED,
    CHANGE_DELTA,
    CHANGE_SPEEDUP,
    CHANGE_COUNT
};

static const struct column change_columns[CHANGE_COUNT] = {
    [CHANGE_CHIP] = CHIP_COLUMN,
    [CHANGE_SOURCE] = { "source_us", TYPE_DURATION, "time on the source" },
    [CHANGE_PREDICTED] = { "predicted_us", TYPE_DURATION, "time on the chip" },
    [CHANGE_DELTA] = { "delta_us", TYPE_DURATION, "the difference; negative is a gain" },
    [CHANGE_SPEEDUP] = SPEEDUP_COLUMN,
};

static void set_change(struct value *cells, const struct scale *scale, double before, double after)
{
    cells[CHANGE_CHIP] = string_value(scale->chip->id);
    cells[CHANGE_SOURCE] = duration_value(before);
    cells[CHANGE_PREDICTED] = duration_value(after);
    cells[CHANGE_DELTA] =
        integer_value(cells[CHANGE_PREDICTED].integer - cells[CHANGE_SOURCE].integer);
    cells[CHANGE_SPEEDUP] = real_value(before / after);
}

static void add_group_columns(struct schema *result, enum model model)
{
    (void)model;
    schema_add(result, (struct column){ "count", TYPE_INTEGER, "number of kernels" });
    schema_add_all(result, change_columns, CHANGE_COUNT);
}

static int longer_first(const void *left, const void *right)
{
    const struct tally *a = left, *b = right;
    return COMPARE(b->duration, a->duration);
}

static void write_group(struct grouping *grouping, void *block, void *context)
{
    const struct tally *tally = block;
    const struct scales *scales = context;
    grouping->figures[0] = integer_value(tally->count);
    for (size_t i = 0; i < source_index(scales); i++) {
        set_change(grouping->figures + 1, &scales->items[i],
                   tally_time(tally, scales, source_index(scales)), tally_time(tally, scales, i));
        grouping_put(grouping);
    }
}

static void write_groups(struct grouping *grouping, const struct profile *profile)
{
    struct scales scales = *profile->scales;
    const struct groups *entries = profile->kernel_sums.entries;
    grouping_reshape(grouping, 0, tally_size(&scales));
    for (size_t i = 0; i < groups_count(entries); i++) {
        const struct entry *entry = groups_block(entries, i);
        const struct value *key = groups_key(entries, entry);
        if (entry->tally->count && profile_includes(profile, key, entry->step))
            tally_merge(groups_get(grouping->groups, key + ENTRY_KEYS, NULL), entry->tally,
                        &scales);
    }
    grouping_write(grouping, longer_first, write_group, &scales);
}

const struct result_view group_view = { add_group_columns, write_groups };

static void add_detail_columns(struct schema *result, enum model model)
{
    (void)model;
    schema_add(result, (struct column){ "class", TYPE_TEXT, "cube, vector or mix" });
    schema_add(result, (struct column){ "precision", TYPE_TEXT,
                                        "the rate that it is scaled by: fp16, fp32 or tf32" });
    schema_add_all(result, change_columns, CHANGE_COUNT);
}

static void write_detail(struct grouping *grouping, const struct profile *profile)
{
    const struct scales *scales = profile->scales;
    const struct value *kernel;
    struct split split;
    struct value *cells = grouping->figures;

    spool_rewind(profile->kernel_sums.spool);
    while (!output_is_full(grouping->output) && (kernel = profile_next_kernel(profile, &split))) {
        for (size_t i = 0; i < grouping->keys.count; i++)
            grouping->row[i] = kernel[grouping->keys.items[i]];
        cells[0] = string_value(class_names[split.traits.class]);
        cells[1] = string_value(precision_names[split.traits.precision]);
        for (size_t i = 0; i < source_index(scales); i++) {
            set_change(cells + 2, &scales->items[i], (double)kernel[KERNEL_DURATION].integer,
                       scaled_duration(&scales->items[i], &split));
            grouping_put(grouping);
        }
    }
}

const struct result_view detail_view = { add_detail_columns, write_detail };
