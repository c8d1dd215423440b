/* basis.h - the basis of a comparison: the keys that rows are joined on and the figures that are
 * compared, decided from the two headers and the options. */
#ifndef PROF_DIFF_BASIS_H
#define PROF_DIFF_BASIS_H

#include "figure.h"
#include "operand.h"

struct settings {
    const char *by, *values;
    bool sum, pair, comm, per_step;
};

enum { WORKLOAD_COUNT = 2 };

struct basis {
    /* The candidates, of which the join drops those that prove useless. After them come the columns
     * of `workloads`, which keep rows apart only until their speed has been compared. */
    struct schema keys;
    size_t candidate_count;
    /* Ways to tell which calls do the same work, best first: a column of shapes, and then what they
     * are the shapes of. One is empty if neither operand can have those shapes. */
    struct keys workloads[WORKLOAD_COUNT];
    bool keys_given;
    bool name_is_fallback; /* the last candidate is `name`, used only if `type` cannot be */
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

/* The columns of a record that add up to a figure. With none, each record counts as 1. */
struct terms {
    size_t columns[3], count;
};

/* False if the operands cannot be compared, which is reported. Free it either way. */
bool basis_make(struct basis *basis, const struct settings *settings,
                const struct operand operands[SIDE_COUNT]);
void basis_free(struct basis *basis);

/* Whether the difference is split into speed and volume. */
bool basis_splits_delta(const struct basis *basis);

/* Finds the operand's columns for the figure; false if it lacks them. */
bool basis_terms(const struct operand *operand, const struct figure *figure, struct terms *terms);

#endif
