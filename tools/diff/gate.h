/* gate.h - --fail-over: whether the sum of the main figure grew too much. */
#ifndef PROF_DIFF_GATE_H
#define PROF_DIFF_GATE_H

#include "join.h"

/* Parses a percentage such as 2.5% into parts per million. Anything else is misuse. */
int64_t gate_parse(const char *percentage);

/* Sets the exit status. A comparison that cannot be judged fails as bad data. */
void gate_judge(const struct join *join, const struct side sides[SIDE_COUNT], int64_t limit_ppm);

#endif
