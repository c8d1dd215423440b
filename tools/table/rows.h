/* rows.h - a bounded run of records, held until their columns or widths are known. */
#ifndef PROF_TABLE_ROWS_H
#define PROF_TABLE_ROWS_H

#include "record/record.h"

enum { HELD_ROWS = 10000, HELD_BYTES = 4 << 20 };

struct row {
    const struct value *values;
    size_t count;
};

/* Zeroed, it is empty. */
struct rows {
    struct row *items;
    size_t count, capacity, bytes;
    struct arena arena;
};

/* Keeps a copy. Returns whether there is room for another. */
bool rows_add(struct rows *rows, const struct value *values, size_t count);
void rows_clear(struct rows *rows);
void rows_free(struct rows *rows);

#endif
