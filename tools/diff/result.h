/* result.h - the pairs as records. */
#ifndef PROF_DIFF_RESULT_H
#define PROF_DIFF_RESULT_H

#include "join.h"

/* Bounds on the main figure. An unknown bound sets no limit. */
struct filter {
    struct value min_delta, max_delta;
    struct value min_size; /* a row is kept if either side reaches it */
};

/* The schema starts empty. */
void result_columns(struct schema *schema, const struct join *join);
void result_write(struct output *output, const struct schema *schema, const struct join *join,
                  const struct filter *filter);

#endif
