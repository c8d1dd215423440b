/* counters.c - one pass over TASK_PMU_INFO, by far a database's longest table. */
#include "counters.h"

#include <math.h>

/* A metric group has about 30. */
enum { MAX_COUNTERS = 256 };

#define NO_TASK INT64_MIN

static uint32_t position_at(const struct positions *positions, size_t index)
{
    return index < positions->count ? positions->items[index] : 0;
}

static void set_position(struct positions *positions, size_t index, size_t position)
{
    while (positions->count <= index)
        APPEND(positions, 0);
    positions->items[index] = (uint32_t)position;
}

/* False, and the value is dropped, if the position has one. */
static inline bool store(struct counter *counter, size_t position, double value)
{
    if (position >= counter->values.capacity)
        counter->values.items =
            reserve(counter->values.items, &counter->values.capacity, position + 1, sizeof value);
    double *values = counter->values.items;
    if (position < counter->values.count && !isnan(values[position]))
        return false;
    while (counter->values.count <= position)
        values[counter->values.count++] = NAN;
    values[position] = value;
    return true;
}

struct counter_loader {
    struct counters *counters;
    bool names_only, over_limit;
    struct idmap names;
    struct {
        int64_t *items; /* by position; NO_TASK for all but the first run */
        size_t count, capacity;
    } task_ids;
    size_t counter, position; /* of the row before */
};

/* The table is ordered by task or by counter, so a row's task is usually the same as the last or
 * the next one. Those are tried before the hash table. */
static size_t position_of(struct counter_loader *loader, int64_t task)
{
    const size_t count = loader->task_ids.count;
    for (size_t guess = loader->position; guess < MIN(loader->position + 2, count); guess++)
        if (loader->task_ids.items[guess] == task)
            return guess;
    const size_t position = idmap_add(&loader->counters->tasks, task, count);
    if (position == count)
        APPEND(&loader->task_ids, task);
    return position;
}

/* A counter's n-th row for a task belongs to the task's n-th run. */
static size_t position_of_replay(struct counter_loader *loader, struct counter *counter,
                                 size_t first)
{
    struct positions *next_run = &loader->counters->next_run;
    const size_t last = MAX(position_at(&counter->latest, first), first);
    if (!position_at(next_run, last)) {
        set_position(next_run, last, loader->task_ids.count);
        APPEND(&loader->task_ids, NO_TASK);
    }
    set_position(&counter->latest, first, next_run->items[last]);
    return next_run->items[last];
}

static struct counter *counter_named(struct counter_loader *loader, struct rows *rows, int64_t id)
{
    struct counters *counters = loader->counters;
    if (counters->count && counters->items[loader->counter].name_id == id)
        return &counters->items[loader->counter];
    const size_t which = idmap_add(&loader->names, id, counters->count);
    if (which == MAX_COUNTERS) {
        if (!loader->over_limit)
            row_reject(rows, "over the limit of 256 different counters; the rest are left out");
        loader->over_limit = true;
        return NULL;
    }
    if (which == counters->count)
        APPEND(counters, (struct counter){ .name_id = id });
    loader->counter = which;
    return &counters->items[which];
}

static void take_counter(void *context, struct rows *rows)
{
    enum { NAME, TASK, VALUE };
    struct counter_loader *loader = context;
    const struct value name = row_integer(rows, NAME);
    struct counter *counter = known(name) ? counter_named(loader, rows, name.integer) : NULL;
    if (!counter || loader->names_only)
        return;
    const struct value task = row_integer(rows, TASK), cell = row_real(rows, VALUE);
    if (!known(task))
        return;
    const double value = known(cell) ? cell.real : INFINITY;
    loader->position = position_of(loader, task.integer);
    if (!store(counter, loader->position, value))
        store(counter, position_of_replay(loader, counter, loader->position), value);
}

struct counters *counters_load(struct database *database, bool names_only)
{
    struct counter_loader loader = { allocate(1, sizeof *loader.counters), names_only };
    rows_each(database, "TASK_PMU_INFO", names_only ? "name" : "name globalTaskId value",
              take_counter, &loader);
    idmap_free(&loader.names);
    free(loader.task_ids.items);
    for (size_t i = 0; i < loader.counters->count; i++)
        free(loader.counters->items[i].latest.items);
    return loader.counters;
}

static int compare_counters(const void *left, const void *right)
{
    const struct counter *a = left, *b = right;
    const int order = text_compare(a->name, b->name);
    return order ? order : COMPARE(a->name_id, b->name_id);
}

void counters_resolve(struct counters *counters, const struct names *strings)
{
    for (size_t i = 0; i < counters->count; i++) {
        struct counter *counter = &counters->items[i];
        counter->name = value_text(names_find(strings, integer_value(counter->name_id)));
        counter->unit = text_ends(counter->name, "_time") ? US : 1;
    }
    sort_array(counters->items, counters->count, sizeof *counters->items, compare_counters);

    /* One text may have several ids. */
    size_t kept = 0;
    for (size_t i = 0; i < counters->count; i++) {
        const struct counter counter = counters->items[i];
        const bool repeats = kept && text_equal(counters->items[kept - 1].name, counter.name);
        for (size_t position = 0; repeats && position < counter.values.count; position++)
            store(&counters->items[kept - 1], position, counter.values.items[position]);
        if (repeats || !counter.name.length)
            free(counter.values.items);
        else
            counters->items[kept++] = counter;
    }
    counters->count = kept;
}

uint32_t counters_take_run(struct counters *counters, int64_t task)
{
    const size_t first = idmap_find(&counters->tasks, task);
    if (first == NOT_FOUND)
        return NO_RUN;
    const uint32_t taken = position_at(&counters->taken, first);
    const size_t run = taken ? position_at(&counters->next_run, taken - 1) : first;
    if (taken && !run)
        return NO_RUN;
    set_position(&counters->taken, first, run + 1);
    return (uint32_t)run;
}

void counters_free(struct counters *counters)
{
    if (!counters)
        return;
    for (size_t i = 0; i < counters->count; i++)
        free(counters->items[i].values.items);
    free(counters->items);
    idmap_free(&counters->tasks);
    free(counters->next_run.items);
    free(counters->taken.items);
    free(counters);
}
