/* query.h - jq expressions over records, through libjq. One query serves one thread. */
#ifndef PROF_CLI_QUERY_H
#define PROF_CLI_QUERY_H

#include "record/value.h"

#include <jv.h>

struct query;

/* An expression that does not compile is misuse; `option` names it in the message. */
struct query *query_new(const char *expression, const char *option);
void query_free(struct query *query);

/* Wants the columns that the expression can see. Where it only picks columns by name, those are
 * enough, and names that are new are added; any other expression takes all. */
void query_want(const char *expression, struct schema *schema);
/* Wants the columns that it names; false, with none, if it may reach others too. */
bool query_want_named(const char *expression, struct schema *schema);

/* Starts on the record's wanted columns, with times as numbers of microseconds. */
void query_start(struct query *query, const struct schema *schema, const struct value *record);
/* Gives the next result, which the caller frees; false after the last, or on an error. */
bool query_next(struct query *query, jv *result);
/* What went wrong since query_start(), or NULL. */
const char *query_error(const struct query *query);

#endif
