/* caveats.h - what the user should know before trusting a prediction. */
#ifndef PREDICT_CAVEATS_H
#define PREDICT_CAVEATS_H

#include "profile.h"

/* Warns of kernels with incomplete data, of counters that do not fit the source chip, and of chip
 * figures that a fallback replaced. Returns false, with an error, if the source chip lacks a rate
 * that the profile needs. */
bool report_caveats(const struct profile *profile, const struct chips *chips);

#endif
