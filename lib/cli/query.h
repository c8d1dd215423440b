/* query.h - jq expressions over records, through libjq. One query serves one thread. */
#ifndef PROF_CLI_QUERY_H
#define PROF_CLI_QUERY_H

#include "ascend/ascend.h"

#include <jv.h>

struct query;

/* An expression that does not compile is misuse; `option` names it in the message. */
struct query *query_new(const char *expression, const char *option);
void query_free(struct query *query);

struct query_name {
    struct text text;      /* borrowed from the expression */
    bool is_only_compared; /* with constants, as in .duration_us > 1000 */
};

/* The columns that an expression names, as in .type or .["Duration(us)"], once each. */
struct query_names {
    struct query_name *items;
    size_t count, capacity;
    bool are_all; /* its results depend on nothing else */
    struct {
        double *items; /* the numbers that they are compared with */
        size_t count, capacity;
    } bounds;
};

/* A NULL expression names none. */
struct query_names query_names(const char *expression);
void query_names_free(struct query_names *names);

/* The number that jq takes the value for, if any. */
bool query_number(struct value value, const struct column *column, double *number);

/* Starts on the record's wanted columns, with times as numbers of microseconds. */
void query_start(struct query *query, const struct schema *schema, const struct value *record);
/* Gives the next result, which the caller frees; false after the last, or on an error. */
bool query_next(struct query *query, jv *result);
/* What went wrong since query_start(), or NULL. */
const char *query_error(const struct query *query);

#endif
