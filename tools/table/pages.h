/* pages.h - gathers a table's rows into pages, and has them written. */
#ifndef PROF_TABLE_PAGES_H
#define PROF_TABLE_PAGES_H

#include "table.h"

struct pages;

/* Takes over the records of `output`. */
struct pages *pages_open(struct table_settings settings, const struct schema *schema,
                         struct output *output, unsigned jobs);
/* Writes what is left. The output stays open. */
void pages_close(struct pages *pages);
/* Waits until the full pages of any table are written. Any thread may call it. */
void pages_wait(void);

/* Adds a row that has every column, past `output` and without a copy. Its memory must last until
 * pages_close(), or be given to pages_exchange(). */
void pages_borrow(struct pages *pages, struct row row);
/* Keeps the arena until the rows so far are written, and returns an empty one. */
struct arena pages_exchange(struct pages *pages, struct arena full);

#endif
