/* figure.h - the columns that are compared, and their arithmetic.
 * Times and whole numbers are exact in 64 bits; other decimals are exact to 15 digits. */
#ifndef PROF_DIFF_FIGURE_H
#define PROF_DIFF_FIGURE_H

#include "ascend/ascend.h"

struct figure {
    const char *name;
    enum type type; /* a duration, a stamp, bytes, or TYPE_ANY for a plain number */
    enum merge merge;
    bool counts_as_zero; /* on a side that lacks the row */
    bool per_call;       /* held as a total, and divided by the count at the end */
};

/* Looks up how the column merges; an unknown name is a number that adds up. Borrows the name. */
struct figure figure_of(const char *name);

/* Turns a cell that the reader left as text into a number; false if it is none. */
bool figure_convert(const struct figure *figure, struct value *cell);
/* Parses a number given in an option, with a unit if the figure has one. */
bool figure_parse(const struct figure *figure, struct text text, struct value *result);

/* The caller must not pass a figure of MERGE_NEVER. */
struct value figure_merge(const struct figure *figure, struct value a, struct value b);
struct value figure_divide(const struct figure *figure, struct value total, int64_t divisor);

/* An integer if it is whole, even as 3.0; else a real. False leaves `result` as it was. */
bool number_parse(struct text text, struct value *result);
/* Unknown if either is. */
struct value number_add(struct value a, struct value b);
struct value number_subtract(struct value a, struct value b);
double number_as_real(struct value number);
/* `change` as a percentage of the size of `base`. */
struct value number_percent(struct value change, struct value base);

#endif
