/* single_kernel.c - the kernel that `msprof op` profiled, with the counters of its blocks. */
#include "../sources.h"

enum { COUNTER_COUNT = KERNEL_AIV_CYCLES + 1 - KERNEL_AIC };

struct counters {
    struct stats blocks[COUNTER_COUNT];
};

static void bind_time(struct layout *layout, size_t column, const char *header)
{
    if (layout_find(layout, header) != NOT_FOUND)
        layout->bindings[column] = (struct binding){ layout_find(layout, header), US };
}

static bool adapt_blocks(struct layout *layout)
{
    bind_time(layout, KERNEL_AIC, "aic_time(us)");
    bind_time(layout, KERNEL_AIC_MAC, "aic_cube_time(us)");
    return true;
}

static void add_block(void *context, const struct record *record)
{
    struct counters *counters = context;
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (known(record->values[KERNEL_AIC + i]))
            stats_add(&counters->blocks[i], record->values[KERNEL_AIC + i].integer);
}

/* As in op_summary, cycles are the sum over the blocks, and times their mean. */
static bool add_counters(const void *context, struct value *kernel)
{
    const struct counters *counters = context;
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        const bool is_time = kind_kernels.columns[KERNEL_AIC + i].type == TYPE_DURATION;
        if (counters->blocks[i].seen)
            kernel[KERNEL_AIC + i] = (is_time ? stats_mean : stats_total)(&counters->blocks[i]);
    }
    return true;
}

void read_single_kernel(struct job *job)
{
    const struct kind blocks = { .name = "PipeUtilization",
                                 .columns = kind_kernels.columns,
                                 .count = kind_kernels.count,
                                 .required = "aic_cycles|aiv_cycles|aiv_us",
                                 .labels = "",
                                 .adapt = adapt_blocks };
    struct counters counters = { 0 };
    struct schema schema;
    bool wanted = false;
    schema_init(&schema, &blocks);
    for (size_t column = KERNEL_AIC; column <= KERNEL_AIV_CYCLES; column++)
        wanted |= schema.wanted[column] = job_wants(job, column);
    if (wanted)
        table_scan(job->capture->files[ROLE_OP_PIPES], job->capture->identity,
                   &(struct consumer){ &schema, &counters, .take = add_block });
    schema_free(&schema);
    job_read_tables(job, add_counters, &counters);
}
