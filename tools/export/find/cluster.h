/* cluster.h - msprof-analyze's folder cluster_analysis_output, a capture of many ranks. It repeats
 * what the ranks' own directories hold, so it gives only the ranks whose directories do not. */
#ifndef EXPORT_FIND_CLUSTER_H
#define EXPORT_FIND_CLUSTER_H

#include "capture.h"

/* The ranks in its table of steps, as keys; none for another sort of capture. The steps are added
 * to `steps`, which may be NULL. The caller frees the result. */
struct groups *cluster_ranks(const struct capture *capture, struct groups *steps);

/* Whether `capture` lies where the ranks do that the cluster's folder was made from. */
bool cluster_repeats(const struct capture *cluster, const struct capture *capture);

#endif
