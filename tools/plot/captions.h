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
/* The texts are valid until the next call. Nothing may be put after that. */
void captions_get(struct captions *captions, uint64_t handle, struct value *values);

#endif
