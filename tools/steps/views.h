/* views.h - the views of prof-steps. Each reads the input and writes its result. */
#ifndef STEPS_VIEWS_H
#define STEPS_VIEWS_H

#include "cli/options.h"

struct request {
    struct options options;
    /* --step selects results, not input: a step ends where the next one's first task starts. */
    const char *steps;
    bool derive, each;
};

void show_breakdown(const struct request *request);
void show_gaps(const struct request *request);

/* The columns of --by, or of `fallback`, among the first `count` of `columns`, which are also
 * added to `result`. Any other name is misuse. The caller frees the items. */
struct keys choose_keys(const struct options *options, const char *fallback,
                        const struct column *columns, size_t count, struct schema *result);

#endif
