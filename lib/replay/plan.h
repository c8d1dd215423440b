/* plan.h - what a caller asks of a replay: what is different, and the model's choices. */
#ifndef PROF_REPLAY_PLAN_H
#define PROF_REPLAY_PLAN_H

#include "step.h"

enum { DEFAULT_PACE = 10 * MS };

/* What is different. Any function may be NULL, which changes nothing. */
struct replay_change {
    void *context;
    /* While reading, for each computing kernel of the chosen steps: replaces its duration in each
     * variant. They start as measured. A rank that borrows the kernel stretches them with it. */
    void (*durations)(void *context, const struct record *kernel, int64_t *durations);
    /* While running. The label is NULL for the unknown work of a rank that is held. */
    struct factor (*compute)(void *context, size_t variant, const struct replay_rank *rank,
                             const struct value *label);
    struct factor (*transfer)(void *context, size_t variant,
                              const struct replay_operation *operation);
    struct factor (*host)(void *context, size_t variant, const struct replay_rank *rank);
};

struct replay_plan {
    size_t variant_count; /* 1 or more */
    struct replay_change change;
    const char *steps; /* those to replay, as --step has them; NULL for all */
    int64_t pace;
    bool holds, ignores_launches; /* --hold, --no-launches */
    bool was_given_pace;          /* so it warns where launches leave the pace unused */
    bool keeps_names;             /* in the labels of computing kernels */
    bool keeps_paths;

    /* Gets each step in the order of their numbers, once for each variant. */
    void (*visit)(void *context, size_t variant, const struct replay_step *step);
    void *context;
};

#endif
