/* series.h - a number for some of the positions from 0 on, set in any order. Half of a counter's
 * values are 0, since most kernels use one sort of core, and take no room. Most others are whole
 * and small, and take 4 bytes; any other takes 8, as do its neighbours. A position takes 1 byte. */
#ifndef EXPORT_DB_SERIES_H
#define EXPORT_DB_SERIES_H

#include "base/base.h"

/* Zeroed, it is empty. */
struct series {
    struct stretch **items; /* each has 64 positions; NULL if none of them is set */
    size_t count, capacity;
};

/* False, and the number is dropped, if the position has one. */
bool series_set(struct series *series, size_t position, double number);
/* NaN if the position has no number. */
double series_at(const struct series *series, size_t position);
void series_free(struct series *series);

#endif
