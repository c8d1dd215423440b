/* tables.c - the columns of MindSpore's AI CPU, FLOPs and timeline tables, under the headers of
 * every release and of the public field tables. Durations are in milliseconds throughout. */
#include "tables.h"

static const struct column aicpu_columns[] = {
    IDENTITY_COLUMNS,
    [AICPU_SERIAL] = { "serial", TYPE_INTEGER, "the task's number", "serial_number|serial_num" },
    [AICPU_TYPE] = { "type", TYPE_TEXT, "the operator's type", "op_type|kernel_type" },
    [AICPU_TOTAL] = { "total_us", TYPE_DURATION, "the whole task, dispatch included",
                      "total_time@ms|task_time@ms" },
    [AICPU_DISPATCH] = { "dispatch_us", TYPE_DURATION, "spent waiting to run", "dispatch_time@ms" },
    [AICPU_EXECUTION] = { "execution_us", TYPE_DURATION, "spent running; empty up to MindSpore 1.2",
                          "execution_time@ms" },
    [AICPU_START] = { "start_us", TYPE_STAMP, "when it began to run", "run_start@us" },
    [AICPU_END] = { "end_us", TYPE_STAMP, "when it stopped", "run_end@us" },
    [AICPU_NAME] = { "name", TYPE_TEXT, "the node, such as GetNext-op1; else the type",
                     .optional = true },
};

enum { FROM_MSPROF = 1 }; /* MindSpore 2.1 and later */

static double sample_sum(const struct layout *layout, size_t column, size_t less)
{
    double sum = 0;
    for (size_t row = 0; row < layout->sample_rows; row++) {
        const struct text *cells = layout->sample + row * layout->width;
        double plus, minus = 0;
        if (parse_real(text_trim(cells[layout->bindings[column].cell]), &plus) &&
            (less == NOT_FOUND ||
             parse_real(text_trim(cells[layout->bindings[less].cell]), &minus)))
            sum += plus - minus;
    }
    return sum;
}

/* run_start has the same header in both units. If it is in milliseconds, run_end - run_start is
 * about total_time; in microseconds it is some hundreds of times as large. */
static bool adapt_aicpu(struct layout *layout)
{
    layout_need(layout, AICPU_TYPE);
    if (layout_find(layout, "run_start") == NOT_FOUND || !layout_has(layout, AICPU_END) ||
        !layout_has(layout, AICPU_EXECUTION) ||
        sample_sum(layout, AICPU_END, AICPU_START) >=
            2 * sample_sum(layout, AICPU_TOTAL, NOT_FOUND))
        return true;
    layout->quirks |= FROM_MSPROF;
    layout->bindings[AICPU_START].unit = layout->bindings[AICPU_END].unit = MS;
    layout_need(layout, AICPU_START);
    layout_need(layout, AICPU_EXECUTION);
    return true;
}

static bool mend_aicpu(struct value *record, const struct layout *layout)
{
    struct text node = value_text(record[AICPU_TYPE]), type;
    record[AICPU_NAME] = record[AICPU_TYPE];
    if (text_split(&node, '-', &type))
        record[AICPU_TYPE] = text_value(type);

    /* The file's own end is the start plus the total, which counts the wait before the start. */
    int64_t end;
    if ((layout->quirks & FROM_MSPROF) && known(record[AICPU_START]) &&
        known(record[AICPU_EXECUTION]) &&
        !__builtin_add_overflow(record[AICPU_START].integer, record[AICPU_EXECUTION].integer, &end))
        record[AICPU_END] = integer_value(end);
    return true;
}

const struct kind kind_aicpu = {
    .name = "aicpu",
    .help = "MindSpore's tasks on the AI CPU",
    .columns = aicpu_columns,
    .count = COUNT_OF(aicpu_columns),
    .required = "type total_us dispatch_us",
    .time_column = "start_us",
    .name_column = "type",
    .adapt = adapt_aicpu,
    .mend = mend_aicpu,
};

enum { FLOPS_NAME = IDENTITY_COLUMN_COUNT, CUBE_WORK, CUBE_RATE, VECTOR_WORK, VECTOR_RATE };

/* Before 2.0 there is one figure, which counts as the cube's. */
static const struct column flops_columns[] = {
    IDENTITY_COLUMNS,
    [FLOPS_NAME] = { "name", TYPE_TEXT, "the kernel's full name",
                     "op_full_name|full_kernel_name|full_op_name" },
    [CUBE_WORK] = { "cube_mflop", TYPE_REAL, "millions of operations on the cube",
                    "MFLOPs(10^6 cube)|MFLOPs(10^6)|FLOPs" },
    [CUBE_RATE] = { "cube_gflop_per_s", TYPE_REAL, "their rate; rates do not add up or average",
                    "GFLOPS(10^9 cube)|GFLOPS(10^9)" },
    [VECTOR_WORK] = { "vector_mflop", TYPE_REAL, "millions of operations on the vector unit",
                      "MFLOPs(10^6 vector)|MFLOPs(10^6 vec)" },
    [VECTOR_RATE] = { "vector_gflop_per_s", TYPE_REAL, "their rate",
                      "GFLOPS(10^9 vector)|GFLOPS(10^9 vec)" },
};

/* "FLOPs, FLOPS" differ only in case: the work, then the rate. */
static bool adapt_flops(struct layout *layout)
{
    const size_t work = layout_find(layout, "FLOPs");
    if (work != NOT_FOUND && work + 1 < layout->width &&
        text_is_nocase(text_trim(layout->names[work + 1]), "FLOPS")) {
        layout->bindings[CUBE_WORK].cell = work;
        layout->bindings[CUBE_RATE] = layout->bindings[CUBE_WORK];
        layout->bindings[CUBE_RATE].cell = work + 1;
    }
    return true;
}

const struct kind kind_flops = {
    .name = "flops",
    .help = "MindSpore's counts of floating-point operations",
    .columns = flops_columns,
    .count = COUNT_OF(flops_columns),
    .required = "name cube_mflop|vector_mflop",
    .name_column = "name",
    .adapt = adapt_flops,
};

static const struct column execution_columns[] = {
    IDENTITY_COLUMNS,
    [EXECUTION_NAME] = { "name", TYPE_TEXT, .spellings = "op_name|kernel_name" },
    [EXECUTION_STREAM] = { "stream", TYPE_INTEGER, .spellings = "stream_id" },
    [EXECUTION_START] = { "start_us", TYPE_STAMP, .spellings = "start_time(ms)" },
    [EXECUTION_DURATION] = { "duration_us", TYPE_DURATION, .spellings = "duration(ms)" },
};

/* From 2.1 the header says start_time(us), and the numbers are still milliseconds. */
static bool adapt_executions(struct layout *layout)
{
    layout->bindings[EXECUTION_START].unit = MS;
    return true;
}

const struct kind kind_executions = {
    .name = "output_timeline_data",
    .columns = execution_columns,
    .count = COUNT_OF(execution_columns),
    .required = "name start_us duration_us",
    .adapt = adapt_executions,
};
