/* encode.h - records as lines of CSV, TSV or NDJSON. TSV is quoted as CSV is. */
#ifndef PROF_IO_ENCODE_H
#define PROF_IO_ENCODE_H

#include "record/record.h"

enum format { FORMAT_CSV, FORMAT_TSV, FORMAT_NDJSON };

struct encoder;

/* For the schema's columns at `chosen`, which it copies. Threads may share it. `section` is the
 * records' kind if they are one of several in a stream, else NULL. */
struct encoder *encoder_new(enum format format, const struct schema *schema, const size_t *chosen,
                            size_t count, const char *section);
void encoder_free(struct encoder *encoder);

void encode_header(const struct encoder *encoder, struct buffer *to);
void encode_record(const struct encoder *encoder, struct buffer *to, const struct value *record);

/* Appends a CSV cell, quoted if it must be. */
void csv_append_cell(struct buffer *buffer, struct text cell, char separator);

#endif
