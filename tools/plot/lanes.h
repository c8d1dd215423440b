/* lanes.h - spreading the spans of one track over lanes.
 * A trace viewer drops a span that overlaps another of its lane without lying inside it. */
#ifndef PROF_PLOT_LANES_H
#define PROF_PLOT_LANES_H

#include "base/base.h"

/* So many levels are enough for 2^64 lanes. */
enum { LANE_FANOUT = 8, LANE_LEVELS = 23 };

/* Zeroed, it has none. */
struct lanes {
    size_t *items; /* for each lane, the span in `outer` around its innermost one, or NOT_FOUND */
    size_t count, capacity;
    /* A tree: level 0 has a range for each lane, and level n + 1 for each LANE_FANOUT of level n.
     */
    struct lane_level {
        struct end_range *items;
        size_t count, capacity;
    } levels[LANE_LEVELS];
    size_t height;
    struct {
        struct outer_span *items;
        size_t count, capacity;
    } outer;
    struct {
        size_t *items;
        size_t count, capacity;
    } unused; /* the places in `outer` of spans that have ended */
};

/* The index of the first lane with room for the span, which is added if need be. Spans come in the
 * order of their starts, and the longer first. */
size_t lanes_place(struct lanes *lanes, int64_t start, int64_t end, bool may_nest);
void lanes_clear(struct lanes *lanes);

#endif
