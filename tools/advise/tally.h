/* tally.h - one rule's stakes, by rank and by the columns that its sentences name.
 * Holds a few words for each distinct set of their values on each rank. */
#ifndef ADVISE_TALLY_H
#define ADVISE_TALLY_H

#include "ranks.h"

struct total {
    int64_t count, stake;
    int64_t unmatched; /* the part of the stake in operations that lack members */
    struct value gain;
    struct groups *lots;
};

/* The records of one rank that agree in the named columns. */
struct lot {
    struct total *total;
    int64_t stake;
};

struct tally {
    const struct keys *named;
    struct groups *totals;
};

struct tally tally_new(const struct keys *named);
void tally_free(struct tally *tally);

struct lot *tally_lot(struct tally *tally, const struct rank *rank, const struct value *record);
void lot_add(struct lot *lot, int64_t count, int64_t stake);
/* NULL if the rank has none. */
struct total *tally_total(const struct tally *tally, const struct rank *rank);

/* For each named column in turn, finds the value with the largest stake, among the records that
 * have the values before it. */
void total_leaders(const struct total *total, size_t count, struct value *leaders,
                   struct arena *arena);
/* The stake of the records that have the leaders' values in some columns; a bit stands for each. */
int64_t total_part(const struct total *total, const struct value *leaders, uint64_t columns);

#endif
