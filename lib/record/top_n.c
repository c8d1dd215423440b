/* top_n.c - sorting records. A record costs 16 bytes a column, and its text. */
#include "top_n.h"

#include <math.h>

enum { SLACK_ROWS = 1024 };

struct row {
    struct value *values; /* the used columns, the keys first, followed by their text */
    double hint;          /* the first key as a number, or NaN: decides most comparisons */
    uint64_t arrival;
};

struct top_n {
    const struct sort_key *keys;
    size_t key_count, width, bytes;
    int64_t limit;
    uint64_t arrivals;
    struct {
        size_t *items;
        size_t count, capacity;
    } held;
    struct {
        struct row *items;
        size_t count, capacity;
    } rows;
};

struct top_n *top_n_new(const struct sort_key *keys, size_t key_count, const bool *used,
                        size_t width, int64_t limit)
{
    struct top_n *top_n = allocate(1, sizeof *top_n);
    *top_n = (struct top_n){ .keys = keys, .key_count = key_count, .width = width, .limit = limit };
    for (size_t i = 0; i < key_count; i++)
        APPEND(&top_n->held, keys[i].column);
    for (size_t i = 0; i < width; i++)
        if (used[i])
            APPEND(&top_n->held, i);
    return top_n;
}

static void keep_first(struct top_n *top_n, size_t count)
{
    while (top_n->rows.count > count)
        free(top_n->rows.items[--top_n->rows.count].values);
}

void top_n_free(struct top_n *top_n)
{
    if (!top_n)
        return;
    keep_first(top_n, 0);
    free(top_n->rows.items);
    free(top_n->held.items);
    free(top_n);
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct top_n *top_n = context;
    const struct row *a = left, *b = right;
    if (islessgreater(a->hint, b->hint))
        return top_n->keys[0].descending ? COMPARE(b->hint, a->hint) : COMPARE(a->hint, b->hint);
    for (size_t i = 0; i < top_n->key_count; i++) {
        const struct value x = a->values[i], y = b->values[i];
        const bool reverse = top_n->keys[i].descending && known(x) && known(y);
        const int order = reverse ? value_compare(y, x) : value_compare(x, y);
        if (order)
            return order;
    }
    return COMPARE(a->arrival, b->arrival);
}

static void sort_and_cut(struct top_n *top_n)
{
    if (top_n->key_count && top_n->rows.count)
        qsort_r(top_n->rows.items, top_n->rows.count, sizeof(struct row), compare_rows, top_n);
    if (top_n->limit >= 0)
        keep_first(top_n, (size_t)top_n->limit);
}

static double hint_of(struct value value)
{
    double number;
    if (value.tag == TAG_INTEGER || value.tag == TAG_REAL)
        return value.tag == TAG_REAL ? value.real : (double)value.integer;
    return value.tag == TAG_LITERAL && parse_real(value_text(value), &number) ? number : NAN;
}

void top_n_add(struct top_n *top_n, const struct value *record)
{
    size_t size = top_n->held.count * sizeof *record;
    for (size_t i = 0; i < top_n->held.count; i++)
        size += value_text(record[top_n->held.items[i]]).length;
    struct value *values = reallocate(NULL, 1, size);
    char *text = (char *)(values + top_n->held.count);
    for (size_t i = 0; i < top_n->held.count; i++) {
        values[i] = record[top_n->held.items[i]];
        if (i < top_n->key_count)
            values[i] = value_or_unknown(values[i], !top_n->keys[i].is_text);
        if (holds_text(values[i])) {
            values[i].at = memcpy(text, values[i].at, values[i].length);
            text += values[i].length;
        }
    }
    const double hint = top_n->key_count ? hint_of(record[top_n->keys[0].column]) : NAN;
    APPEND(&top_n->rows, (struct row){ values, hint, top_n->arrivals++ });
    top_n->bytes += size;
    if (top_n->limit >= 0 && top_n->rows.count / 2 > (uint64_t)top_n->limit + SLACK_ROWS)
        sort_and_cut(top_n);
}

size_t top_n_bytes(const struct top_n *top_n)
{
    return top_n->bytes;
}

void top_n_drain(struct top_n *top_n, void (*take)(void *context, const struct value *record),
                 void *context)
{
    struct value *record = allocate(top_n->width, sizeof *record);
    sort_and_cut(top_n);
    for (size_t row = 0; row < top_n->rows.count; row++) {
        for (size_t i = 0; i < top_n->held.count; i++)
            record[top_n->held.items[i]] = top_n->rows.items[row].values[i];
        take(context, record);
    }
    keep_first(top_n, 0);
    top_n->bytes = 0;
    free(record);
}
