/* stats.h - statistics of durations that merge in any order to the same result. */
#ifndef PROF_RECORD_STATS_H
#define PROF_RECORD_STATS_H

#include "value.h"

/* Zeroed, it has seen nothing. A figure that some summary lacked stays unknown. */
struct stats {
    int128 total;
    uint128 squares;
    int64_t count, min, max;
    bool seen, lacks_count, lacks_min, lacks_max, lacks_spread;
};

void stats_add(struct stats *stats, int64_t ns);
void stats_merge(struct stats *into, const struct stats *from);
/* Adds a row of statistics; `total` is known, and `variance` is a real, in square microseconds. */
void stats_add_summary(struct stats *stats, struct value count, struct value total,
                       struct value min, struct value max, struct value variance);

/* For groups_sort(), of blocks that begin with a struct stats. */
int stats_by_falling_total(const void *left, const void *right);

struct value stats_count(const struct stats *stats);
/* Ends the program if the total does not fit in 64 bits. */
struct value stats_total(const struct stats *stats);
struct value stats_mean(const struct stats *stats);
struct value stats_min(const struct stats *stats);
struct value stats_max(const struct stats *stats);
/* Both are the population's: a real in square microseconds, and a duration. */
struct value stats_variance(const struct stats *stats);
struct value stats_deviation(const struct stats *stats);

#endif
