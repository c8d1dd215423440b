/* chunk_table.c - the rows of a chunk of CSV or TSV. */
#include "batch.h"
#include "cells.h"
#include "odd_rows.h"

#include <inttypes.h>

size_t chunk_cut_table(struct chunk *chunk)
{
    const enum scanner scanner = chunk->reading->scanner;
    const char separator = chunk->reading->header->dialect.separator;
    scan_text(&chunk->scan, scanner, chunk->bytes, chunk->length, separator);
    size_t taken = chunk->scan.length;
    const bool ascii = chunk->scan.ascii;
    if (!chunk->scan.regular) {
        struct buffer *rewritten = &chunk->rewritten;
        rewritten->length = 0;
        taken =
            cells_regularize((struct text){ chunk->bytes, chunk->length }, separator, rewritten);
        buffer_room(rewritten, SCAN_PADDING);
        chunk->bytes = rewritten->bytes;
        scan_text(&chunk->scan, scanner, chunk->bytes, rewritten->length, separator);
        chunk->scan.ascii = ascii;
    }
    chunk->length = chunk->scan.length;
    return taken;
}

static bool follows_header(const struct chunk *chunk)
{
    return chunk->record.line == chunk->reading->header->lines + 1;
}

static inline bool is_last_row(const struct chunk *chunk, const struct row *row)
{
    return chunk->is_last && row->end + 1 == chunk->length;
}

/* What is between the quotes, for a glance: quotes that are doubled stay so. */
static inline struct text bare_cell(const struct chunk *chunk, const struct row *row, size_t cell)
{
    const struct text raw = raw_cell(chunk, row, cell);
    return LIKELY(raw.at[0] != '"') ? raw : (struct text){ raw.at + 1, raw.length - 2 };
}

RARE bool starts_like_header(const struct layout *layout, struct text first)
{
    for (size_t i = 0; i < layout->width; i++)
        if (text_equal(first, layout->names[i]))
            return true;
    return !first.length || !is_letter(first.at[0]);
}

/* A glance at a few cells, which tells for most rows that they are records. */
INLINE bool is_plainly_a_record(const struct chunk *chunk, const struct row *row)
{
    const struct reading *reading = chunk->reading;
    const size_t number_cell = reading->header->dialect.number_cell;
    if (number_cell == NOT_FOUND
            ? starts_like_header(&reading->header->layout, text_trim(bare_cell(chunk, row, 0)))
            : !is_digit(bare_cell(chunk, row, number_cell).at[0]))
        return false;
    if (!reading->consumer->schema->kind)
        return true;
    /* Most rows start with a number or an empty cell. */
    const char first = chunk->bytes[row->start];
    if (!is_digit(first) && first != ',' && is_totals_word(bare_cell(chunk, row, 0)))
        return false;
    if (reading->label_cell == NOT_FOUND)
        return true;
    const struct text label = bare_cell(chunk, row, reading->label_cell);
    return label.length && !is_totals_word(label);
}

RARE const struct text *plain_cells(struct chunk *chunk, const struct row *row)
{
    struct arena *arena = &chunk->converter.arena;
    struct text *cells = arena_allocate(arena, row->count * sizeof *cells);
    struct row whole = { arena_allocate(arena, (1 + row->count + SCAN_SPARE) * sizeof(uint32_t)),
                         row->start };
    row_split(chunk, &whole, row->count);
    for (size_t i = 0; i < row->count; i++)
        cells[i] = text_trim(cell_unquote(raw_cell(chunk, &whole, i), arena));
    /* cat leaves each file's byte order mark before its header. */
    if (text_starts(cells[0], "\ufeff"))
        cells[0] = cell_unquote(text_after(cells[0], strlen("\ufeff")), arena);
    return cells;
}

static void warn_of_row(const struct chunk *chunk, const char *problem)
{
    diag_warn("%s:%" PRIu64 ": %s", chunk->reading->header->layout.path, chunk->record.line,
              problem);
}

static void reject_width(const struct chunk *chunk, const struct row *row, bool is_header)
{
    const size_t width = chunk->reading->header->layout.width;
    const char *hint = "";
    if (row->count < width && is_last_row(chunk, row) && chunk->cut_short)
        hint = "; the input is cut off";
    else if (is_header)
        hint = "; if this is another file's header, give the files by name";
    else if (row->count == 1 && chunk->bytes[row->start] == '#')
        hint = "; if this line names a kind, the first must too, and quotes must come in pairs";
    record_reject(&chunk->record, "expected %zu cells, found %zu%s", width, row->count, hint);
}

