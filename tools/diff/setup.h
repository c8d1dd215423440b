/* setup.h - how two runs were set up: their records of the kind `settings`, side by side. */
#ifndef PROF_DIFF_SETUP_H
#define PROF_DIFF_SETUP_H

#include "operand.h"

struct difference {
    struct value setting;
    /* Unknown on a side that lacks it. Where ranks disagree, all their values, between " | ". */
    struct value values[SIDE_COUNT];
};

struct differences {
    struct difference *items; /* by name */
    size_t count, capacity;
    struct arena texts;
};

/* There are none if a side has no settings at all, as a lone table has not. */
struct differences setup_compare(const struct operand operands[SIDE_COUNT],
                                 const struct options *options);
void differences_free(struct differences *differences);

#endif
