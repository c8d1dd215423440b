/* cells.c - reading CSV through libcsv. */
#include "cells.h"

#include <csv.h>

struct gathering {
    struct {
        struct text *items;
        size_t count, capacity;
    } cells;
    struct arena arena;
    bool row_ended;
};

static void gather_cell(void *bytes, size_t length, void *context)
{
    struct gathering *gathering = context;
    if (gathering->cells.count <= MAX_COLUMNS)
        APPEND(&gathering->cells, text_copy(&gathering->arena, (struct text){ bytes, length }));
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((struct gathering *)context)->row_ended = true;
}

/* Just past the line that starts at `start`; 0 if it has not ended. */
static size_t line_end(struct text text, size_t start)
{
    for (size_t i = start; i < text.length; i++) {
        if (text.at[i] == '\n')
            return i + 1;
        if (text.at[i] == '\r' && i + 1 < text.length && text.at[i + 1] != '\n')
            return i + 1;
    }
    return 0;
}

size_t cells_read(struct text text, char separator,
                  bool (*take)(void *context, const struct cell_row *row), void *context)
{
    struct gathering gathering = { 0 };
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    /* It grows a long cell by this much at a time. */
    csv_set_blk_size(&parser, MAX(text.length / 16, 256));
    size_t taken = 0;
    /* A line at a time, because libcsv does not say where a row ended. */
    for (size_t start = 0, end; (end = line_end(text, start)); start = end) {
        if (csv_parse(&parser, text.at + start, end - start, gather_cell, end_row, &gathering) !=
            end - start)
            exit_out_of_memory();
        if (!gathering.row_ended)
            continue;
        taken = end;
        if (!take(context, &(struct cell_row){ gathering.cells.items, gathering.cells.count, end }))
            break;
        gathering.row_ended = false;
        gathering.cells.count = 0;
        arena_reset(&gathering.arena);
    }
    csv_free(&parser);
    arena_free(&gathering.arena);
    free(gathering.cells.items);
    return taken;
}

struct rewriting {
    struct buffer *to;
    char separator;
};

static bool rewrite_row(void *context, const struct cell_row *row)
{
    const struct rewriting *rewriting = context;
    struct buffer *to = rewriting->to;
    for (size_t i = 0; i < row->count; i++) {
        const struct text cell = row->cells[i];
        const size_t room = 2 * cell.length + 2;
        buffer_add(to, &rewriting->separator, i > 0);
        if (cell.length || row->count == 1)
            to->length += csv_write(buffer_room(to, room), room, cell.at, cell.length);
    }
    buffer_add_char(to, '\n');
    return true;
}

size_t cells_regularize(struct text text, char separator, struct buffer *to)
{
    return cells_read(text, separator, rewrite_row, &(struct rewriting){ to, separator });
}

struct text cell_unquote(struct text raw, struct arena *arena)
{
    raw = text_trim(raw);
    if (raw.length < 2 || raw.at[0] != '"')
        return raw;
    raw = (struct text){ raw.at + 1, raw.length - 2 };
    if (!memchr(raw.at, '"', raw.length))
        return raw;
    char *plain = arena_allocate(arena, raw.length);
    size_t length = 0;
    for (size_t i = 0; i < raw.length; i += raw.at[i] == '"' ? 2 : 1)
        plain[length++] = raw.at[i];
    return (struct text){ plain, length };
}