/* Takes a close look at a row that is not plainly a record, and reports it if it is bad. */
RARE bool holds_a_record(struct chunk *chunk, const struct row *row)
{
    const struct header *header = chunk->reading->header;
    const size_t width = header->layout.width;
    if (row->end - row->start > MAX_RECORD_BYTES || row->count > MAX_COLUMNS) {
        record_reject(&chunk->record, "the row is over the limit of 16 MiB or of %d columns",
                      MAX_COLUMNS);
        return false;
    }
    const struct text *cells = plain_cells(chunk, row);
    size_t used = row->count;
    while (used && !cells[used - 1].length)
        used--;
    if (!used)
        return width == 1 && text_starts(raw_cell(chunk, row, 0), "\"");
    if (row_repeats_header(header, cells, row->count))
        return false;
    if (chunk->reading->consumer->schema->kind && row_is_totals(header, cells, row->count)) {
        warn_of_row(chunk, "left out a row of totals");
        return false;
    }
    /* Such a row is refused rather than passed over, as its units may not be the header's. */
    if (follows_header(chunk) && chunk->reading->consumer->schema->kind && header->layout.vendor &&
        row_is_units(cells, row->count)) {
        record_reject(&chunk->record,
                      "expected a record, found a row of units; delete it, and put any "
                      "unit in the header, as in Duration(ms)");
        return false;
    }

    /* Empty cells at the end are only separators if the header has them too, or every row. */
    const bool fits =
        row->count == width || (used <= width && row->count == header->dialect.padded_width);
    const bool is_header = row_is_other_header(header, cells, used);
    if (!fits)
        reject_width(chunk, row, is_header);
    chunk->at_other_header = fits && is_header && used == width;
    return fits && !chunk->at_other_header;
}

INLINE bool is_skipped(struct chunk *chunk, const struct row *row)
{
    const struct layout *layout = &chunk->reading->header->layout;
    return layout->skipped_text && chunk->reading->consumer->schema->kind &&
           text_is_nocase(plain_cells(chunk, row)[layout->skipped_cell], layout->skipped_text);
}

/* Reports the first bad cell. */
RARE bool convert_leftovers(struct chunk *chunk, const struct row *row)
{
    const struct plan *plan = &chunk->reading->plan;
    for (const struct field *field = plan->items; field < plan->items + plan->count; field++) {
        struct value *value = &chunk->values[field->column];
        if (!is_leftover(*value))
            continue;
        const struct text cell =
            cell_unquote(raw_cell(chunk, row, field->cell), &chunk->converter.arena);
        const char *expected = field_convert(field, cell, &chunk->converter, value);
        if (expected) {
            chunk_bad_cell(chunk, field, expected, cell);
            return false;
        }
    }
    return true;
}

/* An editor may leave out the last newline, and so may a copy that stopped inside the last cell. */
static void warn_of_last_cell(const struct chunk *chunk, const struct row *row)
{
    const struct reading *reading = chunk->reading;
    if (!reading->is_numbered && reading->consumer->schema->kind &&
        reading->plan.cells_needed == row->count)
        warn_of_row(chunk, "the last line has no newline, so its last cell may be cut off");
}

/* Such a row comes straight from prof-export, and ends in its line in the vendor's file. One of
 * another width means that prof-export died within it, which its status will show. */
INLINE bool takes_numbered_row(struct chunk *chunk, const struct row *row, size_t width)
{
    if (row->count != width)
        return false;
    const struct text line = raw_cell(chunk, row, width - 1);
    return line.length && quick_integer(line.at, line.length, &chunk->record.line);
}

INLINE bool takes_row(struct chunk *chunk, const struct row *row, size_t width)
{
    const bool plain = row->count == width && (row->start || !follows_header(chunk)) &&
                       is_plainly_a_record(chunk, row);
    return (plain || holds_a_record(chunk, row)) && !is_skipped(chunk, row);
}

static size_t cells_up_to(size_t cell)
{
    return cell == NOT_FOUND ? 0 : cell + 1;
}

static size_t cells_wanted(const struct reading *reading)
{
    if (reading->is_numbered)
        return reading->header->layout.width;
    const size_t glanced_at =
        MAX(cells_up_to(reading->header->dialect.number_cell), cells_up_to(reading->label_cell));
    return MAX(MAX(reading->plan.cells_needed, glanced_at), 1);
}

static void emit_batch(struct chunk *chunk, const struct batch *batch)
{
    const struct reading *reading = chunk->reading;
    const size_t width = reading->header->layout.width;
    struct value *values = chunk->batch_values;
    for (size_t i = 0; i < batch->count; i++, values += reading->record_size) {
        const struct row *row = &batch->rows[i];
        chunk->record.values = chunk->values = values;
        if (reading->is_numbered ? takes_numbered_row(chunk, row, width)
                                 : takes_row(chunk, row, width)) {
            if (!batch->has_leftovers[i] || convert_leftovers(chunk, row))
                chunk_emit(chunk);
        } else if (chunk->at_other_header) {
            return;
        }
        if (chunk->cut_short && is_last_row(chunk, row) && row->count == width)
            warn_of_last_cell(chunk, row);
        chunk->record.line++;
        if (chunk->scan.quoted_newlines)
            chunk->record.line +=
                text_count((struct text){ chunk->bytes + row->start, row->end - row->start }, '\n');
    }
}

void chunk_convert_table(struct chunk *chunk)
{
    const size_t wanted = cells_wanted(chunk->reading);
    struct batch batch;
    for (size_t start = 0; start < chunk->length && !chunk->at_other_header;
         start = batch.rows[batch.count - 1].end + 1) {
        batch_read(&batch, chunk, start, wanted);
        emit_batch(chunk, &batch);
    }
}
