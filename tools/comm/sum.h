/* sum.h - a sum that is unknown once any of its terms is. */
#ifndef COMM_SUM_H
#define COMM_SUM_H

#include "record/record.h"

struct sum {
    int64_t total;
    bool has_unknown;
};

static inline void sum_add(struct sum *sum, struct value term)
{
    if (known(term))
        sum->total = checked_add(sum->total, term.integer);
    else
        sum->has_unknown = true;
}

static inline struct value sum_value(struct sum sum)
{
    return sum.has_unknown ? UNKNOWN : integer_value(sum.total);
}

#endif
