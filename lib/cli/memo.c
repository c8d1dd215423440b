/* memo.c - holds about 4 MB at most, and then starts afresh. */
#include "memo.h"

enum { MOST_KEY_BYTES = 2 << 20 };

struct memo {
    const struct column *columns;
    size_t column_count, answer_size;
    bool is_only_compared[MEMO_MOST_COLUMNS];
    struct query_names names;
    struct groups *answers;
    size_t key_bytes;
};

static void forget(struct memo *memo)
{
    groups_free(memo->answers);
    memo->answers = groups_new(memo->column_count + 1, memo->answer_size);
    memo->key_bytes = 0;
}

struct memo *memo_new(const char *expression, const struct column *columns, size_t column_count,
                      size_t answer_size)
{
    struct memo *memo = allocate(1, sizeof *memo);
    *memo = (struct memo){ columns, column_count, answer_size, .names = query_names(expression) };
    for (size_t i = 0; memo->names.are_all && i < memo->names.count; i++)
        for (size_t column = 0; column < column_count; column++)
            if (text_is(memo->names.items[i].text, columns[column].name))
                memo->is_only_compared[column] = memo->names.items[i].is_only_compared;
    forget(memo);
    return memo;
}

void memo_free(struct memo *memo)
{
    if (!memo)
        return;
    query_names_free(&memo->names);
    groups_free(memo->answers);
    free(memo);
}

/* Numbers that lie alike among the bounds compare alike with them, so this stands for them all. */
static struct value place_among_bounds(const struct query_names *names, double number)
{
    int64_t place = 0;
    for (size_t i = 0; i < names->bounds.count; i++)
        place += COMPARE(number, names->bounds.items[i]);
    return integer_value(place);
}

/* The key is the values, and then a bit for each that is a literal: jq tells 1 from "1". */
static void make_key(const struct memo *memo, const struct value *values, struct value *key)
{
    int64_t literals = 0;
    double number;
    for (size_t i = 0; i < memo->column_count; i++) {
        key[i] = values[i];
        if (memo->is_only_compared[i] && key[i].tag != TAG_TEXT &&
            query_number(key[i], &memo->columns[i], &number))
            key[i] = place_among_bounds(&memo->names, number);
        literals = literals << 1 | (key[i].tag == TAG_LITERAL);
    }
    key[memo->column_count] = integer_value(literals);
}

void *memo_answer(struct memo *memo, const struct value *values)
{
    struct value key[MEMO_MOST_COLUMNS + 1];
    make_key(memo, values, key);
    void *answer = groups_find(memo->answers, key, NULL);
    if (answer)
        return answer;
    if (memo->key_bytes > MOST_KEY_BYTES)
        forget(memo);
    for (size_t i = 0; i <= memo->column_count; i++)
        memo->key_bytes += 2 * sizeof *key + value_text(key[i]).length;
    return groups_get(memo->answers, key, NULL);
}
