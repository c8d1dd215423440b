/* dialect.c - finding a table's header, separator and decimal marks. Holds its first rows. */
#include "dialect.h"

#include "cells.h"
#include "json.h"

enum { SAMPLE_ROWS = 100, TITLE_ROWS = 30 };

static const char separators[] = ",;\t";

struct sampled_row {
    struct text *cells;
    size_t count;  /* as written */
    size_t width;  /* without the empty cells at its end */
    size_t filled; /* cells that are not empty */
    size_t end;
    bool has_number;
};

/* The first rows that are not empty, as one separator splits them. */
struct sample {
    struct sampled_row rows[SAMPLE_ROWS];
    size_t count;
    char separator;
    struct arena *arena;
};

struct search {
    struct dialect *dialect;
    struct layout *layout;
    const struct candidates *candidates;
    struct arena *arena;
};

static bool keep_row(void *context, const struct cell_row *row)
{
    struct sample *sample = context;
    struct sampled_row kept = { arena_allocate(sample->arena, row->count * sizeof *row->cells),
                                row->count, .end = row->end };
    for (size_t i = 0; i < row->count; i++) {
        kept.cells[i] = text_copy(sample->arena, text_trim(row->cells[i]));
        if (kept.cells[i].length) {
            kept.width = i + 1;
            kept.filled++;
            kept.has_number |= json_number_length(kept.cells[i]) == kept.cells[i].length;
        }
    }
    if (kept.filled)
        sample->rows[sample->count++] = kept;
    return sample->count < SAMPLE_ROWS;
}

static void take_sample(struct sample *sample, struct text text, char separator,
                        struct arena *arena)
{
    sample->count = 0;
    sample->separator = separator;
    sample->arena = arena;
    cells_read(text, separator, keep_row, sample);
}

static struct text header_name(struct text cell, size_t index, struct arena *arena)
{
    struct buffer name = { 0 };
    if (!cell.length)
        buffer_printf(&name, "column%zu", index + 1);
    else if (utf8_valid(cell) && !memchr(cell.at, '\0', cell.length))
        return cell;
    else
        visible_append(&name, cell);
    cell = text_copy(arena, buffer_text(&name));
    buffer_free(&name);
    return cell;
}

static size_t rows_as_wide(const struct sample *sample, size_t index)
{
    size_t count = 0;
    for (size_t i = index; i < sample->count; i++)
        count += sample->rows[i].count == sample->rows[index].count;
    return count;
}

/* One row with a cell too many was shifted, even if its last is empty; all rows were padded. */
static size_t padded_width(const struct sample *sample, size_t header)
{
    const size_t first = header + 1, width = sample->rows[header].width;
    if (first < sample->count && sample->rows[first].count > width &&
        rows_as_wide(sample, first) * 2 > sample->count - first)
        return sample->rows[first].count;
    return sample->rows[header].count;
}

/* Makes that row the header, and returns whether it is of a known kind. */
static bool try_header(const struct search *search, const struct sample *sample, size_t index)
{
    struct layout *layout = search->layout;
    struct arena *arena = search->arena;
    const size_t width = sample->rows[index].width;
    struct text *cells = arena_allocate(arena, (sample->count - index) * width * sizeof *cells);
    *layout = (struct layout){ layout->path, layout->section, .names = cells, .width = width,
                               .sample = cells + width };
    for (size_t i = 0; i < width; i++)
        cells[i] = header_name(sample->rows[index].cells[i], i, arena);
    for (const struct sampled_row *row = sample->rows + index + 1;
         row < sample->rows + sample->count; row++)
        if (row->count >= width && row->width <= width)
            memcpy(cells + ++layout->sample_rows * width, row->cells, width * sizeof *cells);
    search->dialect->separator = sample->separator;
    search->dialect->padded_width = padded_width(sample, index);
    layout_detect(layout, search->candidates, arena);
    return layout->kind != NULL;
}

static bool is_our_header(const struct sampled_row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (!is_letter(row->cells[i].at[0]) ||
            row->cells[i].at[strspn(row->cells[i].at, "abcdefghijklmnopqrstuvwxyz0123456789_")])
            return false;
    return true;
}

/* In a table of no known kind, a title fills at most half of the usual width. */
static size_t guess_header(const struct sample *sample)
{
    size_t usual = 0;
    for (size_t i = 1; i < MIN(sample->count, TITLE_ROWS); i++)
        if (rows_as_wide(sample, i) > rows_as_wide(sample, usual))
            usual = i;
    for (size_t i = 0; i < MIN(sample->count, TITLE_ROWS); i++)
        if (sample->rows[i].filled * 2 > sample->rows[usual].count)
            return sample->rows[i].has_number ? 0 : i;
    return 0;
}

static const struct sampled_row *search_samples(const struct search *search,
                                                const struct sample *samples, size_t count)
{
    for (size_t row = 0; row < TITLE_ROWS; row++)
        for (const struct sample *s = samples; s < samples + count; s++)
            if (row < s->count && !s->rows[row].has_number && s->rows[row].filled > 1 &&
                try_header(search, s, row))
                return &s->rows[row];
    /* One column of ours may hold semicolons. */
    const bool one_column = samples->count && is_our_header(samples->rows) &&
                            rows_as_wide(samples, 0) == samples->count;
    const struct sample *best = samples;
    size_t best_row = 0, best_score = 0;
    for (const struct sample *s = samples; s < samples + count && !one_column; s++) {
        const size_t row = s->count ? guess_header(s) : 0;
        if (s->count && s->rows[row].width > 1 && rows_as_wide(s, row) > best_score) {
            best = s;
            best_row = row;
            best_score = rows_as_wide(s, row);
        }
    }
    if (!best->count)
        return NULL;
    try_header(search, best, best_row);
    return &best->rows[best_row];
}

