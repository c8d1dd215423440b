/* batch.h - a few dozen rows of a table, split together and then converted column by column.
 * Each loop then does one thing, with its constants in registers and its branches foreseen. */
#ifndef PROF_IO_BATCH_H
#define PROF_IO_BATCH_H

#include "chunk.h"

/* Cell i lies between bounds[i] and bounds[i + 1], both left out. */
struct row {
    uint32_t *bounds;
    size_t start, end, count;
};

struct batch {
    struct row rows[BATCH_ROWS];
    size_t count;
    bool has_leftovers[BATCH_ROWS];
    uint32_t bounds[1 + MAX_COLUMNS + SCAN_SPARE];
};

/* The value of a cell that allowed no short cut, and is left over for field_convert(). */
#define LEFTOVER ((struct value){ .length = 1, .tag = TAG_UNKNOWN })

static inline bool is_leftover(struct value value)
{
    return !known(value) && value.length;
}

static inline struct text raw_cell(const struct chunk *chunk, const struct row *row, size_t cell)
{
    const uint32_t start = row->bounds[cell] + 1;
    return (struct text){ chunk->bytes + start, row->bounds[cell + 1] - start };
}

/* Finds the row's end and count from its start, and the bounds of its first `wanted` cells. Those
 * need room for 1 + wanted + SCAN_SPARE. */
void row_split(const struct chunk *chunk, struct row *row, size_t wanted);

/* Splits at least one row, from the byte `start` on, and fills in a record of batch_values for
 * each that has the wanted cells. It reports nothing, since a row may turn out to be no record. */
void batch_read(struct batch *batch, struct chunk *chunk, size_t start, size_t wanted);

#endif
