/* overall.h - --overall: two runs compared as wholes. */
#ifndef PROF_DIFF_OVERALL_H
#define PROF_DIFF_OVERALL_H

#include "cli/cli.h"

/* Reads the two operands, and writes the result. `limit_ppm` is that of --fail-over, or NULL. */
void overall_compare(const struct options *options, bool counts_comm, const int64_t *limit_ppm);

#endif
