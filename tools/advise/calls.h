/* calls.h - the host's calls, summed by name as prof-api would. They are most of a profile's
 * records, so they are summed as they pass, and not saved for another tool to read. */
#ifndef ADVISE_CALLS_H
#define ADVISE_CALLS_H

#include "subject.h"

struct calls {
    const char *steps; /* the argument of --step, or NULL */
    struct groups *sums;
    struct groups *summarized; /* the ranks and captures that have statistics */
    bool has_steps;
};

struct calls calls_new(const char *steps);
void calls_free(struct calls *calls);

/* Takes a call that has a duration. True if gaps and the replay need it: they need those that
 * waited for the device, and an example of the others, to see that calls were recorded. */
bool calls_add(struct calls *calls, const struct record *record);
/* Takes a record of the kind api. */
void calls_add_statistics(struct calls *calls, const struct value *row);

/* Gives each total, as a record of ON_CALLS or ON_OPERATORS. */
void calls_visit(const struct calls *calls,
                 void (*visit)(void *context, enum subject subject, const struct value *total),
                 void *context);

#endif
