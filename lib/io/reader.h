/* reader.h - records from one CSV, TSV or NDJSON input, ours or the vendor's.
 * The input is cut into chunks, which threads convert side by side; memory is a chunk for each.
 * Where chunks end depends on the bytes alone, never on the number of threads. */
#ifndef PROF_IO_READER_H
#define PROF_IO_READER_H

#include "ascend/identity.h"
#include "cli/selection.h"
#include "file.h"
#include "layout.h"

struct record {
    const struct value *values; /* borrowed for the call, text included */
    const char *path;
    uint64_t line;
};

/* What a tool does with the records of one schema. Every function is optional. */
struct consumer {
    struct schema *schema;
    void *context;
    /* Before each input's records, once its columns are in the schema; false passes over it. */
    bool (*begin)(void *context, const struct layout *layout);
    /* Each record, on one of several threads; `worker`, below the number of jobs, tells which. */
    void (*work)(void *context, unsigned worker, const struct record *record);
    /* After each chunk that `worker` did: one call at a time, in the order of the input. */
    void (*settle)(void *context, unsigned worker);
    /* Each record: one call at a time, in the order of the input. The simplest to use. */
    void (*take)(void *context, const struct record *record);
};

struct reader;

/* Reads up to the header of a table or of NDJSON; NULL if that fails. `expected` may list private
 * kinds, and settles ties. The source stays the caller's. */
struct reader *reader_open(struct source *source, const struct kind *const *expected, size_t count);
void reader_close(struct reader *reader);

const struct layout *reader_layout(const struct reader *reader);
/* Reads the input as this kind, whatever its header suggests or lacks. */
void reader_assume(struct reader *reader, const struct kind *kind);

/* Adds the header's cells that the schema has no column for: under tidied names to a schema of the
 * layout's kind, and as they are spelled to a schema of no kind. */
void reader_add_columns(const struct reader *reader, struct schema *schema);

/* Whether the header has a cell for the schema's column. */
bool reader_has(const struct reader *reader, const struct schema *schema, size_t column);

/* Passes on the selected records, and reports the bad ones. The consumer's schema is of the
 * layout's kind or of none, and has been through selection_want(). It is changed only if it
 * `takes_all`. `identity` fills in what records lack. False if the input could not be read to its
 * end.
 */
bool reader_run(struct reader *reader, const struct consumer *consumer,
                const struct selection *selection, struct identity identity, unsigned jobs);

#endif
