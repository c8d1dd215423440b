/* views.h - the prediction as records: whole steps, groups of kernels, or single kernels. */
#ifndef PREDICT_VIEWS_H
#define PREDICT_VIEWS_H

#include "profile.h"

/* A record is its keys, followed by the view's own columns. */
struct result_view {
    void (*add_columns)(struct schema *result, enum model model);
    /* The profile must have a predicted rank. The keys are columns of kernels. */
    void (*write)(struct grouping *grouping, const struct profile *profile);
};

/* One record for each chip and group of ranks. Its keys are identity columns. */
extern const struct result_view step_view;
/* One record for each target and group of kernels. Its keys are those of the kernel sums. */
extern const struct result_view group_view;
/* One record for each target and kernel. Its keys are columns that the spool keeps. */
extern const struct result_view detail_view;

#endif
