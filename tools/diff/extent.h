/* extent.h - how many ranks and steps a side covers, in all and under each key. */
#ifndef PROF_DIFF_EXTENT_H
#define PROF_DIFF_EXTENT_H

#include "side.h"

struct extent {
    int64_t ranks, steps; /* steps of the rank that has most; repeated captures count again */
    int64_t units;        /* steps of all ranks together */
    bool names_ranks, names_steps;
    size_t key_parts[UNIT_PARTS]; /* where a row's key has a part of its unit */
    struct groups *shares;        /* the number of units under each value of those parts */
};

/* `kept` are the basis's keys that the sides are joined on. */
void extent_measure(struct extent *extent, const struct side *side, const struct basis *basis,
                    const struct keys *kept);
void extent_free(struct extent *extent);

/* The number of units that went into the rows with this row's key. */
int64_t extent_units_of(const struct extent *extent, const struct row *row);

/* Warns where the extents would distort the comparison. */
void extents_check(const struct extent extents[SIDE_COUNT], const struct side sides[SIDE_COUNT],
                   const struct basis *basis);

#endif
