/* kinds_memory.c - the columns of the memory records, and the quirks of their three writers:
 * PyTorch, MindSpore and msprof. */
#include "kinds.h"

#define ORIGIN_COLUMN                                                                         \
    {                                                                                         \
        "origin_us", TYPE_STAMP, "the card's time zero; 0 if the times already count from it" \
    }

static const struct column memory_columns[MEMORY_COLUMN_COUNT] = {
    IDENTITY_COLUMNS,
    [MEMORY_COMPONENT] = { "component", TYPE_TEXT,
                           "an allocator, a sum such as PTA+GE, or APP for the whole process",
                           "Component" },
    [MEMORY_STREAM] = { "stream", TYPE_INTEGER, "the stream whose event this is", "Stream Ptr" },
    [MEMORY_TIME] = { "time_us", TYPE_STAMP, "when the totals took these values", "Timestamp(us)" },
    [MEMORY_ALLOCATED] = { "allocated_bytes", TYPE_BYTES, "held by tensors",
                           "Total Allocated(MB)" },
    [MEMORY_RESERVED] = { "reserved_bytes", TYPE_BYTES, "taken from the card, used or not",
                          "Total Reserved(MB)" },
    [MEMORY_ACTIVE] = { "active_bytes", TYPE_BYTES, "allocated, or still in use by a stream",
                        "Total Active(MB)" },
    [MEMORY_ORIGIN] = ORIGIN_COLUMN,
};

static const struct column tensor_columns[TENSOR_COLUMN_COUNT] = {
    IDENTITY_COLUMNS,
    [TENSOR_NAME] = { "name", TYPE_TEXT, "the operator that asked for the memory", "Name" },
    [TENSOR_BYTES] = { "bytes", TYPE_BYTES, "the block's size", "Size(KB)" },
    [TENSOR_STREAM] = { "stream", TYPE_INTEGER, "the stream it was allocated on", "Stream Ptr" },
    [TENSOR_ALLOC] = { "alloc_us", TYPE_STAMP, "when it was allocated; empty if before collection",
                       "Allocation Time(us)" },
    [TENSOR_RELEASE] = { "release_us", TYPE_STAMP, "when it was released; empty if never",
                         "Release Time(us)" },
    [TENSOR_ACTIVE_RELEASE] = { "active_release_us", TYPE_STAMP, "when it went back to the pool",
                                "Active Release Time(us)" },
    [TENSOR_DURATION] = { "duration_us", TYPE_DURATION, "from allocation to release",
                          "Duration(us)" },
    [TENSOR_ACTIVE_DURATION] = { "active_duration_us", TYPE_DURATION,
                                 "from allocation to the active release", "Active Duration(us)" },
    [TENSOR_ALLOC_ALLOCATED] = { "alloc_allocated_bytes", TYPE_BYTES,
                                 "its allocator's allocated total after the allocation",
                                 "Allocation Total Allocated(MB)" },
    [TENSOR_ALLOC_RESERVED] = { "alloc_reserved_bytes", TYPE_BYTES, "the reserved total then",
                                "Allocation Total Reserved(MB)" },
    [TENSOR_ALLOC_ACTIVE] = { "alloc_active_bytes", TYPE_BYTES, "the active total then",
                              "Allocation Total Active(MB)" },
    [TENSOR_RELEASE_ALLOCATED] = { "release_allocated_bytes", TYPE_BYTES,
                                   "its allocator's allocated total after the release",
                                   "Release Total Allocated(MB)" },
    [TENSOR_RELEASE_RESERVED] = { "release_reserved_bytes", TYPE_BYTES, "the reserved total then",
                                  "Release Total Reserved(MB)" },
    [TENSOR_RELEASE_ACTIVE] = { "release_active_bytes", TYPE_BYTES, "the active total then",
                                "Release Total Active(MB)" },
    [TENSOR_ORIGIN] = ORIGIN_COLUMN,
};

