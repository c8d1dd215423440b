/* packed.h - records of one kind in a temporary file, in a form that is several times faster to
 * read than a table. It is for the tools of one build on one machine. A failure to use the file
 * ends the program. */
#ifndef PROF_IO_PACKED_H
#define PROF_IO_PACKED_H

#include "consumer.h"

#include <stdio.h>

enum { MAX_PACKED_COLUMNS = 252 };

struct packed;

/* For writing or for reading, from where the file stands. Only the wanted columns are written, or
 * passed on. The file and the schema stay the caller's. */
struct packed *packed_new(FILE *file, const struct schema *schema);
void packed_free(struct packed *packed);

/* A record without values says that the next ones come from its file. */
void packed_put(struct packed *packed, const struct record *record);
void packed_flush(struct packed *packed);
/* Whether a reader would give back all of the column's values, had they been put in a table. It
 * would refuse text that is not UTF-8, for one. */
bool packed_equals_table(const struct packed *packed, size_t column);

/* The next of what was put, valid until the next call; NULL after the last. */
const struct record *packed_next(struct packed *packed);
/* As reader_run() does. The records are said to come from `path`. */
void packed_run(FILE *file, const char *path, const struct consumer *consumer,
                struct read_settings settings);

#endif
