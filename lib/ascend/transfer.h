/* transfer.h - the time that a rank spends moving data. An operation's links run in parallel, so it
 * takes as long as its slowest link. Holds one number for each operation of each rank. */
#ifndef PROF_ASCEND_TRANSFER_H
#define PROF_ASCEND_TRANSFER_H

#include "record/record.h"

/* Wants the columns of a `links` schema that transfer_add() reads. Free it with groups_free(). */
struct groups *transfer_new(struct schema *links);

/* The nanoseconds that a link adds to the transfer time of its rank and step: by how much it is
 * slower than the links of its operation that were added before. */
int64_t transfer_add(struct groups *operations, const struct value *link);

/* Whether the link is a copy within one card. */
bool link_is_local(const struct value *link);

#endif