static const struct column module_columns[MODULE_COLUMN_COUNT] = {
    IDENTITY_COLUMNS,
    [MODULE_COMPONENT] = { "component", TYPE_TEXT, "a part of CANN, such as HCCL; or APP",
                           "Component" },
    [MODULE_TIME] = { "time_us", TYPE_STAMP, "when it was sampled", "Timestamp(us)" },
    [MODULE_RESERVED] = { "reserved_bytes", TYPE_BYTES, "what it had taken from the card",
                          "Total Reserved(MB)" },
    [MODULE_ORIGIN] = ORIGIN_COLUMN,
};

static const struct column static_columns[STATIC_COLUMN_COUNT] = {
    IDENTITY_COLUMNS,
    [STATIC_GRAPH] = { "graph", TYPE_INTEGER, "the graph's id", "Graph ID" },
    [STATIC_MODEL] = { "model", TYPE_TEXT, "0, or the root of a static subgraph", "Model Name" },
    [STATIC_NAME] = { "name", TYPE_TEXT, "the operator; TOTAL is the graph's own figure",
                      "Op Name" },
    [STATIC_NODE_START] = { "node_start", TYPE_INTEGER, "the node at which it is allocated",
                            "Node Index Start" },
    [STATIC_NODE_END] = { "node_end", TYPE_INTEGER,
                          "the node at which it is released; empty if it lasts to the end",
                          "Node Index End" },
    [STATIC_BYTES] = { "bytes", TYPE_BYTES, "the block's size", "Size(KB)" },
};

enum {
    POOL_EVENTS = 1 << 0,   /* MindSpore's cpu_ms_memory_record, which names no component */
    ZERO_IS_NEVER = 1 << 1, /* msprof gives a block that is never freed a duration of 0 */
};

static size_t sample_rows_with(const struct layout *layout, size_t column, const char *prefix)
{
    const size_t cell = layout->bindings[column].cell;
    size_t count = 0;
    for (size_t row = 0; cell != NOT_FOUND && row < layout->sample_rows; row++)
        count += text_starts(text_trim(layout->sample[row * layout->width + cell]), prefix);
    return count;
}

/* Only MindSpore writes active totals without streams. Its "MB" are 1000 KB of 1024 bytes. */
static bool is_mindspore_record(const struct layout *layout)
{
    return layout_has(layout, MEMORY_ACTIVE) && !layout_has(layout, MEMORY_STREAM) &&
           layout_find(layout, "Device Type") != NOT_FOUND &&
           !sample_rows_with(layout, MEMORY_COMPONENT, "PTA");
}

static bool adapt_memory(struct layout *layout)
{
    if (!layout_has(layout, MEMORY_COMPONENT) && layout_find(layout, "Timestamp(ns)") != NOT_FOUND)
        layout->quirks |= POOL_EVENTS;
    layout->bindings[MEMORY_COMPONENT].derived = layout->quirks & POOL_EVENTS;
    if (is_mindspore_record(layout))
        for (size_t column = MEMORY_ALLOCATED; column <= MEMORY_ACTIVE; column++)
            if (layout->bindings[column].unit == MIB)
                layout->bindings[column].unit = INT64_C(1000) * KIB;
    /* Where the device should be, MindSpore writes the rank, but for the rows of GE. Rank 0 is
     * taken to be on device 0. */
    if (is_mindspore_record(layout) && sample_rows_with(layout, MEMORY_COMPONENT, "MindSpore") &&
        sample_rows_with(layout, COL_DEVICE, "NPU:0") < layout->sample_rows)
        layout->bindings[COL_DEVICE].cell = NOT_FOUND;
    find_rounded_stamps(layout);
    return true;
}

static bool mend_memory(struct value *record, const struct layout *layout)
{
    if (layout->quirks & POOL_EVENTS)
        record[MEMORY_COMPONENT] = string_value("MindSpore");
    return true;
}

