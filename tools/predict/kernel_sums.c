/* kernel_sums.c - reading the kernels, on all threads. Each keeps a tally for every identity and
 * key, and resets it when a later step begins, so memory does not grow with kernels or steps. */
#include "kernel_sums.h"

struct worker {
    _Alignas(CACHE_LINE) struct groups *entries;
    struct entry *latest;
    const struct value *latest_identity;
    struct value latest_step;
    struct groups *boosts;
    struct value *key;
    struct buffer batch;
};

struct summing {
    const struct kernel_sums_plan *plan;
    struct spool *spool;
    struct worker workers[MAX_JOBS];
};

/* The tally follows its entry in the same block. */
static const size_t tally_offset =
    (sizeof(struct entry) + _Alignof(int128) - 1) & -_Alignof(int128);

static struct groups *entries_new(const struct kernel_sums_plan *plan)
{
    return groups_new(ENTRY_KEYS + plan->keys.count, tally_offset + tally_size(plan->scales));
}

/* The key's entry. It is reset to tally `step`, unless it already has that or a better step. */
static struct entry *entry_for(struct groups *entries, const struct value *key, struct value step,
                               const struct kernel_sums_plan *plan)
{
    struct entry *entry = groups_get(entries, key, NULL);
    entry->tally = (struct tally *)((char *)entry + tally_offset);
    if (step_is_better(step, entry->step, plan->step)) {
        entry->step = step;
        memset(entry->tally, 0, tally_size(plan->scales));
    }
    return entry;
}

/* Kernels come in long runs of one identity and step, which need no hashing. */
static bool continues_run(const struct worker *worker, const struct value *kernel)
{
    const struct value *identity = worker->latest_identity;
    return identity && same_number(kernel[KERNEL_STEP], worker->latest_step) &&
           same_number(kernel[COL_RANK], identity[COL_RANK]) &&
           same_number(kernel[COL_DEVICE], identity[COL_DEVICE]) &&
           text_equal(value_text(kernel[COL_CAPTURE]), value_text(identity[COL_CAPTURE])) &&
           text_equal(value_text(kernel[COL_DIR]), value_text(identity[COL_DIR]));
}

static struct entry *entry_of_kernel(struct worker *worker, const struct value *kernel,
                                     const struct kernel_sums_plan *plan)
{
    if (!plan->keys.count && continues_run(worker, kernel))
        return worker->latest;

    const struct value step = kernel[KERNEL_STEP];
    memcpy(worker->key, kernel, IDENTITY_COLUMN_COUNT * sizeof *kernel);
    worker->key[ENTRY_HAS_STEP] = integer_value(known(step));
    for (size_t i = 0; i < plan->keys.count; i++)
        worker->key[ENTRY_KEYS + i] = kernel[plan->keys.items[i]];
    worker->latest = entry_for(worker->entries, worker->key, step, plan);
    worker->latest_identity = groups_key(worker->entries, worker->latest);
    worker->latest_step = step;
    span_add(&worker->latest->seen, step);
    return worker->latest;
}

static bool has_valid_duration(const struct record *record)
{
    const int64_t ns = record->values[KERNEL_DURATION].integer;
    if (ns < LONGEST_KERNEL_NS)
        return true;
    record_reject(record, "duration_us: expected from 0 to 19 hours, found %g", (double)ns / US);
    return false;
}

static void count_kernel(void *context, unsigned index, const struct record *record)
{
    struct summing *summing = context;
    const struct kernel_sums_plan *plan = summing->plan;
    struct worker *worker = &summing->workers[index];
    const struct value *kernel = record->values;
    if (!has_valid_duration(record))
        return;

    struct entry *entry = entry_of_kernel(worker, kernel, plan);
    clock_note(&entry->clock, clock_of(kernel));
    if (!same_number(kernel[KERNEL_STEP], entry->step))
        return;

    entry->tally->tasks++;
    entry->tally->coreless += !known(kernel[KERNEL_CORE]);
    const struct traits traits = traits_of(kernel, plan->scales->model, worker->boosts);
    if (traits.class == CLASS_NONE)
        return;
    if (!known(kernel[KERNEL_DURATION])) {
        entry->tally->untimed++;
        return;
    }
    const struct split split = split_of(kernel, traits, plan->scales->model);
    tally_add(entry->tally, &split, kernel[KERNEL_DURATION].integer, plan->scales);
    entry->tally->untyped += !known(kernel[KERNEL_INPUT_DTYPES]);
    if (summing->spool)
        spool_pack(summing->spool, &worker->batch, kernel);
}

static void spool_batch(void *context, unsigned index)
{
    struct summing *summing = context;
    spool_put_batch(summing->spool, &summing->workers[index].batch);
}

static void merge_entries(struct groups *into, const struct groups *from,
                          const struct kernel_sums_plan *plan)
{
    for (size_t i = 0; i < groups_count(from); i++) {
        const struct entry *part = groups_block(from, i);
        struct entry *entry = entry_for(into, groups_key(from, part), part->step, plan);
        span_merge(&entry->seen, part->seen);
        clock_note(&entry->clock, part->clock);
        if (same_number(part->step, entry->step))
            tally_merge(entry->tally, part->tally, plan->scales);
    }
}

static void want_columns(struct schema *schema, enum model model)
{
    SCHEMA_WANT(schema, COL_RANK, COL_CAPTURE, COL_DEVICE, KERNEL_STEP, KERNEL_NAME, KERNEL_TYPE,
                KERNEL_CORE, KERNEL_DURATION, KERNEL_INPUT_DTYPES);
    SCHEMA_WANT(schema, KERNEL_AIC_MAC, KERNEL_AIC_MTE1, KERNEL_AIC_MTE2, KERNEL_AIC_MTE3,
                KERNEL_AIV, KERNEL_AIV_VEC, KERNEL_AIV_MTE2, KERNEL_AIV_MTE3);
    SCHEMA_WANT(schema, KERNEL_AIC, KERNEL_AIC_CYCLES, KERNEL_BLOCK_DIM);
    if (model != MODEL_CLASSIC)
        SCHEMA_WANT(schema, KERNEL_HF32);
}

struct kernel_sums kernel_sums_read(const struct kernel_sums_plan *plan, struct record_source from)
{
    struct summing summing = { .plan = plan,
                               .spool = plan->spools ? spool_new(KERNEL_COLUMN_COUNT) : NULL };
    for (unsigned i = 0; i < plan->jobs; i++) {
        summing.workers[i].entries = entries_new(plan);
        summing.workers[i].boosts = boosts_new();
        summing.workers[i].key = allocate(ENTRY_KEYS + plan->keys.count, sizeof(struct value));
    }
    want_columns(plan->schema, plan->scales->model);
    const struct consumer consumer = { .schema = plan->schema,
                                       .context = &summing,
                                       .work = count_kernel,
                                       .settle = plan->spools ? spool_batch : NULL };
    read_records(from, &consumer);

    const struct kernel_sums kernel_sums = { summing.workers[0].entries, summing.spool };
    for (unsigned i = 0; i < plan->jobs; i++) {
        struct worker *worker = &summing.workers[i];
        if (worker->entries != kernel_sums.entries) {
            merge_entries(kernel_sums.entries, worker->entries, plan);
            groups_free(worker->entries);
        }
        groups_free(worker->boosts);
        free(worker->key);
        buffer_free(&worker->batch);
    }
    groups_sort(kernel_sums.entries, NULL);
    return kernel_sums;
}

void kernel_sums_free(struct kernel_sums *kernel_sums)
{
    groups_free(kernel_sums->entries);
    spool_free(kernel_sums->spool);
}
