/* chunk_table.c - the rows of a chunk of CSV or TSV. */
#include "chunk.h"

#include "base/diag.h"
#include "cells.h"

size_t chunk_cut_table(struct chunk *chunk)
{
    const enum scanner scanner = chunk->reading->scanner;
    const char separator = chunk->reading->header->separator;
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

/* Cell i lies between bounds[i] and bounds[i + 1], both left out. */
struct row {
    uint32_t *bounds;
    size_t start, end, count;
};

static inline struct text raw_cell(const struct chunk *chunk, const struct row *row, size_t cell)
{
    const uint32_t start = row->bounds[cell] + 1;
    return (struct text){ chunk->bytes + start, row->bounds[cell + 1] - start };
}

static struct text plain_cell(struct chunk *chunk, const struct row *row, size_t cell)
{
    return text_trim(cell_unquote(raw_cell(chunk, row, cell), &chunk->converter.arena));
}

static inline void split(const struct chunk *chunk, struct row *row, size_t wanted)
{
    row->bounds[0] = (uint32_t)row->start - 1;
    row->count = scan_row(&chunk->scan, chunk->reading->scanner, row->start, row->bounds + 1,
                          wanted, &row->end);
    if (row->count <= wanted && row->end > row->start && chunk->bytes[row->end - 1] == '\r')
        row->bounds[row->count]--;
}

static bool is_header_again(struct chunk *chunk, const struct row *row)
{
    const struct layout *layout = &chunk->reading->header->layout;
    for (size_t i = 0; i < layout->width && row->count >= layout->width; i++) {
        struct text cell = plain_cell(chunk, row, i);
        if (text_starts(cell, "\ufeff"))
            cell = cell_unquote(text_after(cell, strlen("\ufeff")), &chunk->converter.arena);
        if (!text_equal(cell, layout->names[i]))
            return false;
    }
    return row->count >= layout->width;
}

static bool names_a_total(struct text cell)
{
    static const char *const words[] = { "Total", "Totals", "Total:", "Grand Total",
                                         "Sum",   "合计",   "总计" };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is_nocase(cell, words[i]))
            return true;
    return false;
}

/* Whether the first cell could be a name, as far as the kind tells. */
static bool starts_with_text(const struct layout *layout)
{
    for (size_t i = 0; layout->kind && i < layout->kind->count; i++)
        if (layout->bindings[i].cell == 0)
            return layout->kind->columns[i].type == TYPE_TEXT;
    return true;
}

/* A spreadsheet's last row: the word, then sums and gaps. */
static bool is_total(struct chunk *chunk, const struct row *row)
{
    if (!chunk->reading->consumer->schema->kind || !names_a_total(plain_cell(chunk, row, 0)))
        return false;
    bool has_gap = false;
    for (size_t i = 1; i < row->count; i++) {
        const struct text cell = plain_cell(chunk, row, i);
        if (cell.length && !is_digit(cell.at[0]))
            return false;
        has_gap |= !cell.length;
    }
    return has_gap || !starts_with_text(&chunk->reading->header->layout);
}

static bool is_unit_or_dash(struct text cell)
{
    if (cell.length > 2 && (cell.at[0] == '(' || cell.at[0] == '['))
        cell = (struct text){ cell.at + 1, cell.length - 2 };
    return !cell.length || text_is(cell, "-") || text_is(cell, "%") ||
           unit_size(cell, QUANTITY_TIME) || unit_size(cell, QUANTITY_SIZE);
}

static bool follows_header(const struct chunk *chunk)
{
    return chunk->line == chunk->reading->header->lines + 1;
}

/* Such a row is refused rather than passed over, as its units may not be the header's. */
static bool is_units(struct chunk *chunk, const struct row *row)
{
    bool units = follows_header(chunk) && chunk->reading->consumer->schema->kind &&
                 chunk->reading->header->layout.vendor;
    for (size_t i = 0; units && i < row->count; i++)
        units = is_unit_or_dash(plain_cell(chunk, row, i));
    return units;
}

static bool has_a_heading(struct chunk *chunk, const struct row *row)
{
    const struct layout *layout = &chunk->reading->header->layout;
    for (size_t i = 0; i < row->count; i++)
        if (text_equal(plain_cell(chunk, row, i), layout->names[layout->width / 2]))
            return true;
    return false;
}

static const char *why_width_differs(struct chunk *chunk, const struct row *row)
{
    if (row->count < chunk->reading->header->layout.width && row->end + 1 == chunk->length &&
        chunk->cut_short)
        return "; the input is cut off";
    return has_a_heading(chunk, row) ? "; if this is another file's header, give the files by name"
                                     : "";
}

