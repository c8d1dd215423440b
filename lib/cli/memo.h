/* memo.h - the answers that a jq expression has given. Records that it cannot tell apart share one
 * answer, so most are never shown to libjq. One memo serves one thread. */
#ifndef PROF_CLI_MEMO_H
#define PROF_CLI_MEMO_H

#include "query.h"

enum { MEMO_MOST_COLUMNS = 63 };

struct memo;

/* The expression is shown these columns, and nothing else that varies. */
struct memo *memo_new(const char *expression, const struct column *columns, size_t column_count,
                      size_t answer_size);
void memo_free(struct memo *memo);

/* The place for the answer to these values, zeroed if they are new or were forgotten. It lasts
 * until the next call. */
void *memo_answer(struct memo *memo, const struct value *values);

#endif
