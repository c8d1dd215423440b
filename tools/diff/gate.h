/* gate.h - --fail-over: whether the sum of the main figure, or the step, grew too much. */
#ifndef PROF_DIFF_GATE_H
#define PROF_DIFF_GATE_H

#include "join.h"
#include "run.h"

/* Parses a percentage such as 2.5% into parts per million. Anything else is misuse. */
int64_t gate_parse(const char *percentage);

/* Sets the exit status. A comparison that cannot be judged fails as bad data. */
void gate_judge(const struct join *join, const struct side sides[SIDE_COUNT], int64_t limit_ppm);
/* The same for --overall. */
void gate_judge_step(const struct run runs[SIDE_COUNT], int64_t limit_ppm);

/* For a gate on kernels that has passed: warns if the step grew by more than its limit. That costs
 * a run of prof-steps on each operand, and never changes the exit status. */
void gate_check_step(const struct operand operands[SIDE_COUNT], const struct options *options,
                     int64_t limit_ppm);

#endif