static bool adapt_tensors(struct layout *layout)
{
    layout_need(layout, TENSOR_NAME);
    layout_need(layout, TENSOR_DURATION);
    layout_need(layout, TENSOR_RELEASE_RESERVED);
    if (!layout_has(layout, TENSOR_RELEASE)) {
        layout_need(layout, TENSOR_ALLOC);
        layout->bindings[TENSOR_RELEASE].derived = true;
        if (layout->bindings[TENSOR_ALLOC_ALLOCATED].unit == KIB ||
            layout_find(layout, "Device_id") != NOT_FOUND)
            layout->quirks |= ZERO_IS_NEVER;
    }
    find_rounded_stamps(layout);
    return true;
}

static bool mend_tensors(struct value *record, const struct layout *layout)
{
    clear_none_values(&kind_tensors, record);
    if (layout_has(layout, TENSOR_RELEASE))
        return true;
    if ((layout->quirks & ZERO_IS_NEVER) && value_is(record[TENSOR_DURATION], 0))
        record[TENSOR_DURATION] = UNKNOWN;

    int64_t release;
    if (!known(record[TENSOR_DURATION]))
        record[TENSOR_RELEASE_ALLOCATED] = record[TENSOR_RELEASE_RESERVED] = UNKNOWN;
    else if (known(record[TENSOR_ALLOC]) &&
             !__builtin_add_overflow(record[TENSOR_ALLOC].integer, record[TENSOR_DURATION].integer,
                                     &release))
        record[TENSOR_RELEASE] = integer_value(release);
    return true;
}

static bool adapt_modules(struct layout *layout)
{
    layout->bindings[MODULE_RESERVED].damage = layout->vendor ? DAMAGE_WRAPPED : DAMAGE_NONE;
    return true;
}

static bool mend_none_values(struct value *record, const struct layout *layout)
{
    clear_none_values(layout->kind, record);
    return true;
}

const struct kind kind_memory = {
    .name = "memory",
    .help = "each allocator's totals, at every change",
    .columns = memory_columns,
    .count = MEMORY_COLUMN_COUNT,
    .required = "time_us allocated_bytes",
    .time_column = "time_us",
    .name_column = "component",
    .adapt = adapt_memory,
    .mend = mend_memory,
};

const struct kind kind_tensors = {
    .name = "tensors",
    .help = "each block of memory, from allocation to release",
    .columns = tensor_columns,
    .count = TENSOR_COLUMN_COUNT,
    .required = "bytes alloc_us|release_us",
    .time_column = "alloc_us",
    .name_column = "name",
    .labels = "name alloc_us release_us",
    .adapt = adapt_tensors,
    .mend = mend_tensors,
};

const struct kind kind_modules = {
    .name = "modules",
    .help = "memory reserved by each part of CANN, sampled",
    .columns = module_columns,
    .count = MODULE_COLUMN_COUNT,
    .required = "component time_us reserved_bytes",
    .time_column = "time_us",
    .name_column = "component",
    .adapt = adapt_modules,
    .mend = mend_none_values,
};

const struct kind kind_static = {
    .name = "static",
    .help = "the planned memory of static graphs",
    .columns = static_columns,
    .count = STATIC_COLUMN_COUNT,
    .required = "node_start node_end bytes",
    .name_column = "name",
    .mend = mend_none_values,
};

void earliest_note(struct earliest *earliest, struct value time)
{
    if (value_is(time, 0))
        earliest->saw_zero = true;
    else if (known(time) && (!known(earliest->nonzero) || time.integer < earliest->nonzero.integer))
        earliest->nonzero = time;
}

struct value earliest_time(const struct earliest *earliest)
{
    const struct value time = earliest->nonzero;
    const bool zero_leads = !known(time) || (time.integer > 0 && !is_unix_time(time.integer));
    return earliest->saw_zero && zero_leads ? integer_value(0) : time;
}
