/* chain.h - kernels that follow each other in one stream and step, each with an input of the shape
 * that the one before put out. Fused, a chain would take about as long as its longest kernel.
 * Holds the distinct shapes, and a bit for each kernel; the kernels wait in a sorter. */
#ifndef ADVISE_CHAIN_H
#define ADVISE_CHAIN_H

#include "tally.h"

struct chain;

void chain_want(struct schema *kernels);
struct chain *chain_new(void);
void chain_free(struct chain *chain);

/* For every kernel, in any order. One without a lot is not selected, and breaks a chain. */
void chain_add(struct chain *chain, uint64_t serial, const struct value *kernel, struct lot *lot,
               int64_t stake);
/* Once, after the last: adds the stakes of each chain's kernels, but its largest, to their lots. */
void chain_settle(struct chain *chain);
/* Whether the stake of the kernel with that serial number was added. */
bool chain_counts(const struct chain *chain, uint64_t serial);

#endif
