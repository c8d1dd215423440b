/* merger.h - spans in any order, spread over lanes, and merged until they fit a budget. */
#ifndef PROF_PLOT_MERGER_H
#define PROF_PLOT_MERGER_H

#include "record/record.h"

enum side { SIDE_DEVICE, SIDE_HOST, SIDES };

/* A stream or a thread. The caller owns it, and zeroes `lanes`, which are the merger's. */
struct span_track {
    enum side side;
    size_t batch; /* a side's tracks whose spans arrive together, by time, share a number */
    size_t order; /* its place in the result; set it before merger_drain() */
    struct {
        struct span_lane *items;
        size_t count, capacity;
    } lanes;
};

struct span {
    struct span_track *track;
    int64_t start, end;
    uint64_t caption; /* the caller's, as is the step */
    int64_t step;
};

/* One span, or several neighbours in one lane. */
struct block {
    struct span longest;
    size_t lane;
    int64_t start, end, count, total;
};

struct merger;

struct merger *merger_new(void);
/* Call it while the tracks still exist. */
void merger_free(struct merger *merger);

void merger_add(struct merger *merger, const struct span *span);
/* Visits the blocks by track, lane and start. They outnumber the budget only if the lanes do. */
void merger_drain(struct merger *merger, uint64_t budget,
                  void (*visit)(void *context, const void *block), void *context);

#endif
