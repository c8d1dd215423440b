/* counters.h - TASK_PMU_INFO, which has a row for each task and counter, turned into columns.
 * Holds 8 bytes for each of its rows. */
#ifndef EXPORT_DB_COUNTERS_H
#define EXPORT_DB_COUNTERS_H

#include "database.h"
#include "idmap.h"

struct counter {
    int64_t name_id;
    struct text name; /* this and the next are known once it is resolved */
    double unit;      /* what the text files divide it by: a time is stored in nanoseconds */
    struct {
        double *items; /* by a task's position; NaN where it has none */
        size_t count, capacity;
    } values;
};

struct counters {
    struct counter *items; /* once resolved, in the order of their names */
    size_t count, capacity;
    struct idmap tasks; /* from globalTaskId to position */
};

/* With `names_only`, no task has any value. */
struct counters *counters_load(struct database *database, bool names_only);
/* Gives the counters their names, which are borrowed from `strings`. */
void counters_resolve(struct counters *counters, const struct names *strings);
void counters_free(struct counters *counters);

/* The position may be NOT_FOUND. */
static inline struct value counter_value(const struct counter *counter, size_t position)
{
    return position < counter->values.count ? real_value(counter->values.items[position]) : UNKNOWN;
}

static inline bool counter_is_time(const struct counter *counter)
{
    return counter->unit == US;
}

#endif
