/* rows.h - a bounded run of records, held until their columns or widths are known. */
#ifndef PROF_TABLE_ROWS_H
#define PROF_TABLE_ROWS_H

#include "record/record.h"

enum { HELD_ROWS = 10000, HELD_BYTES = 4 << 20 };

/* So many bytes may be read past the end of any text in a row. */
enum { ROW_PADDING = 16 };

struct row {
    const struct value *values;
    uint32_t count, longest; /* the latter is the length of its longest text */
    size_t bytes;
};

/* Zeroed, it is empty. */
struct rows {
    struct row *items;
    size_t count, capacity, bytes;
    struct arena arena;
};

struct row row_copy(struct arena *arena, const struct value *values, size_t count);

/* Each of these returns whether there is room for another. The first keeps a copy. */
bool rows_add(struct rows *rows, const struct value *values, size_t count);
bool rows_borrow(struct rows *rows, struct row row);
void rows_clear(struct rows *rows);
void rows_free(struct rows *rows);

#endif
