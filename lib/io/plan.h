/* plan.h - the fields that turn one input's cells into one schema's records. */
#ifndef PROF_IO_PLAN_H
#define PROF_IO_PLAN_H

#include "field.h"
#include "header.h"

struct plan {
    struct field *items;
    size_t count, capacity;
    size_t cells_needed; /* one past the last cell that a field reads */
};

/* Whether the consumer wants the column, or the kind's mend() needs it. */
bool column_is_read(const struct layout *layout, const struct schema *schema, size_t column);

/* A key that the first NDJSON records lack may come later, and so gets a cell past the header's. */
void plan_make(struct plan *plan, const struct header *header, const struct schema *schema);

#endif
