/* dialect.h - how one table was saved: everything that is guessed about a file that people may have
 * edited. It is decided once, from the first rows, and holds for the whole file. */
#ifndef PROF_IO_DIALECT_H
#define PROF_IO_DIALECT_H

#include "decimal_marks.h"
#include "layout.h"

struct dialect {
    char separator;      /* 0 for NDJSON */
    size_t padded_width; /* cells in a row that ends in spare separators */
    /* Its header and numbers are exactly as the tools write them. No spreadsheet has touched it
     * then, so nothing is guessed about its numbers, and a row of totals must be beyond doubt. */
    bool is_ours;
    /* A cell that most rows have a number in, and a header never; or NOT_FOUND. */
    size_t number_cell;
    struct votes {
        size_t points, commas;
    } marks; /* the numbers that show which decimal mark they use */
};

/* Finds the header among title rows, and the separator that goes with it unless one is `stated`.
 * Fills in the layout, and returns where the header ends: 0 if the text holds no whole row. */
size_t dialect_find(struct dialect *dialect, struct layout *layout, struct text text, char stated,
                    const struct candidates *candidates, struct arena *arena);

/* The decimal mark of one cell's numbers. `is_whole` is for counts, which have no fraction. */
enum decimal_mark dialect_decimal_mark(const struct dialect *dialect, const struct layout *layout,
                                       size_t cell, enum type type, bool is_whole);

#endif
