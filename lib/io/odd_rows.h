/* odd_rows.h - rows of a table that are no records: headers that cat left, and what people add in a
 * spreadsheet. The cells are out of their quotes, and trimmed. */
#ifndef PROF_IO_ODD_ROWS_H
#define PROF_IO_ODD_ROWS_H

#include "header.h"

bool row_repeats_header(const struct header *header, const struct text *cells, size_t count);
/* Whether it is the header of a table with other columns, or with these in another order. */
bool row_is_other_header(const struct header *header, const struct text *cells, size_t count);
bool row_is_units(const struct text *cells, size_t count);

enum totals {
    TOTALS_NO,
    TOTALS_AS_SUM, /* labelled Sum, which is also the name of a kernel */
    TOTALS_YES
};

/* Whether it looks like a row of totals in a table of a known kind. */
enum totals row_is_totals(const struct header *header, const struct text *cells, size_t count);

/* Whether one of the row's durations is the sum of those above it. The row is the last of the
 * header's sample. */
bool row_adds_up(const struct header *header, const struct text *cells);

/* Two quick tests, which most rows fail: a row of totals has such a word in its first cell or in
 * the label cell, or else nothing in the label cell. That is NOT_FOUND if the header has none. */
bool is_totals_word(struct text cell);
size_t label_cell_of(const struct layout *layout);

#endif
