/* events.h - what happened on one rank in one step, in the order of the measured times. */
#ifndef PROF_REPLAY_EVENTS_H
#define PROF_REPLAY_EVENTS_H

#include "step.h"

/* At one instant, they happen in this order. */
enum event_kind { END, SYNC_RETURN, LAUNCH, START, EMPTY_END, CLOSE };

struct event {
    int64_t at;
    uint32_t index; /* of a task or a call */
    enum event_kind kind;
};

struct events {
    const struct event *first, *end;
};

/* They last as long as the arena. */
struct events events_of(const struct replay_rank *rank, struct arena *arena);

/* By the two clocks, a task can seem to start before its launch. */
static inline int64_t launch_of(const struct replay_rank *rank, const struct replay_task *task)
{
    return MAX(rank->open, MIN(task->launch, task->start));
}

#endif
