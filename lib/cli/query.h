/* query.h - jq expressions over records, through libjq. One query serves one thread. */
#ifndef PROF_CLI_QUERY_H
#define PROF_CLI_QUERY_H

#include "ascend/ascend.h"

#include <jv.h>

struct query;

/* An expression that does not compile is misuse; `option` names it in the message. */
struct query *query_new(const char *expression, const char *option);
void query_free(struct query *query);

/* The columns that an expression names, as in .type or .["Duration(us)"]. They borrow its text. */
struct query_names {
    struct text *items; /* the caller frees them */
    size_t count, capacity;
    bool are_all; /* it reaches the record in no other way, so it needs no other column */
};

struct query_names query_names(const char *expression);

/* Starts on the record's wanted columns, with times as numbers of microseconds. */
void query_start(struct query *query, const struct schema *schema, const struct value *record);
/* Gives the next result, which the caller frees; false after the last, or on an error. */
bool query_next(struct query *query, jv *result);
/* What went wrong since query_start(), or NULL. */
const char *query_error(const struct query *query);

#endif