/* Whether the row might be empty, a header or a total: its first cell says no for most. */
static inline bool is_suspect(const struct chunk *chunk, const struct row *row)
{
    const struct header *header = chunk->reading->header;
    const char *at = chunk->bytes + row->start;
    if (*at == header->separator) {
        while (*at == header->separator)
            at++;
        return *at <= '"';
    }
    if (*at != header->layout.names[0].at[0] && is_digit(*at))
        return false;
    const struct text first = raw_cell(chunk, row, 0);
    return !is_letter(*at) || text_equal(text_trim(first), header->layout.names[0]) ||
           names_a_total(first);
}

/* Takes a closer look at a suspect row, or one of the wrong width. */
static bool holds_a_record(struct chunk *chunk, struct row *row)
{
    const size_t width = chunk->reading->header->layout.width;
    if (row->end - row->start > MAX_RECORD_BYTES || row->count > MAX_COLUMNS) {
        chunk_bad_row(chunk, "the row is over the limit of 16 MiB or of %d columns", MAX_COLUMNS);
        return false;
    }
    split(chunk, row, row->count);
    size_t used = row->count;
    while (used && !plain_cell(chunk, row, used - 1).length)
        used--;
    if (!used)
        return width == 1 && text_starts(raw_cell(chunk, row, 0), "\"");
    if (used <= width && is_header_again(chunk, row))
        return false;
    if (is_total(chunk, row)) {
        diag_warn("%s:%llu: left out a row of totals", chunk->reading->header->layout.path,
                  (unsigned long long)chunk->line);
        return false;
    }
    if (is_units(chunk, row)) {
        chunk_bad_row(chunk, "expected a record, found a row of units; delete it, and put any unit "
                             "in the header, as in Duration(ms)");
        return false;
    }
    /* Empty cells at the end are only separators if the header has them too, or every row. */
    const bool fits = row->count == width ||
                      (used <= width && row->count == chunk->reading->header->padded_width);
    if (!fits)
        chunk_bad_row(chunk, "expected %zu cells, found %zu%s", width, row->count,
                      why_width_differs(chunk, row));
    return fits;
}

static bool is_of_the_kind(struct chunk *chunk, struct row *row)
{
    const struct layout *layout = &chunk->reading->header->layout;
    if (!layout->only_text || !chunk->reading->consumer->schema->kind)
        return true;
    split(chunk, row, row->count);
    return text_is_nocase(plain_cell(chunk, row, layout->only_cell), layout->only_text);
}

static bool convert_slowly(struct chunk *chunk, const struct field *field, struct text raw)
{
    const struct text cell = cell_unquote(raw, &chunk->converter.arena);
    const char *expected =
        field_convert(field, cell, &chunk->converter, &chunk->record[field->column]);
    if (expected)
        chunk_bad_cell(chunk, field, expected, cell);
    return !expected;
}

static inline bool convert_row(struct chunk *chunk, const struct row *row)
{
    const struct plan *plan = &chunk->reading->plan;
    struct value *const record = chunk->record;
    const struct field *field = plan->items;
    for (size_t left = plan->count; left; left--, field++) {
        const struct text raw = raw_cell(chunk, row, field->cell);
        struct value *value = &record[field->column];
        if (!raw.length)
            *value = UNKNOWN;
        else if (!field_try_shortcut(field, raw.at, raw.length, &chunk->converter, value) &&
                 !convert_slowly(chunk, field, raw))
            return false;
    }
    return true;
}

static uint64_t newlines_in(const struct chunk *chunk, const struct row *row)
{
    uint64_t count = 0;
    for (size_t i = row->start; i < row->end; i++)
        count += chunk->bytes[i] == '\n';
    return count;
}

/* An editor may leave out the last newline, and so may a copy that stopped inside the last cell. */
static void warn_of_last_cell(struct chunk *chunk, const struct row *row)
{
    if (chunk->reading->consumer->schema->kind && chunk->reading->plan.cells_needed == row->count)
        diag_warn("%s:%llu: the last line has no newline, so its last cell may be cut off",
                  chunk->reading->header->layout.path, (unsigned long long)chunk->line);
}

void chunk_convert_table(struct chunk *chunk)
{
    const size_t width = chunk->reading->header->layout.width;
    const size_t wanted = MAX(chunk->reading->plan.cells_needed, 1);
    uint32_t bounds[1 + MAX_COLUMNS + SCAN_SPARE];
    for (struct row row = { bounds }; row.start < chunk->length; row.start = row.end + 1) {
        split(chunk, &row, wanted);
        const bool ordinary =
            row.count == width && (row.start || !follows_header(chunk)) && !is_suspect(chunk, &row);
        if ((ordinary || holds_a_record(chunk, &row)) && is_of_the_kind(chunk, &row) &&
            convert_row(chunk, &row))
            chunk_emit(chunk);
        if (chunk->cut_short && row.end + 1 == chunk->length && row.count == width)
            warn_of_last_cell(chunk, &row);
        chunk->line += 1 + (chunk->scan.quoted_newlines ? newlines_in(chunk, &row) : 0);
    }
}
