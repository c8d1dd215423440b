/* run.h - a whole run's figures, from prof-steps, prof-comm, prof-kernels and prof-memory. */
#ifndef PROF_DIFF_RUN_H
#define PROF_DIFF_RUN_H

#include "figure.h"
#include "operand.h"

enum run_figure {
    RUN_STEP,
    RUN_COMPUTING,
    RUN_COMM_EXPOSED,
    RUN_TRANSFER,
    RUN_WAIT,
    RUN_FREE,
    RUN_KERNELS,
    RUN_MEMORY_PEAK,
    RUN_FIGURE_COUNT
};

extern const struct figure run_figures[RUN_FIGURE_COUNT];

struct run {
    /* Means over the whole steps of all ranks, but for the peak. Unknown if nothing records one. */
    struct value figures[RUN_FIGURE_COUNT];
    size_t captures, captures_with[RUN_FIGURE_COUNT];
    bool is_marked;  /* its steps have numbers; else each capture stands for one */
    bool is_partial; /* some capture has only one step, which lacks the gap to the next */
};

/* Each operand must have a path. False if the steps of one cannot be had, which is reported. */
bool runs_measure(struct run runs[SIDE_COUNT], const struct operand operands[SIDE_COUNT],
                  const struct options *options, bool counts_comm);
/* Only the figures that prof-steps gives, and without any message. */
bool runs_measure_steps(struct run runs[SIDE_COUNT], const struct operand operands[SIDE_COUNT],
                        const struct options *options);

#endif
