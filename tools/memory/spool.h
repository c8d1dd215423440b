/* spool.h - records set aside in a temporary file. A failure to write it ends the program. */
#ifndef PROF_MEMORY_SPOOL_H
#define PROF_MEMORY_SPOOL_H

#include "io/reader.h"

struct spool;

/* Keeps the first `width` values of each record. */
struct spool *spool_new(size_t width);
void spool_free(struct spool *spool);

void spool_put(struct spool *spool, const struct record *record);
/* Gives the records back in their order. */
void spool_replay(struct spool *spool, void (*take)(void *context, const struct record *record),
                  void *context);

#endif
