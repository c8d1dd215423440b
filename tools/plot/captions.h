/* captions.h - the names and details of spans, set aside until it is known which are written. */
#ifndef PROF_PLOT_CAPTIONS_H
#define PROF_PLOT_CAPTIONS_H

#include "record/record.h"

struct captions;

/* A caption is `width` values, each of them text or unknown. */
struct captions *captions_new(size_t width);
void captions_free(struct captions *captions);

/* Returns the caption's handle. */
uint64_t captions_put(struct captions *captions, const struct value *values);
/* Nothing may be put after either of these. One caption can have several handles. */
bool captions_equal(struct captions *captions, uint64_t first, uint64_t second);
/* The texts are valid until the next call. */
void captions_get(struct captions *captions, uint64_t handle, struct value *values);

#endif
