/* rows.c - copies of records, up to HELD_ROWS or HELD_BYTES. */
#include "rows.h"

/* The most bytes between two texts that are copied together: a separator, quotes, empty cells. */
enum { WIDEST_GAP = 3 };

/* The texts of a record mostly lie in its line as they were read, and are then copied at once. */
static void copy_texts(struct value *copy, const struct value *values, size_t count, char *to)
{
    const char *run = "";
    size_t length = 0;

    for (const struct value *value = values; value < values + count; value++, copy++) {
        *copy = *value;
        if (!value->length)
            continue;
        size_t offset = (uintptr_t)value->at - (uintptr_t)run;
        if (offset - length > WIDEST_GAP || !length) {
            to = mempcpy(to, run, length);
            run = value->at;
            offset = 0;
        }
        copy->at = to + offset;
        length = offset + value->length;
    }
    memset(mempcpy(to, run, length), 0, ROW_PADDING);
}

struct row row_copy(struct arena *arena, const struct value *values, size_t count)
{
    struct row row = { .count = (uint32_t)count, .bytes = count * sizeof *values };

    for (size_t i = 0; i < count; i++) {
        row.bytes += values[i].length;
        row.longest = MAX(row.longest, values[i].length);
    }
    struct value *copy = arena_allocate(arena, row.bytes + count * WIDEST_GAP + ROW_PADDING);
    copy_texts(copy, values, count, (char *)(copy + count));
    row.values = copy;
    return row;
}

bool rows_add(struct rows *rows, const struct value *values, size_t count)
{
    return rows_borrow(rows, row_copy(&rows->arena, values, count));
}

bool rows_borrow(struct rows *rows, struct row row)
{
    APPEND(rows, row);
    rows->bytes += row.bytes;
    return rows->count < HELD_ROWS && rows->bytes < HELD_BYTES;
}

void rows_clear(struct rows *rows)
{
    rows->count = rows->bytes = 0;
    arena_reset(&rows->arena);
}

void rows_free(struct rows *rows)
{
    free(rows->items);
    arena_free(&rows->arena);
}
