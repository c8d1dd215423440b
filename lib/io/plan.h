/* plan.h - the fields that turn one input's cells into one schema's records. */
#ifndef PROF_IO_PLAN_H
#define PROF_IO_PLAN_H

#include "field.h"
#include "header.h"

struct plan {
    struct field *items;
    size_t count, capacity;
    size_t cells_needed; /* one past the last cell that a field reads */
    /* The same fields, sorted by their short cuts: those of s run from starts[s] to starts[s + 1].
     */
    struct field *by_shortcut;
    const struct field *starts[SHORTCUT_COUNT + 1];
};

/* A key that the first NDJSON records lack may come later, and so gets a cell past the header's. */
void plan_make(struct plan *plan, const struct header *header, const struct schema *schema);
void plan_free(struct plan *plan);

#endif
