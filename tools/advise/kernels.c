/* kernels.c - holds a batch of records for each thread. */
#include "kernels.h"

#include "chain.h"

/* A record of the spool has a word with a bit for each known column, the kept columns, and a stake
 * for each rule. */
struct kernels {
    const struct rules *rules;
    struct formulas *formulas;
    struct keys kept;       /* columns of a kernel */
    struct keys on_kernels; /* the indexes of the rules that read kernels */
    struct spool *spool;
    struct {
        struct value *record;
        struct buffer batch;
    } workers[MAX_JOBS];
};

static size_t width_of(const struct kernels *kernels)
{
    return 1 + kernels->kept.count + kernels->on_kernels.count;
}

struct kernels *kernels_new(const struct rules *rules, struct formulas *formulas,
                            struct schema *schema)
{
    struct kernels *kernels = allocate(1, sizeof *kernels);
    *kernels = (struct kernels){ rules, formulas };
    SCHEMA_WANT(schema, COL_RANK, COL_CAPTURE, COL_DEVICE, KERNEL_STEP);
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = &rules->items[i];
        if (rule->subject != ON_KERNELS)
            continue;
        APPEND(&kernels->on_kernels, i);
        schema_want_list(schema, rule->named.items, rule->named.count);
        if (rule->is_chain)
            chain_want(schema);
    }
    for (size_t column = 0; column < KERNEL_COLUMN_COUNT; column++)
        if (schema->wanted[column])
            APPEND(&kernels->kept, column);
    formulas_want(formulas, schema);
    kernels->spool = spool_new(width_of(kernels));
    return kernels;
}

void kernels_free(struct kernels *kernels)
{
    for (size_t i = 0; i < MAX_JOBS; i++) {
        free(kernels->workers[i].record);
        buffer_free(&kernels->workers[i].batch);
    }
    spool_free(kernels->spool);
    free(kernels->kept.items);
    free(kernels->on_kernels.items);
    free(kernels);
}

void kernels_weigh(struct kernels *kernels, unsigned worker, const struct value *kernel)
{
    if (!kernels->workers[worker].record)
        kernels->workers[worker].record = allocate(width_of(kernels), sizeof(struct value));
    struct value *record = kernels->workers[worker].record;
    struct value *kept = record + 1, *stakes = kept + kernels->kept.count;
    const bool computes = kernel_role(kernel[KERNEL_NAME], kernel[KERNEL_TYPE],
                                      kernel[KERNEL_CORE]) == KERNEL_COMPUTES;
    const bool on_gpu = is_gpu_kernel(kernel);

    bool has_stake = false;
    for (size_t i = 0; i < kernels->on_kernels.count; i++) {
        const size_t rule = kernels->on_kernels.items[i];
        stakes[i] = computes && (!on_gpu || kernels->rules->items[rule].for_gpu)
                        ? formulas_stake(kernels->formulas, worker, rule, kernel)
                        : UNKNOWN;
        if (stakes[i].tag == TAG_INTEGER)
            stakes[i].integer = MIN(stakes[i].integer, kernel[KERNEL_DURATION].integer);
        has_stake |= known(stakes[i]);
    }
    for (size_t i = 0; i < kernels->kept.count; i++) {
        const size_t column = kernels->kept.items[i];
        /* Any kernel can break a chain, so its place is kept. Only one with a stake is named. */
        const bool is_place = column <= KERNEL_STREAM || column == KERNEL_START;
        kept[i] = has_stake || is_place ? kernel[column] : UNKNOWN;
    }
    *record = integer_value(computes ? (int64_t)known_columns(ON_KERNELS, kernel) : 0);
    spool_pack(kernels->spool, &kernels->workers[worker].batch, record);
}

void kernels_settle(struct kernels *kernels, unsigned worker)
{
    spool_put_batch(kernels->spool, &kernels->workers[worker].batch);
}

void kernels_visit(struct kernels *kernels,
                   void (*visit)(void *context, const struct weighed_kernel *kernel), void *context)
{
    struct value values[KERNEL_COLUMN_COUNT] = { 0 };
    struct weighed_kernel kernel = { .values = values,
                                     .stakes = allocate(kernels->rules->count, sizeof *values) };
    spool_rewind(kernels->spool);
    for (const struct record *record; (record = spool_next(kernels->spool)); kernel.serial++) {
        const struct value *kept = record->values + 1, *stakes = kept + kernels->kept.count;
        kernel.known_columns = (uint64_t)record->values->integer;
        for (size_t i = 0; i < kernels->kept.count; i++)
            values[kernels->kept.items[i]] = kept[i];
        for (size_t i = 0; i < kernels->on_kernels.count; i++)
            kernel.stakes[kernels->on_kernels.items[i]] = stakes[i];
        visit(context, &kernel);
    }
    free(kernel.stakes);
}
