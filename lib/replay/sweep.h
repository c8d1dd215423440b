/* sweep.h - the model that runs a step again with other durations. prof-replay(1) describes it. */
#ifndef PROF_REPLAY_SWEEP_H
#define PROF_REPLAY_SWEEP_H

#include "step.h"

/* Puts each rank's events in order, once. */
void sweep_prepare(struct replay_step *step, int64_t pace);
/* Sets each rank's `closed` from the durations, transfers and hosts of one variant. The segments go
 * into `paths`; without it, there are none. */
void sweep_run(struct replay_step *step, struct arena *paths);

#endif
