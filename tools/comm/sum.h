/* sum.h - a sum that is unknown once any of its terms is. */
#ifndef COMM_SUM_H
#define COMM_SUM_H

#include "record/record.h"

struct sum {
    int64_t total;
    bool lacks;
};

static inline void sum_add(struct sum *sum, struct value term)
{
    if (known(term))
        sum->total = checked_add(sum->total, term.integer);
    else
        sum->lacks = true;
}

static inline struct value sum_value(struct sum sum)
{
    return sum.lacks ? UNKNOWN : integer_value(sum.total);
}

#endif
