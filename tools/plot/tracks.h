/* tracks.h - what ran on each stream and thread, written as the CSV of prof-plot spans. */
#ifndef PROF_PLOT_TRACKS_H
#define PROF_PLOT_TRACKS_H

#include "ascend/ascend.h"
#include "cli/cli.h"

/* In the order in which a capture's tracks are written. */
enum work { WORK_STEP, WORK_COMPUTE, WORK_COMM, WORK_HOST, WORK_KINDS };

enum detail {
    DETAIL_NAME,
    DETAIL_TYPE,
    DETAIL_CORE,
    DETAIL_GROUP,
    DETAIL_LEVEL,
    DETAIL_SHAPES,
    DETAIL_COUNT
};

/* A kernel, a communication operation or a call. */
struct activity {
    enum work work;
    const struct value *identity;
    struct value stream, thread, step, start, duration;
    struct value details[DETAIL_COUNT];
};

struct tracks;

/* If --list-columns was given, this answers it and exits. */
struct tracks *tracks_new(const struct options *options, struct outfile *file);
void tracks_free(struct tracks *tracks);

/* Its start and duration must be known. */
void tracks_add(struct tracks *tracks, const struct activity *activity);
/* Writes at most `budget` spans. */
void tracks_write(struct tracks *tracks, uint64_t budget);

#endif
