/* downsample.h - a series of any length as a few points that keep its peaks and troughs.
 * The series is cut into stretches of time, and each gives its lowest and its highest point.
 * Points may come in any order. Memory grows with the limit, not with the series. */
#ifndef PROF_RECORD_DOWNSAMPLE_H
#define PROF_RECORD_DOWNSAMPLE_H

#include "value.h"

struct point {
    int64_t x;
    struct value y;  /* an integer or a real */
    uint64_t serial; /* how many points came before it; orders those of equal x */
};

enum { DOWNSAMPLE_LEAST = 4 }; /* the first point, the last, the lowest and the highest */

struct downsample;

/* `limit` is at least DOWNSAMPLE_LEAST; SIZE_MAX keeps every point. */
struct downsample *downsample_new(size_t limit);
void downsample_free(struct downsample *downsample);

void downsample_add(struct downsample *downsample, int64_t x, struct value y);

/* Ends the series. Returns at most `limit` points in the order of x: all of them if the series was
 * within it. They last until downsample_free(). */
const struct point *downsample_finish(struct downsample *downsample, size_t *count);

#endif
