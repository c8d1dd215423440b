/* caveats.h - what the user should know before trusting a prediction. */
#ifndef PREDICT_CAVEATS_H
#define PREDICT_CAVEATS_H

#include "profile.h"

/* Warns of kernels that lack something, of counters that belie the source, and of missing figures
 * that were stood in for. Returns false, with an error, if the source lacks one that it needs. */
bool report_caveats(const struct profile *profile, const struct chips *chips);

#endif
