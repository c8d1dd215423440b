/* join.h - the outer join of the two sides, and the figures of each pair. */
#ifndef PROF_DIFF_JOIN_H
#define PROF_DIFF_JOIN_H

#include "extent.h"

struct pair {
    const struct row *rows[SIDE_COUNT]; /* NULL on a side that lacks it */
    double magnitude;                   /* of the main figure's delta; -1 if that is unknown */
    uint32_t key_order, nth;
};

struct join {
    const struct basis *basis;
    struct keys kept; /* the basis's keys that are joined on */
    struct extent extents[SIDE_COUNT];
    struct value *at_base_speed; /* by key_order, if the delta is split; see volume.h */
    struct {
        struct pair *items; /* largest difference first */
        size_t count, capacity;
    } pairs;
};

/* Relinks and merges the sides' rows in place. The sides must outlast the join. */
void join_make(struct join *join, const struct basis *basis, struct side sides[SIDE_COUNT]);
void join_free(struct join *join);

/* A figure as it is shown: for each step with --per-step, and 0 or unknown on a missing side. */
struct value join_figure(const struct join *join, const struct pair *pair, size_t side,
                         size_t figure);
struct value join_delta(const struct join *join, const struct pair *pair, size_t figure);
/* The part of the main figure's delta that more calls, or other shapes, explain. */
struct value join_volume(const struct join *join, const struct pair *pair);

#endif
