/* result.h - the records that prof-table writes, under the columns of all its inputs together. */
#ifndef PROF_TABLE_RESULT_H
#define PROF_TABLE_RESULT_H

#include "pages.h"

struct result {
    const struct options *options;
    struct table_settings settings; /* with no style for CSV, TSV and NDJSON */
    struct schema schema;
    struct value *record;   /* the next one, indexed like the schema */
    struct rows first;      /* held while columns may still be added */
    struct output *output;  /* NULL while columns may still be added */
    struct pages *pages;    /* NULL without a style */
    struct groups *columns; /* from a name to its index + 1, or NOT_FOUND */
    int64_t count;          /* of the records so far */

    /* Each kind in a stream of several is a table of its own, and the members above start anew. */
    char *kind; /* NULL outside such a stream */
    struct per_kind per_kind;
    struct outfile *file; /* NULL until the first table is written */
};

void result_open(struct result *result, const struct options *options,
                 struct table_settings settings);
void result_close(struct result *result);

/* Ends the current table and starts one for `kind`, unless the current one is of that kind. */
void result_begin_kind(struct result *result, const char *kind);
/* Whether further records would only be dropped by --top. */
bool result_is_full(const struct result *result);

/* The index of the column, which is added if it is new. Once the header is written, a new column is
 * reported and gives NOT_FOUND. */
size_t result_column(struct result *result, struct text name, const char *path);
/* Passes on result->record, and clears it. */
void result_put(struct result *result);
void result_put_row(struct result *result, struct row row);

/* Whether records now go out as they come, so that they may be given to the pages or the output. */
bool result_streams(const struct result *result);

#endif
