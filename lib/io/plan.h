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

/* A key that the first NDJSON records lack may come later, and so gets a cell past the header's. */
void plan_make(struct plan *plan, const struct header *header, const struct schema *schema);

/* For each cell of the header, the name of its column in a schema that has no place for it yet;
 * NULL for a cell that the kind has bound. */
const char *const *plan_spare_names(const struct layout *layout, const struct schema *schema,
                                    struct arena *arena);
/* The cell that one of those names finds, or NOT_FOUND. */
size_t plan_find_spare(const char *const *names, size_t width, const char *wanted,
                       struct arena *arena);

#endif
