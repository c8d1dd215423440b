/* sorter.h - any number of items, put in order within about 5 MB of memory, or 16 MB if their sizes
 * vary. What does not fit waits in a temporary file. A failure to use that file ends the program.
 */
#ifndef PROF_RECORD_SORTER_H
#define PROF_RECORD_SORTER_H

#include "base/base.h"

struct sorter;

/* As an `item_size`: each item begins with its own size, a size_t that keeps the next aligned. */
enum { SIZES_VARY = 0 };

struct sorter *sorter_new(size_t item_size, int (*compare)(const void *, const void *));
void sorter_free(struct sorter *sorter);

void sorter_add(struct sorter *sorter, const void *item);
/* Visits every item in order. Call it once, after the last sorter_add(). */
void sorter_drain(struct sorter *sorter, void (*visit)(void *context, const void *item),
                  void *context);

#endif
