/* reader.h - records from one CSV, TSV or NDJSON input, ours or the vendor's.
 * The input is cut into chunks, which threads convert side by side; memory is a chunk for each.
 * Where chunks end depends on the bytes alone, never on the number of threads. */
#ifndef PROF_IO_READER_H
#define PROF_IO_READER_H

#include "consumer.h"
#include "source.h"

struct reader;

/* Reads up to the header of a table or of NDJSON; NULL if that fails. The source stays the
 * caller's. */
struct reader *reader_open(struct source *source, struct candidates candidates);
void reader_close(struct reader *reader);

const struct layout *reader_layout(const struct reader *reader);

/* Passes on the records, and reports the bad ones. The consumer's schema is of the layout's kind or
 * of none. False if the input failed before its end. */
bool reader_run(struct reader *reader, const struct consumer *consumer,
                struct read_settings settings);

/* Reads the input as this kind, whatever its header suggests. False if it lacks a column. */
bool reader_assume(struct reader *reader, const struct kind *kind);

#endif
