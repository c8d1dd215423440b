/* condition.h - whether records meet a jq expression, as libjq answers.
 * One condition serves one thread. */
#ifndef PROF_CLI_CONDITION_H
#define PROF_CLI_CONDITION_H

#include "query.h"

struct condition;

/* The schema has its last column by now. `option` names the expression in messages. */
struct condition *condition_new(const char *expression, const char *option,
                                const struct schema *schema);
void condition_free(struct condition *condition);

/* A record on which the expression fails does not meet it, and is reported. */
bool condition_holds(struct condition *condition, const struct record *record);

#endif
