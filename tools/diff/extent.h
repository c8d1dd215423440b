/* extent.h - a side's extent: how many ranks and steps it covers, in all and under each key.
 * A unit is one step of one card. */
#ifndef PROF_DIFF_EXTENT_H
#define PROF_DIFF_EXTENT_H

#include "side.h"

struct extent {
    int64_t ranks, steps; /* steps of the rank that has most; repeated captures count again */
    int64_t units;        /* steps of all ranks together */
    bool names_ranks, names_steps;
    bool has_unmarked;            /* some capture has no steps */
    size_t key_parts[UNIT_PARTS]; /* the positions in a row's key of rank, step and so on */
    struct groups *units_by_key;  /* the number of units under each value of those parts */
    bool adds_outside_work; /* some rows are in no marked step, and merge with those that are */
};

/* `kept` are the basis's keys that the sides are joined on. */
void extent_measure(struct extent *extent, const struct side *side, const struct basis *basis,
                    const struct keys *kept);
void extent_free(struct extent *extent);

/* The number of units that went into the rows with this row's key. */
int64_t extent_units_of(const struct extent *extent, const struct row *row);

/* Warns if the sides cover different numbers of ranks or steps, or --per-step cannot count them. */
void extents_check(const struct extent extents[SIDE_COUNT], const struct side sides[SIDE_COUNT],
                   const struct basis *basis);

#endif
