/* batch.c - the loops that run for every cell. They are compiled once for each scanner. */
#include "batch.h"

#include "vector_digits.h"

INLINE void split(const struct chunk *chunk, struct row *row, size_t wanted)
{
    uint32_t *const bounds = row->bounds;
    bounds[0] = (uint32_t)row->start - 1;
    row->count = scan_row(&chunk->scan, row->start, bounds + 1, wanted, &row->end);
    if (row->count <= wanted && row->end > row->start && chunk->bytes[row->end - 1] == '\r')
        bounds[row->count]--;
}

void row_split(const struct chunk *chunk, struct row *row, size_t wanted)
{
    split(chunk, row, wanted);
}

/* Returns how many of the rows have the wanted cells. One that lacks some is the last. */
INLINE size_t split_rows(struct batch *batch, const struct chunk *chunk, size_t start,
                         size_t wanted)
{
    const size_t most = MIN(BATCH_ROWS, (1 + MAX_COLUMNS) / (1 + wanted));
    size_t count = 0;
    for (struct row row = { batch->bounds, start }; count < most && row.start < chunk->length;
         row = (struct row){ row.bounds + 1 + wanted, row.end + 1 }) {
        split(chunk, &row, wanted);
        batch->rows[count++] = row;
        if (row.count < wanted) {
            batch->count = count;
            return count - 1;
        }
    }
    return batch->count = count;
}

/* One field's cells and values, which lie a row apart. */
struct column_walk {
    const struct field *field;
    struct converter *converter;
    const char *bytes;
    const uint32_t *bounds;
    struct value *value;
    bool *has_leftovers;
    size_t bounds_per_row, values_per_row;
};

INLINE void pass_rows(struct column_walk *walk, size_t count)
{
    walk->bounds += count * walk->bounds_per_row;
    walk->value += count * walk->values_per_row;
    walk->has_leftovers += count;
}

INLINE void convert_cell(const struct column_walk *walk, enum shortcut shortcut)
{
    const size_t start = walk->bounds[0] + 1, length = walk->bounds[1] - start;
    const char *const at = walk->bytes + start;
    if (LIKELY(length && try_shortcut(shortcut, at, length, walk->converter, walk->value)))
        return;
    if (!length || (text_is((struct text){ at, length }, "N/A") && !walk->field->verbatim)) {
        *walk->value = UNKNOWN;
    } else {
        *walk->value = LEFTOVER;
        *walk->has_leftovers = true;
    }
}

INLINE void convert_cells(struct column_walk walk, size_t count, enum shortcut shortcut)
{
    for (; count; count--, pass_rows(&walk, 1))
        convert_cell(&walk, shortcut);
}

/* Reads four numbers at a time, and then one by one those that have a less usual form. */
INLINE void convert_numbers(struct column_walk walk, size_t count, enum shortcut shortcut,
                            enum scanner scanner)
{
    _Static_assert(BATCH_ROWS < 64, "a word has a bit for each row");
    struct column_walk four = walk;
    uint64_t unread = (1ULL << count) - 1;
    for (size_t row = 0; scanner == SCANNER_VECTOR && row + 4 <= count; row += 4) {
        const struct four_cells cells = { four.bytes, four.bounds, four.bounds_per_row };
        words numbers;
        const unsigned faulty = shortcut == SHORTCUT_MICROS ? four_micros(cells, &numbers)
                                                            : four_integers(cells, &numbers);
        /* Timestamps, for one, are all too long. */
        if (row == 0 && faulty == ALL_FOUR)
            break;
        unread ^= (uint64_t)(faulty ^ ALL_FOUR) << row;
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++, pass_rows(&four, 1))
            *four.value = integer_value((int64_t)numbers[i]);
    }
    for (; unread; unread &= unread - 1) {
        struct column_walk one = walk;
        pass_rows(&one, (size_t)__builtin_ctzll(unread));
        convert_cell(&one, shortcut);
    }
}

/* With a constant for the short cut, each case becomes a loop of its own. */
INLINE void convert_column(struct column_walk walk, size_t count, enum scanner scanner)
{
    switch (walk.field->shortcut) {
    case SHORTCUT_MICROS:
        convert_numbers(walk, count, SHORTCUT_MICROS, scanner);
        break;
    case SHORTCUT_INTEGER:
        convert_numbers(walk, count, SHORTCUT_INTEGER, scanner);
        break;
    case SHORTCUT_TEXT:
        convert_cells(walk, count, SHORTCUT_TEXT);
        break;
    case SHORTCUT_SHAPE:
        convert_cells(walk, count, SHORTCUT_SHAPE);
        break;
    case SHORTCUT_VERBATIM:
        convert_cells(walk, count, SHORTCUT_VERBATIM);
        break;
    case SHORTCUT_UNTYPED:
        convert_cells(walk, count, SHORTCUT_UNTYPED);
        break;
    case SHORTCUT_NONE:
        convert_cells(walk, count, SHORTCUT_NONE);
        break;
    }
}

INLINE void read_batch(struct batch *batch, struct chunk *chunk, size_t start, size_t wanted,
                       enum scanner scanner)
{
    const struct plan *plan = &chunk->reading->plan;
    const size_t count = split_rows(batch, chunk, start, wanted);
    memset(batch->has_leftovers, false, sizeof batch->has_leftovers);
    for (size_t i = 0; count && i < plan->count; i++) {
        const struct field *field = &plan->items[i];
        const struct column_walk walk = { .field = field,
                                          .converter = &chunk->converter,
                                          .bytes = chunk->bytes,
                                          .bounds = batch->bounds + field->cell,
                                          .value = chunk->batch_values + field->column,
                                          .has_leftovers = batch->has_leftovers,
                                          .bounds_per_row = 1 + wanted,
                                          .values_per_row = chunk->reading->record_size };
        convert_column(walk, count, scanner);
    }
}

VECTOR static void read_with_vectors(struct batch *batch, struct chunk *chunk, size_t start,
                                     size_t wanted)
{
    read_batch(batch, chunk, start, wanted, SCANNER_VECTOR);
}

void batch_read(struct batch *batch, struct chunk *chunk, size_t start, size_t wanted)
{
    if (chunk->reading->scanner == SCANNER_VECTOR)
        read_with_vectors(batch, chunk, start, wanted);
    else
        read_batch(batch, chunk, start, wanted, SCANNER_PORTABLE);
}
