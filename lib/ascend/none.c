/* none.c - numbers in a profile that are no measurements: the writers' ways to say "none", and
 * timestamps that the profiler has lost or a spreadsheet has ruined. */
#include "kinds.h"
#include "task.h"

#define NO_NUMBER INT64_C(4294967295)

static const struct none_value {
    const struct kind *kind;
    size_t column;
    int64_t value;
} none_values[] = {
    /* msprof, for a task outside any graph or fused task. Its Python exporter writes -1. */
    { &kind_kernels, KERNEL_MODEL, NO_NUMBER },
    { &kind_kernels, KERNEL_MODEL, -1 },
    { &kind_kernels, KERNEL_CONTEXT, NO_NUMBER },
    { &kind_kernels, KERNEL_CONTEXT, -1 },
    /* msMonitor, for what it cannot see. */
    { &kind_kernels, KERNEL_TASK, NO_NUMBER },
    { &kind_kernels, KERNEL_BLOCK_DIM, NO_NUMBER },
    { &kind_kernels, KERNEL_MIX_BLOCK_DIM, NO_NUMBER },
    /* msprof, for a module whose counter has wrapped. */
    { &kind_modules, MODULE_RESERVED, -1 },
    /* msprof, for a tensor that lives until its graph ends. */
    { &kind_static, STATIC_NODE_END, STATIC_END_MARKER },
};

/* torch_npu takes the graph engine's blocks from msprof, which gives one that was never freed a
 * duration of 0, and makes a release of that. A real release leaves something reserved. */
static void clear_false_release(struct value *tensor)
{
    static const size_t release[] = { TENSOR_RELEASE,           TENSOR_ACTIVE_RELEASE,
                                      TENSOR_DURATION,          TENSOR_ACTIVE_DURATION,
                                      TENSOR_RELEASE_ALLOCATED, TENSOR_RELEASE_RESERVED,
                                      TENSOR_RELEASE_ACTIVE };
    if (value_is(tensor[TENSOR_DURATION], 0) && value_is(tensor[TENSOR_RELEASE_RESERVED], 0) &&
        text_starts(value_text(tensor[TENSOR_NAME]), "cann::"))
        for (size_t i = 0; i < COUNT_OF(release); i++)
            tensor[release[i]] = UNKNOWN;
}

void clear_none_values(const struct kind *kind, struct value *record)
{
#pragma GCC unroll 16
    for (const struct none_value *row = none_values; row < none_values + COUNT_OF(none_values);
         row++)
        if (row->kind == kind && record[row->column].integer == row->value)
            record[row->column] = UNKNOWN;
    if (kind == &kind_tensors)
        clear_false_release(record);
}

/* The profiler sometimes loses a call's start, and the call then seems to last for days or years.
 */
void warn_if_call_is_impossible(int64_t duration)
{
    const int64_t hour = INT64_C(3600) * SECOND;
    if (duration > 3 * hour)
        diag_warn("a call of %lld hours has a bad timestamp, and distorts the totals and shares; "
                  "prof-api --sort -max_us shows it, and --where can leave it out",
                  (long long)(duration / hour));
}

static struct text sample_cell(const struct layout *layout, size_t row, size_t column)
{
    return layout_has(layout, column)
               ? text_trim(layout->sample[row * layout->width + layout->bindings[column].cell])
               : text_of("");
}

/* Whether the sample has `least` times in the column, and all are Unix times on a grid. */
static bool is_on_grid(const struct layout *layout, size_t column, int64_t grid, size_t least)
{
    size_t count = 0;
    for (size_t row = 0; row < layout->sample_rows; row++) {
        int64_t ns;
        if (!parse_scaled(sample_cell(layout, row, column), layout->bindings[column].unit, &ns))
            continue;
        if (!is_unix_time(ns) || ns % grid)
            return false;
        count++;
    }
    return count >= least;
}

/* A stream runs one kernel at a time. A collective and its carrier may share a start. */
static bool kernels_of_a_stream_start_together(const struct layout *layout)
{
    static const size_t shared[] = { KERNEL_START, KERNEL_STREAM, COL_RANK, COL_DEVICE };
    for (size_t row = 1; row < layout->sample_rows; row++) {
        const struct value core = text_value(sample_cell(layout, row, KERNEL_CORE));
        bool together = !means_unknown(sample_cell(layout, row, KERNEL_STREAM), true) &&
                        core_role(core) == KERNEL_COMPUTES;
        for (size_t i = 0; i < COUNT_OF(shared); i++)
            together &= text_equal(sample_cell(layout, row, shared[i]),
                                   sample_cell(layout, row - 1, shared[i]));
        if (together)
            return true;
    }
    return false;
}

/* Of the 16 whole digits of a Unix time in microseconds, a spreadsheet keeps 15 at best. Where it
 * shows 1.73641E+15, it may save only those 6. */
void find_rounded_stamps(struct layout *layout)
{
    const int64_t fifteen_digits = INT64_C(10) * US, seven_digits = INT64_C(1000) * SECOND;
    const struct kind *kind = layout->kind;
    for (size_t column = 0; column < kind->count; column++) {
        if (kind->columns[column].type != TYPE_STAMP || !layout_has(layout, column))
            continue;
        if ((layout->vendor && is_on_grid(layout, column, seven_digits, 8)) ||
            (kind == &kind_kernels && is_on_grid(layout, column, fifteen_digits, 4) &&
             kernels_of_a_stream_start_together(layout)))
            layout->bindings[column].damage = DAMAGE_ROUNDED;
    }
}
