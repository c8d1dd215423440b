/* record_file.h - records of one kind in a temporary file, in a form that is several times faster
 * to read than a table. It is for the tools of one build on one machine. A failure to use the file
 * ends the program. */
#ifndef PROF_IO_RECORD_FILE_H
#define PROF_IO_RECORD_FILE_H

#include "consumer.h"

#include <stdio.h>

enum { RECORD_FILE_COLUMNS = 252 }; /* the most that a kind may have */

struct record_file;

/* For writing or for reading, from where the file stands. Only the wanted columns are written, or
 * passed on. The file and the schema stay the caller's. */
struct record_file *record_file_new(FILE *file, const struct schema *schema);
void record_file_free(struct record_file *records);

/* A record without values says that the next ones come from its file. */
void record_file_put(struct record_file *records, const struct record *record);
void record_file_flush(struct record_file *records);
/* Whether a reader would give back all of the column's values, had they been put in a table. It
 * would refuse text that is not UTF-8, for one. */
bool record_file_equals_table(const struct record_file *records, size_t column);

/* The next of what was put, valid until the next call; NULL after the last. */
const struct record *record_file_next(struct record_file *records);
/* As reader_run() does. The records are said to come from `path`. */
void record_file_run(FILE *file, const char *path, const struct consumer *consumer,
                     struct read_settings settings);

#endif
