/* thin.h - a series of any length as a few points that keep its peaks and troughs.
 * The series is cut into stretches of time, and each gives its lowest and its highest point.
 * Points may come in any order. Memory grows with the limit, not with the series. */
#ifndef PROF_THIN_H
#define PROF_THIN_H

#include "record.h"

struct point {
    int64_t x;
    struct value y;  /* an integer or a real */
    uint64_t serial; /* how many points came before it; orders those of equal x */
};

enum { THIN_LEAST = 4 }; /* the first point, the last, the lowest and the highest */

struct thin;

/* `limit` is at least THIN_LEAST; SIZE_MAX keeps every point. */
struct thin *thin_new(size_t limit);
void thin_free(struct thin *thin);

void thin_add(struct thin *thin, int64_t x, struct value y);

/* Ends the series. Returns at most `limit` points in the order of x: all of them if there were no
 * more. They last until thin_free(). */
const struct point *thin_finish(struct thin *thin, size_t *count);

#endif
