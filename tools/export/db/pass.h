/* pass.h - what rows.c shares with slices.c: the way from SQLite's values to a source's rows. */
#ifndef EXPORT_DB_PASS_H
#define EXPORT_DB_PASS_H

#include "connection.h"
#include "database.h"

/* In rows.c. The text is borrowed from `stored`. */
struct value text_cell(sqlite3_value *stored);

/* A cell's tag is its type in the file, and a real may be infinite. */
static inline void read_cell(struct value *cell, sqlite3_value *stored)
{
    const int type = sqlite3_value_type(stored);
    if (type == SQLITE_INTEGER)
        *cell = integer_value(sqlite3_value_int64(stored));
    else if (type == SQLITE_FLOAT)
        *cell = (struct value){ .real = sqlite3_value_double(stored), .tag = TAG_REAL };
    else
        *cell = type == SQLITE_NULL ? UNKNOWN : text_cell(stored);
}

/* Makes these cells the current row. */
static inline void rows_advance(struct rows *rows, const struct value *cells)
{
    enum { PROGRESS_ROWS = 1 << 14, TYPICAL_ROW_BYTES = 32 };
    rows->cells = cells;
    if (rows->texts.blocks)
        arena_reset(&rows->texts);
    if (++rows->number % PROGRESS_ROWS == 0)
        diag_progress((uint64_t)PROGRESS_ROWS * TYPICAL_ROW_BYTES);
}

/* One call of rows_each(). It starts again, in a plainer way, where a faster one has failed. */
struct pass {
    struct rows *rows;
    row_function *take;
    void *context;
    uint64_t taken_before; /* rows, in an earlier attempt */
};

static inline void pass_on(struct pass *pass, const struct value *cells)
{
    if (pass->taken_before) {
        pass->taken_before--;
        return;
    }
    rows_advance(pass->rows, cells);
    pass->take(pass->context, pass->rows);
}

/* In slices.c: the pass on several threads. It reports no damage. False if rows are left, as all
 * are where slices would not pay. */
bool slices_read(struct pass *pass);

#endif
