/* chunk.h - a run of whole records, and what one thread needs to convert them. */
#ifndef PROF_IO_CHUNK_H
#define PROF_IO_CHUNK_H

#include "consumer.h"
#include "plan.h"
#include "scan.h"

enum { BATCH_ROWS = 32 };

/* What stays the same from chunk to chunk, and is shared by the threads. */
struct reading {
    const struct header *header;
    const struct consumer *consumer;
    struct plan plan;
    size_t record_size; /* in values */
    struct {
        size_t *items;
        size_t count, capacity;
    } wanted, absent; /* the columns that take() sees; those that are read, and no field fills */
    struct read_settings settings;
    bool is_numbered; /* see struct source */

    size_t label_cell; /* see odd_rows.h */
    bool (*mend)(struct value *record, const struct layout *layout);
    enum scanner scanner;
};

struct chunk {
    const struct reading *reading;
    unsigned worker;
    char *bytes; /* followed by SCAN_PADDING more */
    size_t length;
    bool is_last, cut_short; /* the input ends here; and without a newline */
    bool at_other_header;    /* converting stopped at a second header, on record.line */
    struct scan scan;
    struct buffer rewritten; /* by libcsv */
    struct json json;
    struct converter converter;
    struct value *batch_values; /* BATCH_ROWS records */
    struct value *values;       /* one of those */
    struct record record;       /* the one at hand, with those values */
    struct buffer kept;         /* for take(): each record's line and wanted values */
    struct text late_key;       /* an NDJSON key for which there is no column */
};

/* Each of these shortens the chunk to its whole records, counts their lines in scan.lines, and
 * returns how many of the bytes that it had they were. */
size_t chunk_cut_table(struct chunk *chunk);
size_t chunk_cut_ndjson(struct chunk *chunk);

/* Each of these fills in chunk->values and calls chunk_emit(), record by record. */
void chunk_convert_table(struct chunk *chunk);
void chunk_convert_ndjson(struct chunk *chunk);

void chunk_emit(struct chunk *chunk);
/* Gives take() the records that were emitted. */
void chunk_pass_kept(struct chunk *chunk);

void chunk_bad_cell(const struct chunk *chunk, const struct field *field, const char *expected,
                    struct text found);

#endif
