/* condition.c - asking libjq what the memo does not know. */
#include "condition.h"

#include "memo.h"

#include <pthread.h>

/* libjq answers about this often in the time that it takes to compile an expression. */
enum { ASKS_BEFORE_COMPILING = 20000 };

enum answer { NOT_ASKED, HOLDS, FAILS };

struct condition {
    const char *expression, *option;
    const struct schema *schema;
    struct query *own; /* NULL while it takes turns with other threads */
    size_t asks;

    struct schema named; /* what libjq is shown, if there is a memo */
    size_t columns[MEMO_MOST_COLUMNS];
    struct memo *memo; /* NULL if the expression may read the whole record */
};

struct condition *condition_new(const char *expression, const char *option,
                                const struct schema *schema)
{
    struct condition *condition = allocate(1, sizeof *condition);
    *condition = (struct condition){ expression, option, schema };
    struct schema *named = &condition->named;
    struct query_names names = query_names(expression);
    const bool remembers = names.are_all && names.count <= MEMO_MOST_COLUMNS;
    for (size_t i = 0; remembers && i < names.count; i++) {
        const size_t column = schema_find_exact(schema, names.items[i].text);
        if (column == NOT_FOUND || !schema->wanted[column])
            continue;
        const size_t at = schema_add(named, schema->columns[column]);
        named->wanted[at] = true;
        condition->columns[at] = column;
    }
    if (remembers)
        condition->memo = memo_new(expression, named->columns, named->count, sizeof(enum answer));
    query_names_free(&names);
    return condition;
}

void condition_free(struct condition *condition)
{
    if (!condition)
        return;
    query_free(condition->own);
    schema_free(&condition->named);
    memo_free(condition->memo);
    free(condition);
}

/* A failure is not remembered, so that each record's is reported. */
static enum answer run(const struct condition *condition, struct query *query,
                       const struct record *record, const struct value *shown)
{
    query_start(query, condition->memo ? &condition->named : condition->schema, shown);

    bool holds = false;
    for (jv result; !holds && query_next(query, &result); jv_free(result))
        holds = jv_get_kind(result) != JV_KIND_FALSE && jv_get_kind(result) != JV_KIND_NULL;
    if (!query_error(query))
        return holds ? HOLDS : FAILS;
    record_reject(record, "%s: %s", condition->option, query_error(query));
    return NOT_ASKED;
}

/* Threads that seldom ask take turns with the one query that is compiled already. */
static enum answer ask(struct condition *condition, const struct record *record,
                       const struct value *shown)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    if (++condition->asks == (condition->memo ? ASKS_BEFORE_COMPILING : 1))
        condition->own = query_new(condition->expression, condition->option);
    if (condition->own)
        return run(condition, condition->own, record, shown);
    pthread_mutex_lock(&turn);
    struct query *shared = query_new(condition->expression, condition->option);
    const enum answer answer = run(condition, shared, record, shown);
    query_free(shared);
    pthread_mutex_unlock(&turn);
    return answer;
}

bool condition_holds(struct condition *condition, const struct record *record)
{
    if (!condition->memo)
        return ask(condition, record, record->values) == HOLDS;
    struct value named[MEMO_MOST_COLUMNS];
    for (size_t i = 0; i < condition->named.count; i++)
        named[i] = record->values[condition->columns[i]];
    enum answer *answer = memo_answer(condition->memo, named);
    if (*answer == NOT_ASKED)
        *answer = ask(condition, record, named);
    return *answer == HOLDS;
}
