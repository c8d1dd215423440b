/* timeline.h - events in any order, written as Chrome trace JSON in which slices nest. */
#ifndef PROF_PLOT_TIMELINE_H
#define PROF_PLOT_TIMELINE_H

#include "record/record.h"

/* In the order in which a rank's tracks are shown. */
enum track_kind { TRACK_CALLS, TRACK_KERNELS, TRACK_TENSORS, TRACK_KINDS };

extern const struct kind *const track_records[TRACK_KINDS];

enum { DETAILS = 4 };

/* The columns of each kind that a viewer shows for an event. A short list ends in 0. */
extern const size_t detail_columns[TRACK_KINDS][DETAILS];

struct event {
    enum track_kind kind;
    const struct value *record;
    struct value name;
    struct value track;      /* the stream or thread */
    struct value start, end; /* a tensor may lack one */
    struct value number;     /* a tensor's bytes; else the step */
};

struct timeline;

struct timeline *timeline_new(void);
void timeline_free(struct timeline *timeline);

void timeline_add(struct timeline *timeline, const struct event *event);
uint64_t timeline_count(const struct timeline *timeline);
/* Warns of the ranks that lack a kind of event which other ranks have. */
void timeline_check(const struct timeline *timeline, enum track_kind kind);
void timeline_write(struct timeline *timeline, struct outfile *file);

#endif
