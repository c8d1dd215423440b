/* reference.h - the two files that DrivingSDK's performance_predictor.py writes. */
#ifndef PREDICT_REFERENCE_H
#define PREDICT_REFERENCE_H

#include "profile.h"

/* Makes the directory if need be. The profile must have spooled kernels and a predicted rank. The
 * files appear only if nothing has failed. */
void reference_write(const char *directory, const struct profile *profile);

/* It is misuse if one of the files would replace `input`, which may be NULL. */
void reference_protect(const char *directory, const char *input);

#endif
