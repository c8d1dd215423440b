/* spool.h - kernels set aside in a temporary file, because which of them count (the last step, the
 * first rank) is known only at the end of the input. */
#ifndef PREDICT_SPOOL_H
#define PREDICT_SPOOL_H

#include "kernel.h"

struct spool;

/* A failure of any of these ends the program. */
struct spool *spool_new(void);
void spool_free(struct spool *spool);

/* Adds a kernel to a thread's own batch. */
void spool_encode(struct buffer *batch, const struct value *kernel, const struct split *split);
/* Writes the batch and empties it. One thread at a time. */
void spool_write(struct spool *spool, struct buffer *batch);

void spool_rewind(struct spool *spool);
/* Sets the place, step, name, type, core, data types and duration of a kernel record, which last
 * until the next call. False at the end. */
bool spool_next(struct spool *spool, struct value *kernel, struct split *split);

#endif
