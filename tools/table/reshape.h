/* reshape.h - --jq: each result of an expression becomes a record. */
#ifndef PROF_TABLE_RESHAPE_H
#define PROF_TABLE_RESHAPE_H

#include "result.h"

struct reshape {
    struct query *query;
    const struct schema *input;
    struct result *result;
    struct arena arena; /* the text of one result */
};

void reshape_record(struct reshape *reshape, const struct record *record);

#endif
