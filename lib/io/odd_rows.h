/* odd_rows.h - rows of a table that are no records: headers that cat left, and what people add in a
 * spreadsheet. The cells are out of their quotes, and trimmed. */
#ifndef PROF_IO_ODD_ROWS_H
#define PROF_IO_ODD_ROWS_H

#include "header.h"

bool row_repeats_header(const struct header *header, const struct text *cells, size_t count);
/* Whether it is the header of a table with other columns, or with these in another order. */
bool row_is_other_header(const struct header *header, const struct text *cells, size_t count);
bool row_is_units(const struct text *cells, size_t count);
/* For a table of a known kind. */
bool row_is_totals(const struct header *header, const struct text *cells, size_t count);

/* Two quick tests, which most rows fail: a row of totals has such a word in its first cell or in
 * the label cell, or else nothing in the label cell. That is NOT_FOUND if the header has none. */
bool is_totals_word(struct text cell);
size_t label_cell_of(const struct layout *layout);

#endif
