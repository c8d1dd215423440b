/* kernels.h - the kernels' stakes. They are worked out on the reader's threads as the input passes,
 * and wait in a spool until the steps are known, which tell whether a kernel counts. */
#ifndef ADVISE_KERNELS_H
#define ADVISE_KERNELS_H

#include "formula.h"

struct kernels;

/* The schema then wants what the rules on kernels read or name. */
struct kernels *kernels_new(const struct rules *rules, struct formulas *formulas,
                            struct schema *schema);
void kernels_free(struct kernels *kernels);

/* As a consumer's work() and settle(), for each kernel that the snapshot keeps. */
void kernels_weigh(struct kernels *kernels, unsigned worker, const struct value *kernel);
void kernels_settle(struct kernels *kernels, unsigned worker);

struct weighed_kernel {
    uint64_t serial;            /* from 0, in the order of the input */
    const struct value *values; /* whose it is and when; with a stake, what sentences name too */
    uint64_t known_columns;     /* a bit for each; 0 for a kernel that does not compute */
    struct value *stakes;       /* by rule, from formulas_stake(); the visitor may change them */
};

void kernels_visit(struct kernels *kernels,
                   void (*visit)(void *context, const struct weighed_kernel *kernel),
                   void *context);

#endif
