/* prose.h - sentences and commands in a terminal, each on lines of its own beneath its row. */
#ifndef PROF_TABLE_PROSE_H
#define PROF_TABLE_PROSE_H

#include "table.h"

/* Moves them from table->fields to table->prose. */
void prose_set_aside(struct table *table);
void prose_write(struct table *table, const struct row *row);

#endif
