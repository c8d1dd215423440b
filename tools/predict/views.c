/* views.c - the three kinds of result. Only groups of kernels are held, a tally for each. */
#include "views.h"

#include "base/diag.h"
#include "forecast.h"

#include <math.h>

#define CHIP_COLUMN                           \
    {                                         \
        "chip", TYPE_TEXT, "vendor and model" \
    }
#define SPEEDUP_COLUMN                                                                  \
    {                                                                                   \
        "speedup", TYPE_REAL, "time on the source over time on the chip", .decimals = 3 \
    }

static struct value duration_value(double ns)
{
    if (!(fabs(ns) < 0x1p63))
        diag_fatal("a predicted time does not fit in 64 bits; check the units of the device table");
    return integer_value(llround(ns));
}

/* A record with room for the keys and for `count` columns after them. The caller frees it. */
static struct value *record_new(struct keys keys, size_t count)
{
    return allocate(keys.count + count, sizeof(struct value));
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
    RESULT_LOW, /* the refined model's, from here on */
    RESULT_HIGH,
    RESULT_NOTE,
    RESULT_COUNT
};

static const struct column step_columns[RESULT_COUNT] = {
    [RESULT_CHIP] = CHIP_COLUMN,
    [RESULT_ROLE] = { "role", TYPE_TEXT, "source or target" },
    [RESULT_ARCHITECTURE] = { "architecture", TYPE_TEXT, "NPU or GPU" },
    [RESULT_COMPUTING] = { "computing_us", TYPE_DURATION, "time in which some kernel computes" },
    [RESULT_EXPOSED] = { "comm_exposed_us", TYPE_DURATION,
                         "communication that computing does not hide" },
    [RESULT_TRANSFER] = { "transfer_us", TYPE_DURATION, "of that, moving data" },
    [RESULT_WAIT] = { "wait_us", TYPE_DURATION, "and waiting for peers, which is held constant" },
    [RESULT_FREE] = { "free_us", TYPE_DURATION, "time in which the device waits for the host" },
    [RESULT_TOTAL] = { "total_us", TYPE_DURATION, "the step; without step times, the kernels" },
    [RESULT_SPEEDUP] = SPEEDUP_COLUMN,
    [RESULT_LOW] = { "total_low_us", TYPE_DURATION,
                     "the lesser total: with waiting constant, or scaled with the peers' work" },
    [RESULT_HIGH] = { "total_high_us", TYPE_DURATION, "the greater of those two" },
    [RESULT_NOTE] = { "note", TYPE_TEXT, "an assumption that applies to this chip alone" },
};

static void add_step_columns(struct schema *result, enum model model)
{
    schema_add_all(result, step_columns, model == MODEL_REFINED ? RESULT_COUNT : RESULT_LOW);
}

static void put_forecast(struct output *output, struct value *record, struct value *cells,
                         const struct profile *profile, const struct forecast *forecast)
{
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
    if (profile->traced) {
        cells[RESULT_EXPOSED] = duration_value(forecast->transfer + forecast->wait);
        cells[RESULT_TRANSFER] = duration_value(forecast->transfer);
        cells[RESULT_WAIT] = duration_value(forecast->wait);
        cells[RESULT_FREE] = duration_value(forecast->free);
    }
    cells[RESULT_TOTAL] = duration_value(total);
    cells[RESULT_SPEEDUP] = real_value(forecast->speedup);
    cells[RESULT_LOW] = duration_value(MIN(total, with_peers));
    cells[RESULT_HIGH] = duration_value(MAX(total, with_peers));
    cells[RESULT_NOTE] = string_value(note);
    output_put(output, record);
    free(note);
}

struct members {
    const struct rank **items;
    size_t count, capacity;
};

static void write_steps(struct output *output, const struct profile *profile, struct keys keys)
{
    struct groups *groups = groups_new(keys.count, sizeof(struct members));
    for (size_t i = 0; i < profile->predicted.count; i++) {
        struct members *members =
            groups_get(groups, profile->predicted.items[i]->identity, keys.items);
        APPEND(members, profile->predicted.items[i]);
    }
    groups_sort(groups, NULL);

    double *work = forecast_work(profile);
    struct value *record = record_new(keys, RESULT_COUNT);
    for (size_t i = 0; i < groups_count(groups); i++) {
        const struct members *members = groups_block(groups, i);
        struct forecast *means = forecast_mean(profile, work, members->items, members->count);
        forecast_sort(means, profile->scales);
        memcpy(record, groups_key(groups, members), keys.count * sizeof *record);
        for (size_t j = 0; j < profile->scales->count; j++)
            put_forecast(output, record, record + keys.count, profile, &means[j]);
        free(means);
        free(members->items);
    }
    free(record);
    free(work);
    groups_free(groups);
}

const struct result_view step_view = { add_step_columns, write_steps };

/* How kernels fare on a target: the last columns of the other two views. */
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

static void write_groups(struct output *output, const struct profile *profile, struct keys keys)
{
    const struct scales *scales = profile->scales;
    const struct groups *entries = profile->kernel_sums.entries;
    struct groups *groups = groups_new(keys.count, tally_size(scales));
    for (size_t i = 0; i < groups_count(entries); i++) {
        const struct entry *entry = groups_block(entries, i);
        const struct value *key = groups_key(entries, entry);
        if (entry->tally->count && profile_includes(profile, key, entry->step))
            tally_merge(groups_get(groups, key + ENTRY_KEYS, NULL), entry->tally, scales);
    }
    groups_sort(groups, longer_first);

    struct value *record = record_new(keys, 1 + CHANGE_COUNT), *cells = record + keys.count;
    for (size_t i = 0; i < groups_count(groups); i++) {
        const struct tally *tally = groups_block(groups, i);
        memcpy(record, groups_key(groups, tally), keys.count * sizeof *record);
        cells[0] = integer_value(tally->count);
        for (size_t j = 0; j < source_index(scales); j++) {
            set_change(cells + 1, &scales->items[j],
                       tally_time(tally, scales, source_index(scales)),
                       tally_time(tally, scales, j));
            output_put(output, record);
        }
    }
    free(record);
    groups_free(groups);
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

static void write_detail(struct output *output, const struct profile *profile, struct keys keys)
{
    const struct scales *scales = profile->scales;
    struct value kernel[KERNEL_COLUMN_COUNT];
    struct split split;
    struct value *record = record_new(keys, 2 + CHANGE_COUNT), *cells = record + keys.count;

    spool_rewind(profile->kernel_sums.spool);
    while (!output_is_full(output) && profile_next_kernel(profile, kernel, &split)) {
        for (size_t i = 0; i < keys.count; i++)
            record[i] = kernel[keys.items[i]];
        cells[0] = string_value(class_names[split.traits.class]);
        cells[1] = string_value(precision_names[split.traits.precision]);
        for (size_t i = 0; i < source_index(scales); i++) {
            set_change(cells + 2, &scales->items[i], (double)kernel[KERNEL_DURATION].integer,
                       scaled_duration(&scales->items[i], &split));
            output_put(output, record);
        }
    }
    free(record);
}

const struct result_view detail_view = { add_detail_columns, write_detail };
