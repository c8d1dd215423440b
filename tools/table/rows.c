/* rows.c - copies of records, up to HELD_ROWS or HELD_BYTES. */
#include "rows.h"

bool rows_add(struct rows *rows, const struct value *values, size_t count)
{
    struct value *copy = arena_allocate(&rows->arena, count * sizeof *copy);

    for (size_t i = 0; i < count; i++) {
        copy[i] = value_copy(&rows->arena, values[i]);
        rows->bytes += sizeof *copy + value_text(copy[i]).length;
    }
    APPEND(rows, (struct row){ copy, count });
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
