/* kinds.h - the records that prof-export writes, and the index of each column. */
#ifndef PROF_ASCEND_KINDS_H
#define PROF_ASCEND_KINDS_H

#include "kinds_cluster.h"
#include "kinds_host.h"
#include "kinds_kernels.h"
#include "kinds_memory.h"

/* Ends in NULL. */
extern const struct kind *const all_kinds[];

/* The first column of that name in any kind, or NULL. */
const struct column *column_named(struct text name);
/* A column that keeps its cells' text, but knows from its name whether that is a number. */
struct column untyped_column(const char *name);

#endif
