/* markdown.c - a pipe table, as GitHub and most wikis read it. */
#include "table.h"

static bool is_alphanumeric(char c)
{
    return is_letter(c) || is_digit(c);
}

/* Inside a word, an underscore starts no emphasis. */
static bool is_inside_word(struct text cell, size_t i)
{
    return i && i + 1 < cell.length && is_alphanumeric(cell.at[i - 1]) &&
           is_alphanumeric(cell.at[i + 1]);
}

static void append_cell(struct buffer *text, struct text cell)
{
    static const bool is_mark[UINT8_MAX + 1] = {
        ['\\'] = true, ['`'] = true, ['*'] = true, ['['] = true, [']'] = true, ['<'] = true,
        ['>'] = true,  ['|'] = true, ['&'] = true, ['~'] = true, ['$'] = true, ['_'] = true,
    };
    char *to = buffer_room(text, 2 * cell.length + strlen("  |"));

    *to++ = ' ';
    for (size_t i = 0; i < cell.length; i++) {
        const char c = cell.at[i];
        if (is_mark[(uint8_t)c] && !(c == '_' && is_inside_word(cell, i)))
            *to++ = '\\';
        *to++ = c;
    }
    *to++ = ' ';
    *to++ = '|';
    text->length = (size_t)(to - text->bytes);
}

/* A bar is written as code, since Markdown would drop the spaces that position it. */
static void append_bar(struct buffer *text, struct text bar)
{
    buffer_add_string(text, bar.length ? " `" : " ");
    buffer_add(text, bar.at, bar.length);
    buffer_add_string(text, bar.length ? "` |" : " |");
}

static void write_header(struct table *table)
{
    buffer_add_char(&table->text, '|');
    for (size_t i = 0; i < table->fields.count; i++)
        append_cell(&table->text, table_heading(table, &table->fields.items[i]));
    buffer_add_string(&table->text, "\n|");
    for (size_t i = 0; i < table->fields.count; i++)
        buffer_add_string(&table->text, table->fields.items[i].numeric ? " ---: |" : " --- |");
    table_end_line(table);
}

static void write_page(struct table *table)
{
    table_abridge_outsized(table);
    if (!table->continued && !table->settings.no_header)
        write_header(table);
    for (size_t row = 0; row < table->rows.count; row++) {
        buffer_add_char(&table->text, '|');
        for (size_t i = 0; i < table->fields.count; i++) {
            const struct field *field = &table->fields.items[i];
            const struct text cell = table_cell(table, field, &table->rows.items[row]);
            (field->is_bar ? append_bar : append_cell)(&table->text, cell);
        }
        table_end_line(table);
    }
}

const struct style style_markdown = { .page = write_page,
                                      .before_title = "### ",
                                      .after_title = "\n\n" };
