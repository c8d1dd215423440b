/* gap_input.h - reading what the gaps' columns need, and no more. */
#ifndef STEPS_GAP_INPUT_H
#define STEPS_GAP_INPUT_H

#include "causes.h"

struct gap_needs {
    bool dir, names;
    bool op, source, issues; /* these have a profile's kernels joined with its trace or database */
    bool events, calls;      /* these do so too, and read another kind */
    bool is_incidental; /* only -c all asks for them, so it is no fault that they are missing */
};

static inline bool needs_launches(struct gap_needs needs)
{
    return needs.issues || needs.events || needs.calls;
}

/* Returns the kernels, for the caller to free. Events and calls go to `causes`. */
struct occupancy *read_gap_input(const struct options *options, struct gap_needs needs,
                                 struct causes *causes);

#endif
