/* operations.h - a step's communication: joined with its comm records on each rank, and then
 * matched across the ranks. */
#ifndef PROF_REPLAY_OPERATIONS_H
#define PROF_REPLAY_OPERATIONS_H

#include "step.h"

/* Gives each operation among the rank's tasks its `about`, from `records`, which are tasks with no
 * label, by start. A record with no row of kernels becomes a task itself, where it has a place. */
void operations_join(struct replay_rank *rank, const struct replay_task *records, size_t count,
                     struct arena *arena);

/* Counts over all steps. */
struct matching {
    struct match *match;
    size_t tasks, unnamed, unpaired, contradicting;
};

/* Fills in step->operations, and each task's operation. */
void operations_match(struct replay_step *step, struct matching *matching);
void operations_report(const struct matching *matching);

/* The order of a rank's tasks, for sort_array(). */
int compare_replay_tasks(const void *left, const void *right);

#endif
