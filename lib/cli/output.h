/* output.h - records out, under --columns, --sort, --top, --output and the format options.
 * Streams, unless it sorts; then rows wait in TMPDIR, all of them or about twice --top. */
#ifndef PROF_CLI_OUTPUT_H
#define PROF_CLI_OUTPUT_H

#include "options.h"

struct output;

/* Open it before reading: it answers --list-columns and exits, and a column that the schema lacks
 * is misuse. Columns added to the schema later are not written. A failed write ends the program. */
struct output *output_open(const struct options *options, const struct schema *schema);
/* Writes the header even if no record came, unless the run has failed. The file of --output gets
 * its name only if nothing has failed, so give every warning first. */
void output_close(struct output *output);

/* For several kinds in one stream, the caller opens the file of --output, or stdout, and closes it
 * after the output of each kind. */
struct outfile *output_file(const struct options *options);
/* `kind` names the section; NULL writes the records as output_open() does. */
struct output *output_open_in(struct outfile *file, const struct options *options,
                              const struct schema *schema, const char *kind);

/* Answers --list-columns, and ends the program. */
_Noreturn void output_list_columns(const struct schema *schema);

/* Whether the column is written or sorted by, and so worth computing. */
bool output_uses(const struct output *output, size_t column);
/* The columns that are written, in order. */
const size_t *output_columns(const struct output *output, size_t *count);

/* The record is indexed like the schema. */
void output_put(struct output *output, const struct value *record);
/* Whether --top is reached, so that further records would be dropped. */
bool output_is_full(const struct output *output);

/* Sends the sorted and counted records to `render`, whole, for a tool with a format of its own.
 * Call it before the first record. Nothing is then written but what output_write() is given. */
void output_divert(struct output *output, void (*render)(void *context, const struct value *record),
                   void *context);
/* Passes on the records that sorting held back; output_close() does so too. */
void output_drain(struct output *output);
/* Under --line-buffered, bytes that are given together stay in one write. */
void output_write(struct output *output, struct text bytes);

/* For threads that prepare records side by side, and pass them on in turn. */
const struct encoder *output_encoder(const struct output *output);
/* A holder that keeps what --sort and --top would; NULL without either. */
struct top_n *output_new_top_n(const struct output *output);

#endif
