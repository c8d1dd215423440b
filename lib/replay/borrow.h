/* borrow.h - tasks for the ranks that have operations and no kernels. */
#ifndef PROF_REPLAY_BORROW_H
#define PROF_REPLAY_BORROW_H

#include "step.h"

/* Gives each rank of BASIS_HELD an opening, a close, and something to do between its operations:
 * with `may_borrow` the kernels of a twin if it has one, and otherwise unknown work.
 * A task's `given` has `given_count` durations. */
void fill_ranks(struct replay_step *step, bool may_borrow, size_t given_count);

#endif
