/* condition.c - remembering libjq's answers, in about 4 MB at most. */
#include "condition.h"

#include <pthread.h>

enum {
    MOST_NAMES = 32,
    MEMO_BYTES = 2 << 20,
    /* libjq answers about this often in the time that it takes to compile an expression. */
    ASKS_BEFORE_COMPILING = 20000
};

enum answer { NOT_ASKED, HOLDS, FAILS };

struct condition {
    const char *expression, *option;
    const struct schema *schema;
    struct query *own; /* NULL while it takes turns with other threads */
    size_t asks;

    struct schema named; /* what libjq is shown, if there is a memo */
    size_t columns[MOST_NAMES];
    bool is_only_compared[MOST_NAMES];
    struct query_names names;
    struct groups *memo; /* NULL if the expression may read the whole record */
    size_t memo_bytes;
};

static void forget(struct condition *condition)
{
    groups_free(condition->memo);
    condition->memo = groups_new(condition->named.count + 1, sizeof(enum answer));
    condition->memo_bytes = 0;
}

struct condition *condition_new(const char *expression, const char *option,
                                const struct schema *schema)
{
    struct condition *condition = allocate(1, sizeof *condition);
    *condition = (struct condition){ expression, option, schema, .names = query_names(expression) };
    const struct query_names *names = &condition->names;
    if (!names->are_all || names->count > MOST_NAMES)
        return condition;
    for (size_t i = 0; i < names->count; i++) {
        const size_t column = schema_find_exact(schema, names->items[i].text);
        if (column == NOT_FOUND || !schema->wanted[column])
            continue;
        const size_t at = schema_add(&condition->named, schema->columns[column]);
        condition->named.wanted[at] = true;
        condition->columns[at] = column;
        condition->is_only_compared[at] = names->items[i].is_only_compared;
    }
    forget(condition);
    return condition;
}

void condition_free(struct condition *condition)
{
    if (!condition)
        return;
    query_free(condition->own);
    query_names_free(&condition->names);
    schema_free(&condition->named);
    groups_free(condition->memo);
    free(condition);
}

/* A failure is not remembered, so that each record's is reported. */
static enum answer run(const struct condition *condition, struct query *query,
                       const struct record *record)
{
    struct value named[MOST_NAMES];
    for (size_t i = 0; i < condition->named.count; i++)
        named[i] = record->values[condition->columns[i]];
    if (condition->memo)
        query_start(query, &condition->named, named);
    else
        query_start(query, condition->schema, record->values);

    bool holds = false;
    for (jv result; !holds && query_next(query, &result); jv_free(result))
        holds = jv_get_kind(result) != JV_KIND_FALSE && jv_get_kind(result) != JV_KIND_NULL;
    if (!query_error(query))
        return holds ? HOLDS : FAILS;
    record_reject(record, "%s: %s", condition->option, query_error(query));
    return NOT_ASKED;
}

/* Threads that seldom ask take turns with the one query that is compiled already. */
static enum answer ask(struct condition *condition, const struct record *record)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    if (++condition->asks == (condition->memo ? ASKS_BEFORE_COMPILING : 1))
        condition->own = query_new(condition->expression, condition->option);
    if (condition->own)
        return run(condition, condition->own, record);
    pthread_mutex_lock(&turn);
    struct query *shared = query_new(condition->expression, condition->option);
    const enum answer answer = run(condition, shared, record);
    query_free(shared);
    pthread_mutex_unlock(&turn);
    return answer;
}

/* Numbers that lie alike among the bounds compare alike with them, so this stands for the number.
 */
static struct value place_among_bounds(const struct query_names *names, double number)
{
    int64_t place = 0;
    for (size_t i = 0; i < names->bounds.count; i++)
        place += COMPARE(number, names->bounds.items[i]);
    return integer_value(place);
}

/* The key is the named values, and then a bit for each that is a literal: jq tells 1 from "1". */
static void make_key(const struct condition *condition, const struct value *record,
                     struct value *key)
{
    int64_t literals = 0;
    double number;
    for (size_t i = 0; i < condition->named.count; i++) {
        key[i] = record[condition->columns[i]];
        if (condition->is_only_compared[i] && key[i].tag != TAG_TEXT &&
            query_number(key[i], &condition->named.columns[i], &number))
            key[i] = place_among_bounds(&condition->names, number);
        literals = literals << 1 | (key[i].tag == TAG_LITERAL);
    }
    key[condition->named.count] = integer_value(literals);
}

bool condition_holds(struct condition *condition, const struct record *record)
{
    if (!condition->memo)
        return ask(condition, record) == HOLDS;
    if (condition->memo_bytes > MEMO_BYTES)
        forget(condition);
    struct value key[MOST_NAMES + 1];
    make_key(condition, record->values, key);
    enum answer *answer = groups_get(condition->memo, key, NULL);
    if (*answer == NOT_ASKED) {
        *answer = ask(condition, record);
        for (size_t i = 0; i <= condition->named.count; i++)
            condition->memo_bytes += 2 * sizeof *key + value_text(key[i]).length;
    }
    return *answer == HOLDS;
}
