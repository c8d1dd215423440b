/* counters.h - TASK_PMU_INFO, which has a row for each run of a task and each counter, as columns
 * beside a timeline's tasks. series.h says what a value costs. */
#ifndef EXPORT_DB_COUNTERS_H
#define EXPORT_DB_COUNTERS_H

#include "series.h"
#include "timeline.h"

enum precision { PRECISION_NONE, PRECISION_WHOLE, PRECISION_EXACT };

struct counter {
    int64_t name_id;
    struct text name;         /* borrowed from the strings */
    double unit;              /* what the text files divide it by: a time is stored in ns */
    enum precision precision; /* with which its values are kept */
    struct series values;     /* by a task's position; infinite for a row's NULL */
};

struct counters {
    struct counter *items; /* in the order of their names */
    size_t count, capacity;
};

/* Which values are worth keeping. Without a function, all are kept exactly. */
struct counter_choice {
    enum precision (*precision_of)(const void *context, const struct counter *counter);
    const void *context;
};

struct counters *counters_load(struct database *database, const struct timeline *timeline,
                               struct counter_choice choice);
/* The same without any value. */
struct counters *counters_list(struct database *database, const struct names *strings);
void counters_free(struct counters *counters);

static inline struct value counter_value(const struct counter *counter, size_t position)
{
    return real_value(series_at(&counter->values, position));
}

static inline bool counter_is_time(const struct counter *counter)
{
    return counter->unit == US;
}

#endif