static char commonest_separator(struct text text)
{
    size_t counts[sizeof separators] = { 0 }, best = 0;
    for (size_t i = 0; i < text.length && text.at[i] != '\n' && text.at[i] != '\r'; i++)
        for (size_t s = 0; separators[s]; s++)
            if (text.at[i] == separators[s] && ++counts[s] > counts[best])
                best = s;
    return separators[best];
}

/* Returns where the header ends, or 0 if the text holds no whole row. */
static size_t find_header(const struct search *search, struct text text, char stated)
{
    struct arena *arena = search->arena;
    struct sample *samples = arena_allocate(arena, strlen(separators) * sizeof *samples);
    take_sample(samples, text, (char)(stated ? stated : commonest_separator(text)), arena);
    if (samples->count && (samples->rows->count > MAX_COLUMNS || samples->rows->filled > 1) &&
        (try_header(search, samples, 0) || samples->rows->count > MAX_COLUMNS ||
         is_our_header(samples->rows)))
        return samples->rows->end;
    const size_t count = stated ? 1 : strlen(separators);
    for (size_t i = 0; i < count && !stated; i++)
        take_sample(&samples[i], text, separators[i], arena);
    const struct sampled_row *header = search_samples(search, samples, count);
    return header ? header->end : 0;
}

static void count_votes(struct votes *votes, const struct layout *layout, size_t cell)
{
    for (size_t row = 0; row < layout->sample_rows; row++) {
        const enum decimal_mark mark =
            decimal_mark_shown(layout->sample[row * layout->width + cell]);
        votes->points += mark == MARK_POINT;
        votes->commas += mark == MARK_COMMA;
    }
}

/* The type of the kind's column that the cell is bound to, else TYPE_ANY. */
static enum type type_of_cell(const struct layout *layout, size_t cell)
{
    const struct column *column = layout_column_at(layout, cell);
    return column ? column->type : TYPE_ANY;
}

static struct votes votes_of_file(const struct layout *layout)
{
    struct votes votes = { 0 };
    for (size_t cell = 0; cell < layout->width; cell++)
        if (type_of_cell(layout, cell) > TYPE_SHAPE)
            count_votes(&votes, layout, cell);
    return votes;
}

/* We write times with exactly three decimals, which no spreadsheet keeps, and counts as digits. */
static bool is_as_we_write(struct text cell, enum type type)
{
    const size_t end = skip_digits(cell, text_starts(cell, "-"));
    if (type_is_time(type))
        return !cell.length || (end + 4 == cell.length && cell.at[end] == '.');
    return (type != TYPE_INTEGER && type != TYPE_BYTES) || end == cell.length;
}

static bool is_ours(const struct dialect *dialect, const struct layout *layout)
{
    if (!layout->kind || layout->vendor || dialect->separator == ';')
        return false;
    for (size_t cell = 0; cell < layout->width; cell++) {
        const enum type type = type_of_cell(layout, cell);
        for (size_t row = 0; row < layout->sample_rows; row++) {
            const struct text text = layout->sample[row * layout->width + cell];
            if (!is_as_we_write(text, type) && !text_equal(text, layout->names[cell]))
                return false;
        }
    }
    return true;
}

static size_t find_number_cell(const struct layout *layout)
{
    size_t best = NOT_FOUND, most = 0;
    for (size_t cell = 0; cell < layout->width && most < layout->sample_rows; cell++) {
        size_t numbers = 0;
        for (size_t row = 0; row < layout->sample_rows; row++)
            numbers += is_digit(layout->sample[row * layout->width + cell].at[0]);
        if (numbers > most && !is_digit(layout->names[cell].at[0])) {
            best = cell;
            most = numbers;
        }
    }
    return most * 2 >= layout->sample_rows ? best : NOT_FOUND;
}

size_t dialect_find(struct dialect *dialect, struct layout *layout, struct text text, char stated,
                    const struct candidates *candidates, struct arena *arena)
{
    const size_t end =
        find_header(&(struct search){ dialect, layout, candidates, arena }, text, stated);
    dialect->is_ours = is_ours(dialect, layout);
    dialect->number_cell = find_number_cell(layout);
    if (!dialect->is_ours)
        dialect->marks = votes_of_file(layout);
    return end;
}

/* The column's own numbers decide, else the file's. A spreadsheet leaves the timestamps alone,
 * since their tab makes them text, so one comma elsewhere outweighs their points. */
enum decimal_mark dialect_decimal_mark(const struct dialect *dialect, const struct layout *layout,
                                       size_t cell, enum type type, bool is_whole)
{
    const struct votes file = dialect->marks;
    const bool commas = dialect->separator == ',', semicolons = dialect->separator == ';';
    if (!dialect->separator ||
        (type >= TYPE_ANY && !semicolons && (file.points || commas || dialect->is_ours)))
        return MARK_POINT;
    struct votes own = { 0 };
    if (!dialect->is_ours)
        count_votes(&own, layout, cell);
    if (own.points || own.commas)
        return own.commas > own.points ? MARK_COMMA : MARK_POINT;
    if (file.points || file.commas)
        return file.commas > (semicolons ? 0 : file.points) ? MARK_COMMA : MARK_POINT;
    if (is_whole)
        return commas ? MARK_POINT : MARK_UNKNOWN;
    return semicolons ? MARK_EITHER : MARK_POINT_IF_ANY;
}
