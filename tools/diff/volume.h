/* volume.h - how much of a difference in time is more work, rather than slower work. */
#ifndef PROF_DIFF_VOLUME_H
#define PROF_DIFF_VOLUME_H

#include "side.h"

/* What the other side's calls would have taken at the base's speed; unknown if a row lacks its time
 * or its count. Each side's rows are a list, and not yet merged. Rows that agree in the keys of
 * `workload` do the same work. */
struct value time_at_base_speed(const struct basis *basis, struct row *const rows[SIDE_COUNT],
                                const struct keys *workload);

#endif
