/* views.h - a study as records: whole steps, groups of kernels, or single kernels. */
#ifndef PREDICT_VIEWS_H
#define PREDICT_VIEWS_H

#include "profile.h"

/* A record is its keys, followed by the view's own columns. */
struct result_view {
    void (*add_columns)(struct schema *result, enum model model);
    /* The study has some rank predicted. The keys are columns of kernels. */
    void (*write)(struct grouping *grouping, const struct profile *profile);
};

/* Its keys are columns of the place. */
extern const struct result_view step_view;
/* Its keys are those of the study's census. */
extern const struct result_view group_view;
/* Its keys are columns that the spool keeps. */
extern const struct result_view detail_view;

#endif
