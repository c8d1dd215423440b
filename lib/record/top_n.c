/* top_n.c - records as items of the sorter. */
#include "top_n.h"

#include "packed.h"
#include "sorter.h"

enum { SLACK_ROWS = 1024 };

struct row {
    size_t size;
    uint64_t hint; /* of two rows whose hints differ, the lower comes first */
    uint64_t arrival;
    uint32_t key_count;
    char packed[]; /* each key, after a byte for whether it descends; then the used columns */
};

struct top_n {
    const struct sort_key *keys;
    size_t key_count, width;
    const bool *used;
    uint64_t limit;
    struct sorter *sorter;
    uint64_t arrivals, held;
    uint64_t worst_hint; /* a row with a higher one comes after `limit` others */
    size_t bytes;
    struct buffer row;
};

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->hint != b->hint)
        return COMPARE(a->hint, b->hint);
    const char *in_a = a->packed, *in_b = b->packed;
    for (uint32_t i = 0; i < a->key_count; i++) {
        const bool descending = *in_a++;
        in_b++;
        const struct value x = value_unpack(&in_a), y = value_unpack(&in_b);
        const bool reverse = descending && known(x) && known(y);
        const int order = reverse ? value_compare(y, x) : value_compare(x, y);
        if (order)
            return order;
    }
    return COMPARE(a->arrival, b->arrival);
}

struct top_n *top_n_new(const struct sort_key *keys, size_t key_count, const bool *used,
                        size_t width, int64_t limit)
{
    struct top_n *top_n = allocate(1, sizeof *top_n);
    *top_n = (struct top_n){ .keys = keys,
                             .key_count = key_count,
                             .width = width,
                             .used = used,
                             .limit = limit < 0 ? UINT64_MAX : (uint64_t)limit,
                             .sorter = sorter_new(SIZES_VARY, compare_rows),
                             .worst_hint = UINT64_MAX };
    return top_n;
}

void top_n_free(struct top_n *top_n)
{
    if (!top_n)
        return;
    sorter_free(top_n->sorter);
    buffer_free(&top_n->row);
    free(top_n);
}

static struct value key_of(const struct sort_key *key, const struct value *record)
{
    return value_or_unknown(record[key->column], !key->is_text);
}

/* As much of value_compare()'s order as fits in 64 bits: numbers, and in the upper half, text. */
static uint64_t hint_of(struct value value, bool descending)
{
    const uint64_t top_bit = 1ULL << 63;
    uint64_t bits = 0;
    double number = value.tag == TAG_INTEGER ? (double)value.integer : value.real;
    if (!known(value))
        return UINT64_MAX;
    if (!holds_text(value) ||
        (value.tag == TAG_LITERAL && parse_real(value_text(value), &number))) {
        memcpy(&bits, &number, sizeof bits);
        bits = (number < 0 ? ~bits : bits | top_bit) >> 1;
    } else {
        memcpy(&bits, value.at, MIN(value.length, sizeof bits));
        bits = top_bit | __builtin_bswap64(bits) >> 1;
    }
    return descending ? ~bits : bits;
}

static const struct row *pack_row(struct top_n *top_n, const struct value *record, uint64_t hint)
{
    static const char padding[sizeof(struct row)];
    struct buffer *bytes = &top_n->row;
    bytes->length = 0;
    buffer_add(bytes, padding, offsetof(struct row, packed));
    for (size_t i = 0; i < top_n->key_count; i++) {
        buffer_add_char(bytes, (char)top_n->keys[i].descending);
        value_pack(bytes, key_of(&top_n->keys[i], record));
    }
    for (size_t i = 0; i < top_n->width; i++)
        if (top_n->used[i])
            value_pack(bytes, record[i]);
    buffer_add(bytes, padding, -bytes->length % sizeof(size_t));

    struct row *row = (struct row *)bytes->bytes;
    row->size = bytes->length;
    row->hint = hint;
    row->arrival = top_n->arrivals++;
    row->key_count = (uint32_t)top_n->key_count;
    return row;
}

static void hold(void *context, const void *item)
{
    struct top_n *top_n = context;
    const struct row *row = item;
    sorter_add(top_n->sorter, row);
    top_n->held++;
    top_n->bytes += row->size;
}

struct draining {
    struct top_n *top_n;
    uint64_t left;
    void (*take)(void *context, const struct value *record); /* NULL holds the rows again */
    void *context;
    struct value *record;
};

static void pass_on(void *context, const void *item)
{
    struct draining *draining = context;
    struct top_n *top_n = draining->top_n;
    const struct row *row = item;
    if (!draining->left)
        return;
    if (!--draining->left)
        top_n->worst_hint = row->hint;
    if (!draining->take) {
        hold(top_n, row);
        return;
    }
    const char *at = row->packed;
    for (size_t i = 0; i < top_n->key_count; i++) {
        at++;
        value_unpack(&at);
    }
    for (size_t i = 0; i < top_n->width; i++)
        if (top_n->used[i])
            draining->record[i] = value_unpack(&at);
    draining->take(draining->context, draining->record);
}

void top_n_drain(struct top_n *top_n, void (*take)(void *context, const struct value *record),
                 void *context)
{
    struct draining draining = { top_n, top_n->limit, take, context,
                                 allocate(top_n->width, sizeof(struct value)) };
    struct sorter *full = top_n->sorter;
    top_n->sorter = sorter_new(SIZES_VARY, compare_rows);
    top_n->held = top_n->bytes = 0;
    sorter_drain(full, pass_on, &draining);
    sorter_free(full);
    free(draining.record);
}

void top_n_add(struct top_n *top_n, const struct value *record)
{
    const struct sort_key *first = top_n->keys;
    const uint64_t hint = top_n->key_count ? hint_of(key_of(first, record), first->descending) : 0;
    if (hint > top_n->worst_hint)
        return;
    hold(top_n, pack_row(top_n, record, hint));
    if (top_n->held > SLACK_ROWS && (top_n->held - SLACK_ROWS) / 2 > top_n->limit)
        top_n_drain(top_n, NULL, NULL);
}

size_t top_n_bytes(const struct top_n *top_n)
{
    return top_n->bytes;
}
