/* result.h - the records that prof-table writes, under the columns of all its inputs together. */
#ifndef PROF_TABLE_RESULT_H
#define PROF_TABLE_RESULT_H

#include "table.h"

struct result {
    const struct options *options;
    struct table_settings settings; /* with no style for CSV, TSV and NDJSON */
    struct schema schema;
    struct value *record;  /* the next one, indexed like the schema */
    struct rows first;     /* held while columns may still be added */
    struct output *output; /* NULL until then */
    struct table table;
    struct groups *columns; /* from a name to its index + 1, or NOT_FOUND */
};

void result_open(struct result *result, const struct options *options,
                 struct table_settings settings);
void result_close(struct result *result);

/* The index of the column, added if it is new. NOT_FOUND, reported, once it is too late for that.
 */
size_t result_column(struct result *result, struct text name, const char *path);
/* Passes on result->record, and clears it. */
void result_put(struct result *result);

#endif
