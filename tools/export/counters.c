/* counters.c - one pass over TASK_PMU_INFO, by far a database's longest table. */
#include "counters.h"

#include <math.h>

/* A metric group has about 30. */
enum { MAX_COUNTERS = 256 };

static void store(struct counter *counter, size_t position, double value)
{
    while (counter->values.count <= position)
        APPEND(&counter->values, NAN);
    if (isnan(counter->values.items[position]))
        counter->values.items[position] = value;
}

struct counters *counters_load(struct database *database, bool names_only)
{
    enum { NAME, TASK, VALUE };
    struct counters *counters = allocate(1, sizeof *counters);
    struct idmap names = { 0 };
    struct rows *rows =
        rows_open(database, "TASK_PMU_INFO", names_only ? "name" : "name globalTaskId value", NULL);
    while (rows_next(rows)) {
        const struct value name = row_integer(rows, NAME);
        if (!known(name))
            continue;
        const size_t which = idmap_add(&names, name.integer, counters->count);
        if (which == MAX_COUNTERS) {
            row_reject(rows, "over the limit of 256 different counters; the rest are not read");
            break;
        }
        if (which == counters->count)
            APPEND(counters, (struct counter){ .name_id = name.integer });
        if (names_only)
            continue;
        const struct value task = row_integer(rows, TASK), value = row_real(rows, VALUE);
        if (known(task) && known(value))
            store(&counters->items[which],
                  idmap_add(&counters->tasks, task.integer, counters->tasks.count), value.real);
    }
    rows_close(rows);
    idmap_free(&names);
    return counters;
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
        counter->unit = counter_is_time(counter) ? US : 1;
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

void counters_free(struct counters *counters)
{
    if (!counters)
        return;
    for (size_t i = 0; i < counters->count; i++)
        free(counters->items[i].values.items);
    free(counters->items);
    idmap_free(&counters->tasks);
    free(counters);
}
