/* ranking.c - sorting records. A record costs 16 bytes a column, and its text. */
#include "ranking.h"

#include <math.h>

enum { SLACK_ROWS = 1024 };

struct row {
    struct value *values; /* the used columns, the keys first, followed by their text */
    double hint;          /* the first key as a number, or NaN: settles most comparisons */
    uint64_t arrival;
};

struct ranking {
    const struct ranking_key *keys;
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

struct ranking *ranking_new(const struct ranking_key *keys, size_t key_count, const bool *used,
                            size_t width, int64_t limit)
{
    struct ranking *ranking = allocate(1, sizeof *ranking);
    *ranking =
        (struct ranking){ .keys = keys, .key_count = key_count, .width = width, .limit = limit };
    for (size_t i = 0; i < key_count; i++)
        APPEND(&ranking->held, keys[i].column);
    for (size_t i = 0; i < width; i++)
        if (used[i])
            APPEND(&ranking->held, i);
    return ranking;
}

static void keep_first(struct ranking *ranking, size_t count)
{
    while (ranking->rows.count > count)
        free(ranking->rows.items[--ranking->rows.count].values);
}

void ranking_free(struct ranking *ranking)
{
    if (!ranking)
        return;
    keep_first(ranking, 0);
    free(ranking->rows.items);
    free(ranking->held.items);
    free(ranking);
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct ranking *ranking = context;
    const struct row *a = left, *b = right;
    if (islessgreater(a->hint, b->hint))
        return ranking->keys[0].descending ? COMPARE(b->hint, a->hint) : COMPARE(a->hint, b->hint);
    for (size_t i = 0; i < ranking->key_count; i++) {
        const struct value x = value_meant(a->values[i]), y = value_meant(b->values[i]);
        const bool reverse = ranking->keys[i].descending && known(x) && known(y);
        const int order = reverse ? value_compare(y, x) : value_compare(x, y);
        if (order)
            return order;
    }
    return COMPARE(a->arrival, b->arrival);
}

static void sort_and_cut(struct ranking *ranking)
{
    if (ranking->key_count && ranking->rows.count)
        qsort_r(ranking->rows.items, ranking->rows.count, sizeof(struct row), compare_rows,
                ranking);
    if (ranking->limit >= 0)
        keep_first(ranking, (size_t)ranking->limit);
}

static double hint_of(struct value value)
{
    double number;
    if (value.tag == TAG_INTEGER || value.tag == TAG_REAL)
        return value.tag == TAG_REAL ? value.real : (double)value.integer;
    return value.tag == TAG_LITERAL && parse_real(value_text(value), &number) ? number : NAN;
}

void ranking_add(struct ranking *ranking, const struct value *record)
{
    size_t size = ranking->held.count * sizeof *record;
    for (size_t i = 0; i < ranking->held.count; i++)
        size += value_text(record[ranking->held.items[i]]).length;
    struct value *values = reallocate(NULL, 1, size);
    char *text = (char *)(values + ranking->held.count);
    for (size_t i = 0; i < ranking->held.count; i++) {
        values[i] = record[ranking->held.items[i]];
        if (holds_text(values[i])) {
            values[i].at = memcpy(text, values[i].at, values[i].length);
            text += values[i].length;
        }
    }
    const double hint = ranking->key_count ? hint_of(record[ranking->keys[0].column]) : NAN;
    APPEND(&ranking->rows, (struct row){ values, hint, ranking->arrivals++ });
    ranking->bytes += size;
    if (ranking->limit >= 0 && ranking->rows.count / 2 > (uint64_t)ranking->limit + SLACK_ROWS)
        sort_and_cut(ranking);
}

size_t ranking_bytes(const struct ranking *ranking)
{
    return ranking->bytes;
}

void ranking_drain(struct ranking *ranking, void (*take)(void *context, const struct value *record),
                   void *context)
{
    struct value *record = allocate(ranking->width, sizeof *record);
    sort_and_cut(ranking);
    for (size_t row = 0; row < ranking->rows.count; row++) {
        for (size_t i = 0; i < ranking->held.count; i++)
            record[ranking->held.items[i]] = ranking->rows.items[row].values[i];
        take(context, record);
    }
    keep_first(ranking, 0);
    ranking->bytes = 0;
    free(record);
}
