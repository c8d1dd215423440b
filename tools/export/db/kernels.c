/* kernels.c - a database's timeline as kernel records, the same as its text files would give. */
#include "../launch/join.h"
#include "../sources.h"
#include "device.h"

#include <math.h>

/* The kind's own column for the counter, or NOT_FOUND. A unified core's counters have no prefix. */
static size_t standard_column(const struct schema *schema, const struct counter *counter)
{
    struct text name = counter->name;
    const char *core = text_starts(name, "aiv_") ? "aiv" : "aic";
    if (text_starts(name, "aic_") || text_starts(name, "aiv_"))
        name = text_after(name, strlen("aic_"));
    char *own = NULL;
    if (text_is(name, "total_time") || text_is(name, "total_cycles")) {
        own = format("%s_%s", core, counter_is_time(counter) ? "us" : "cycles");
    } else if (text_ends(name, "_time")) {
        name.length -= strlen(text_ends(name, "_exe_time") ? "_exe_time" : "_time");
        own = format("%s_%.*s_us", text_is(name, "vec") ? "aiv" : core, TEXT_ARGS(name));
    }
    const size_t column = own ? schema_find(schema, text_of(own)) : NOT_FOUND;
    free(own);
    return column >= KERNEL_AIC && column <= KERNEL_AIV_CYCLES ? column : NOT_FOUND;
}

/* The name that the counter's column gets when it is read from kernel_details.csv. */
static const char *extra_column_name(const struct counter *counter, struct arena *arena)
{
    char *header =
        format("%.*s%s", TEXT_ARGS(counter->name), counter_is_time(counter) ? "(us)" : "");
    const char *name = tidy_name(arena, text_of(header));
    free(header);
    return name;
}

void offer_database_counters(const struct capture *capture, struct schema *schema)
{
    struct database *database = database_open(capture->files[ROLE_DATABASE]);
    if (!database)
        return;
    struct names *strings = names_load(database, "STRING_IDS");
    struct counters *counters = counters_list(database, strings);
    for (size_t i = 0; i < counters->count; i++) {
        const char *name = extra_column_name(&counters->items[i], &schema->names);
        if (*name && standard_column(schema, &counters->items[i]) == NOT_FOUND &&
            schema_find(schema, text_of(name)) == NOT_FOUND)
            schema_add(schema, (struct column){ name, TYPE_REAL, "a counter in the database",
                                                .optional = true });
    }
    names_free(strings);
    counters_free(counters);
    database_close(database);
}

static bool wants_counters(const struct job *job)
{
    for (size_t column = KERNEL_AIC; column < job->schema->count; column++)
        if (job_wants(job, column) &&
            (column <= KERNEL_AIV_CYCLES || column >= KERNEL_COLUMN_COUNT))
            return true;
    return false;
}

/* The column that the job wants the counter in, or NOT_FOUND. */
static size_t wanted_column(const struct job *job, const struct counter *counter)
{
    size_t column = standard_column(job->schema, counter);
    if (column == NOT_FOUND) {
        struct arena scratch = { 0 };
        column = schema_find(job->schema, text_of(extra_column_name(counter, &scratch)));
        column = column < KERNEL_COLUMN_COUNT ? NOT_FOUND : column;
        arena_free(&scratch);
    }
    return column != NOT_FOUND && job_wants(job, column) ? column : NOT_FOUND;
}

/* The kind's own counters are nanoseconds and cycles. */
static enum precision precision_of(const void *job, const struct counter *counter)
{
    const size_t column = wanted_column(job, counter);
    return column == NOT_FOUND            ? PRECISION_NONE
           : column < KERNEL_COLUMN_COUNT ? PRECISION_WHOLE
                                          : PRECISION_EXACT;
}

struct counter_column {
    const struct counter *counter;
    size_t column;
};

struct counter_columns {
    struct counter_column *items;
    size_t count, capacity;
};

