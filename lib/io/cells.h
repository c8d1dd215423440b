/* cells.h - CSV as libcsv reads it: the authority on whatever is not plainly well formed. */
#ifndef PROF_IO_CELLS_H
#define PROF_IO_CELLS_H

#include "base/base.h"

struct cell_row {
    const struct text *cells; /* at most MAX_COLUMNS + 1; an empty line has none */
    size_t count;
    size_t end; /* bytes up to the end of its line */
};

/* Gives each whole row to `take` until that returns false. Rows end in LF, CRLF or CR, so text that
 * ends in CR has an unfinished row. Returns the end of the last row that was given. */
size_t cells_read(struct text text, char separator,
                  bool (*take)(void *context, const struct cell_row *row), void *context);

/* Appends the whole rows, line for line, in a form that the scanner finds regular. Returns how much
 * of the text they were. */
size_t cells_regularize(struct text text, char separator, struct buffer *to);

/* What a cell of regular CSV holds. Doubled quotes are undone in `arena`. */
struct text cell_unquote(struct text raw, struct arena *arena);

#endif
