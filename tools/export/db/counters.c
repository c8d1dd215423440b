/* counters.c - one pass over TASK_PMU_INFO, by far a database's longest table. */
#include "counters.h"

#include <math.h>

/* A metric group has about 30. */
enum { MAX_COUNTERS = 256 };

/* A map from a task's position to a later one; 0 where there is none. */
struct positions {
    uint32_t *items;
    size_t count, capacity;
};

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

struct loader {
    struct counters *counters;
    const struct names *strings;
    struct counter_choice choice;
    struct idmap names; /* from a text's id to a counter */
    bool over_limit;

    struct idmap first_runs;               /* from globalTaskId to a task's position */
    struct positions next_run;             /* every replay of a graph repeats its tasks' ids */
    struct positions latest[MAX_COUNTERS]; /* by a task's first run, the last that has a row */
};

static void index_runs(struct loader *loader, const struct timeline *timeline)
{
    struct positions last_run = { 0 };
    for (size_t i = 0; i < timeline->tasks.count; i++) {
        if (is_collective(timeline_operation(timeline, i)))
            continue;
        const size_t first = idmap_add(&loader->first_runs, timeline->tasks.items[i].id, i);
        if (first == i)
            continue;
        set_position(&loader->next_run, MAX(position_at(&last_run, first), first), i);
        set_position(&last_run, first, i);
    }
    free(last_run.items);
}

static void add_counter(struct loader *loader, int64_t id)
{
    const struct text name = value_text(names_find(loader->strings, integer_value(id)));
    struct counter counter = { id, name, text_ends(name, "_time") ? US : 1, PRECISION_EXACT };
    if (loader->choice.precision_of)
        counter.precision = loader->choice.precision_of(loader->choice.context, &counter);
    APPEND(loader->counters, counter);
}

/* The counter that the row names, or NOT_FOUND. */
INLINE size_t counter_in(struct loader *loader, struct rows *rows, int column)
{
    const struct value name = row_integer(rows, column);
    const size_t which = idmap_look_up(&loader->names, name), next = loader->counters->count;
    if (which != NOT_FOUND || !known(name))
        return which;
    if (next == MAX_COUNTERS) {
        if (!loader->over_limit)
            row_reject(rows, "over the limit of 256 different counters; the rest are left out");
        loader->over_limit = true;
        return NOT_FOUND;
    }
    add_counter(loader, name.integer);
    return idmap_add(&loader->names, name.integer, next);
}

static void take_name(void *loader, struct rows *rows)
{
    counter_in(loader, rows, 0);
}

/* The profiler's arithmetic leaves an exact half as 1582.4999999999998. */
static double round_counter(double value)
{
    return value != 0 && fabs(value) < 9e18 ? (double)llround(value + copysign(5e-7, value))
                                            : value;
}

/* A counter's n-th row for a task belongs to the task's n-th run. */
static void add_value(struct loader *loader, size_t which, size_t first, double value)
{
    struct counter *counter = &loader->counters->items[which];
    value = counter->precision == PRECISION_WHOLE ? round_counter(value) : value;
    if (series_set(&counter->values, first, value))
        return;
    const size_t last = MAX(position_at(&loader->latest[which], first), first);
    const size_t next = position_at(&loader->next_run, last);
    if (next) {
        series_set(&counter->values, next, value);
        set_position(&loader->latest[which], first, next);
    }
}

static void take_value(void *context, struct rows *rows)
{
    enum { VALUE, NAME, TASK };
    struct loader *loader = context;
    const size_t which = counter_in(loader, rows, NAME);
    if (which == NOT_FOUND)
        return;
    const struct value task = row_integer(rows, TASK), cell = row_real(rows, VALUE);
    const size_t first = loader->counters->items[which].precision == PRECISION_NONE
                             ? NOT_FOUND
                             : idmap_look_up(&loader->first_runs, task);
    if (first != NOT_FOUND)
        add_value(loader, which, first, known(cell) ? cell.real : INFINITY);
}

static int compare_counters(const void *left, const void *right)
{
    const struct counter *a = left, *b = right;
    const int order = text_compare(a->name, b->name);
    return order ? order : COMPARE(a->name_id, b->name_id);
}

/* One text may have several ids, whose counters become one. A counter without a name is dropped. */
static void order_by_name(struct counters *counters, size_t task_count)
{
    sort_array(counters->items, counters->count, sizeof *counters->items, compare_counters);
    size_t kept = 0;
    for (size_t i = 0; i < counters->count; i++) {
        struct counter counter = counters->items[i];
        const bool repeats = kept && text_equal(counters->items[kept - 1].name, counter.name);
        for (size_t position = 0; repeats && position < task_count; position++) {
            const double value = series_at(&counter.values, position);
            if (!isnan(value))
                series_set(&counters->items[kept - 1].values, position, value);
        }
        if (repeats || !counter.name.length)
            series_free(&counter.values);
        else
            counters->items[kept++] = counter;
    }
    counters->count = kept;
}

struct counters *counters_load(struct database *database, const struct timeline *timeline,
                               struct counter_choice choice)
{
    struct loader loader = { allocate(1, sizeof *loader.counters), timeline->strings, choice };
    index_runs(&loader, timeline);
    rows_each(database, "TASK_PMU_INFO", "value name globalTaskId", take_value, &loader);
    for (size_t i = 0; i < MAX_COUNTERS; i++)
        free(loader.latest[i].items);
    free(loader.next_run.items);
    idmap_free(&loader.first_runs);
    idmap_free(&loader.names);
    order_by_name(loader.counters, timeline->tasks.count);
    return loader.counters;
}

struct counters *counters_list(struct database *database, const struct names *strings)
{
    struct loader loader = { allocate(1, sizeof *loader.counters), strings };
    rows_each(database, "TASK_PMU_INFO", "name", take_name, &loader);
    idmap_free(&loader.names);
    order_by_name(loader.counters, 0);
    return loader.counters;
}

void counters_free(struct counters *counters)
{
    if (!counters)
        return;
    for (size_t i = 0; i < counters->count; i++)
        series_free(&counters->items[i].values);
    free(counters->items);
    free(counters);
}
