/* header.c - finding the header among title rows, and the separator that goes with it. */
#include "header.h"

#include "base/diag.h"
#include "cells.h"
#include "json.h"

enum { SAMPLE_BYTES = 32 << 10, SAMPLE_ROWS = 100, TITLE_ROWS = 30 };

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
    struct header *header;
    const struct kind *const *expected;
    size_t expected_count;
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
static size_t padded_width(const struct sample *sample, size_t header_row)
{
    const size_t first = header_row + 1, width = sample->rows[header_row].width;
    if (first < sample->count && sample->rows[first].count > width &&
        rows_as_wide(sample, first) * 2 > sample->count - first)
        return sample->rows[first].count;
    return sample->rows[header_row].count;
}

/* Makes that row the header, and returns whether it is of a known kind. */
static bool try_header(const struct search *search, const struct sample *sample, size_t index)
{
    struct layout *layout = &search->header->layout;
    struct arena *arena = &search->header->arena;
    const size_t width = sample->rows[index].width;
    struct text *cells = arena_allocate(arena, (sample->count - index) * width * sizeof *cells);
    *layout =
        (struct layout){ layout->path, .names = cells, .width = width, .sample = cells + width };
    for (size_t i = 0; i < width; i++)
        cells[i] = header_name(sample->rows[index].cells[i], i, arena);
    for (const struct sampled_row *row = sample->rows + index + 1;
         row < sample->rows + sample->count; row++)
        if (row->count >= width && row->width <= width)
            memcpy(cells + ++layout->sample_rows * width, row->cells, width * sizeof *cells);
    search->header->separator = sample->separator;
    search->header->padded_width = padded_width(sample, index);
    layout_detect(layout, search->expected, search->expected_count, arena);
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
    struct arena *arena = &search->header->arena;
    struct sample *samples = arena_allocate(arena, strlen(separators) * sizeof *samples);
    take_sample(samples, text, (char)(stated ? stated : commonest_separator(text)), arena);
    if (samples->count && (samples->rows->count > MAX_COLUMNS || samples->rows->filled > 1) &&
        (try_header(search, samples, 0) || samples->rows->count > MAX_COLUMNS ||
         is_our_header(samples->rows)))
        return samples->rows->end;
    const size_t count = stated ? 1 : strlen(separators);
    for (size_t i = 0; i < count && !stated; i++)
        take_sample(&samples[i], text, separators[i], arena);
    const struct sampled_row *header_row = search_samples(search, samples, count);
    return header_row ? header_row->end : 0;
}

/* Excel's way to name the separator: a first line such as sep=; */
static char take_stated_separator(struct source *source)
{
    const struct text text = source_peek(source, SAMPLE_BYTES);
    const size_t quote = text_starts(text, "\""), at = quote + strlen("sep=");
    if (text.length <= at ||
        !text_is_nocase((struct text){ text.at + quote, at - quote }, "sep=") ||
        !(text.at[at] == '\t' || (text.at[at] >= ' ' && text.at[at] < 0x7f && text.at[at] != '"')))
        return 0;
    size_t end = at;
    while (end < text.length && text.at[end] != '\n' && text.at[end] != '\r')
        end++;
    source_skip(source, end);
    return text.at[at];
}

/* Exactly `size` bytes, however many the source has at hand; if they are its last, with a newline.
 */
static bool peek_text(struct source *source, size_t size, struct buffer *to)
{
    const struct text ahead = source_peek(source, size + 1);
    to->length = 0;
    buffer_add(to, ahead.at, MIN(ahead.length, size));
    buffer_add(to, "\n", ahead.length <= size);
    return ahead.length <= size;
}

static void take_lines(struct header *header, struct source *source, size_t length)
{
    const struct text text = source_peek(source, length);
    length = MIN(length, text.length);
    for (size_t i = 0; i < length; i++)
        header->lines += text.at[i] == '\n' ||
                         (text.at[i] == '\r' && (i + 1 == length || text.at[i + 1] != '\n'));
    source_skip(source, length);
}

struct names {
    struct text *items;
    size_t count, capacity;
};

static void collect_keys(struct names *keys, struct json *json, struct arena *arena)
{
    if (json_next(json) != JSON_OBJECT)
        return;
    while (keys->count <= MAX_COLUMNS && json_next(json) == JSON_KEY) {
        size_t i = 0;
        while (i < keys->count && !text_equal(keys->items[i], json->text))
            i++;
        if (i == keys->count && json->text.length && !memchr(json->text.at, 0, json->text.length))
            APPEND(keys, text_copy(arena, json->text));
        json_skip(json, json_next(json));
    }
}

static bool find_keys(const struct search *search, struct text text)
{
    struct header *header = search->header;
    struct names keys = { 0 };
    struct json json = { 0 };
    bool any_line = false;
    for (struct text line; text_split(&text, '\n', &line) && text.at;) {
        any_line |= text_trim(line).length > 0;
        json_over(&json, line);
        collect_keys(&keys, &json, &header->arena);
    }
    const size_t size = keys.count * sizeof *keys.items;
    if (keys.count)
        header->layout.names = memcpy(arena_allocate(&header->arena, size), keys.items, size);
    header->layout.width = keys.count;
    layout_detect(&header->layout, search->expected, search->expected_count, &header->arena);
    free(keys.items);
    json_close(&json);
    return any_line;
}

static bool check_header(const struct layout *layout)
{
    if (!layout->width) {
        diag_error("%s: expected a JSON object on each line; jq -c writes them so", layout->path);
        return false;
    }
    for (size_t i = 0; i < layout->width; i++) {
        for (size_t j = 0; j < i; j++) {
            if (text_equal(layout->names[i], layout->names[j])) {
                diag_error("%s: two columns are named \"%.*s\"; rename one, or add a header if the "
                           "first row is data",
                           layout->path, TEXT_ARGS(layout->names[i]));
                return false;
            }
        }
    }
    return true;
}

bool header_read(struct header *header, struct source *source, const struct kind *const *expected,
                 size_t count)
{
    const struct search search = { header, expected, count };
    const char *path = header->layout.path = source->name;
    const bool table = source->content <= CONTENT_TABLE;
    const char stated = (char)(table ? take_stated_separator(source) : 0);
    struct buffer text = { 0 };
    size_t header_end = 0;
    bool found = false, whole = false;
    for (size_t size = SAMPLE_BYTES; !found && !whole && size <= MAX_RECORD_BYTES; size *= 8) {
        whole = peek_text(source, size, &text);
        header_end = table ? find_header(&search, buffer_text(&text), stated) : 0;
        found = table ? header_end > 0 : find_keys(&search, buffer_text(&text));
    }
    buffer_free(&text);
    if (!found && !whole)
        diag_error("%s:1: the first record is over the limit of 16 MiB", path);
    else if (!found && source->content == CONTENT_EMPTY)
        diag_error("%s: the file is empty (0 bytes); parse or copy the profile again", path);
    else if (!found)
        diag_error("%s: expected a header, found only blanks or an unclosed quote", path);
    else if (header->layout.width > MAX_COLUMNS)
        diag_error("%s: the header is over the limit of %d columns", path, MAX_COLUMNS);
    else
        take_lines(header, source, header_end);
    return found && header->layout.width <= MAX_COLUMNS && check_header(&header->layout);
}
