/* basis.h - what is compared with what, decided from the two headers and the options. */
#ifndef PROF_DIFF_BASIS_H
#define PROF_DIFF_BASIS_H

#include "figure.h"
#include "operand.h"

struct settings {
    const char *by, *values;
    bool sum, pair, comm, per_step;
};

struct basis {
    struct schema keys; /* reading may show that some are of no use */
    bool keys_given;
    bool name_is_spare; /* the last key is `name`, for when only one side knows types */
    struct {
        struct figure *items; /* the values, main figure first; then the count, if there is one */
        size_t count, capacity;
    } figures;
    size_t value_count;
    size_t count_at; /* among the figures, or NOT_FOUND */
    bool pairs;      /* events pair in order; otherwise rows merge */
    bool comm, per_step;
    struct arena names;
};

/* The columns of a record that add up to a figure. With none, each record is 1. */
struct terms {
    size_t columns[3], count;
};

/* False if the operands cannot be compared, which is reported. Free it either way. */
bool basis_make(struct basis *basis, const struct settings *settings,
                const struct operand operands[SIDE_COUNT]);
void basis_free(struct basis *basis);

/* False if the operand cannot give the figure. */
bool basis_terms(const struct operand *operand, const struct figure *figure, struct terms *terms);

#endif
