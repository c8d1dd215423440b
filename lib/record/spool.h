/* spool.h - records set aside until they can be used. What does not fit in one block waits in a
 * temporary file, and a failure to use that file ends the program. */
#ifndef PROF_RECORD_SPOOL_H
#define PROF_RECORD_SPOOL_H

#include "value.h"

struct spool;

/* Keeps the first `width` values of each record. */
struct spool *spool_new(size_t width);
void spool_free(struct spool *spool);

void spool_put(struct spool *spool, const struct record *record);
/* The same in two steps, without the file and line: any thread packs values into a batch of its
 * own, and one thread at a time hands a batch over, which empties it. */
void spool_pack(const struct spool *spool, struct buffer *batch, const struct value *values);
void spool_put_batch(struct spool *spool, struct buffer *batch);

/* Goes back to the first record. Nothing may be put after that. */
void spool_rewind(struct spool *spool);
/* The next record, valid until the next call; NULL after the last. */
const struct record *spool_next(struct spool *spool);

#endif
