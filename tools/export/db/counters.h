/* counters.h - TASK_PMU_INFO, which has a row for each run of a task and each counter, as columns.
 * Holds 8 bytes for each of its rows. */
#ifndef EXPORT_DB_COUNTERS_H
#define EXPORT_DB_COUNTERS_H

#include "database.h"
#include "idmap.h"

/* For each position another, or 0 for none, as also past its end. */
struct positions {
    uint32_t *items;
    size_t count, capacity;
};

struct counter {
    int64_t name_id;
    struct text name; /* this and the next are known once it is resolved */
    double unit;      /* what the text files divide it by: a time is stored in nanoseconds */
    struct {
        double *items; /* by a run's position; NaN without a row, and infinite for a row's NULL */
        size_t count, capacity;
    } values;
    struct positions latest; /* while loading: by a task's first run, the last that has a row */
};

struct counters {
    struct counter *items; /* once resolved, in the order of their names */
    size_t count, capacity;
    struct idmap tasks;        /* from globalTaskId to the position of its first run */
    struct positions next_run; /* every replay of a graph repeats the ids of its tasks */
    struct positions taken;    /* by a task's first run: 1 more than the run last given out */
};

/* With `names_only`, no task has any value. */
struct counters *counters_load(struct database *database, bool names_only);
/* Gives the counters their names, which are borrowed from `strings`. */
void counters_resolve(struct counters *counters, const struct names *strings);
void counters_free(struct counters *counters);

#define NO_RUN UINT32_MAX

/* The position of the task's first run, then of its second, and so on; NO_RUN after the last. */
uint32_t counters_take_run(struct counters *counters, int64_t task);

static inline struct value counter_value(const struct counter *counter, size_t position)
{
    return position < counter->values.count ? real_value(counter->values.items[position]) : UNKNOWN;
}

static inline bool counter_is_time(const struct counter *counter)
{
    return counter->unit == US;
}

#endif