static struct counter_columns map_counters(const struct job *job, const struct counters *counters)
{
    struct counter_columns map = { 0 };
    for (size_t i = 0; counters && i < counters->count; i++) {
        const struct counter *counter = &counters->items[i];
        if (counter->precision != PRECISION_NONE)
            APPEND(&map, (struct counter_column){ counter, wanted_column(job, counter) });
    }
    return map;
}

static void fill_counters(struct value *record, const struct counter_columns *map, size_t position)
{
    for (size_t i = 0; i < map->count; i++) {
        const struct counter_column *entry = &map->items[i];
        const struct value value = counter_value(entry->counter, position);
        if (known(value) && entry->column >= KERNEL_COLUMN_COUNT)
            record[entry->column] = real_value(value.real / entry->counter->unit);
        else if (known(value) && fabs(value.real) < 9e18)
            record[entry->column] = integer_value((int64_t)value.real);
    }
}

static void fill_task(struct value *record, const struct task *task)
{
    const struct value *traits = task->operation->traits;
    record[COL_DEVICE] = id_value(task->queue.device);
    record[KERNEL_STEP] = task->window ? integer_value(task->window->step) : UNKNOWN;
    record[KERNEL_STREAM] = id_value(task->queue.stream);
    record[KERNEL_TASK] = id_value(task->number);
    record[KERNEL_NAME] = traits[TRAIT_NAME];
    record[KERNEL_TYPE] = traits[TRAIT_TYPE];
    record[KERNEL_CORE] = traits[TRAIT_CORE];
    record[KERNEL_START] = integer_value(task->start);
    record[KERNEL_DURATION] = integer_value(task->end - task->start);
    record[KERNEL_BLOCK_DIM] = traits[TRAIT_BLOCK_DIM];
    record[KERNEL_HF32] = traits[TRAIT_HF32];
    record[KERNEL_INPUT_SHAPES] = task->operation->input_shapes;
    record[KERNEL_INPUT_DTYPES] = traits[TRAIT_INPUT_DTYPES];
    record[KERNEL_INPUT_FORMATS] = traits[TRAIT_INPUT_FORMATS];
    record[KERNEL_OUTPUT_SHAPES] = task->operation->output_shapes;
    record[KERNEL_OUTPUT_DTYPES] = traits[TRAIT_OUTPUT_DTYPES];
    record[KERNEL_OUTPUT_FORMATS] = traits[TRAIT_OUTPUT_FORMATS];
    record[KERNEL_MIX_BLOCK_DIM] = traits[TRAIT_MIX_BLOCK_DIM];
    record[KERNEL_STATE] = traits[TRAIT_STATE];
    record[KERNEL_MODEL] = id_value(task->queue.model);
    record[KERNEL_CONTEXT] = id_value(task->queue.context);
}

/* `launches` may be NULL. */
static void emit_kernels(struct job *job, const struct device_tables *tables,
                         const struct activity *launches)
{
    const struct timeline *timeline = &tables->timeline;
    struct counter_columns map = map_counters(job, tables->counters);
    for (size_t i = 0; i < timeline->tasks.count; i++) {
        const struct task task = timeline_task(timeline, i);
        struct value *record = job_record(job);
        fill_task(record, &task);
        record[KERNEL_WAIT] = integer_value(timeline_wait(timeline, i));
        fill_counters(record, &map, i);
        if (launches)
            join_kernel(launches, record);
        job_emit(job);
    }
    free(map.items);
}

void read_database_kernels(struct job *job)
{
    const enum detail detail = job_wants(job, KERNEL_STEP) ? DETAIL_STEPS : DETAIL_TASKS;
    const struct device_request request = { detail, wants_counters(job), { precision_of, job } };
    struct activity launches; /* first, as it needs more memory to load than to keep */
    const bool joins = join_load(&launches, job);
    struct device_tables *tables = device_tables_fetch(job->file, request);
    if (tables)
        emit_kernels(job, tables, joins ? &launches : NULL);
    activity_free(&launches);
    device_tables_give_back(tables);
}
