/* prose.c - sentences are folded between words. A command is not, so that it can be pasted. */
#include "prose.h"

enum { MARGIN = 2, LABEL_WIDTH = 9 };

void prose_set_aside(struct table *table)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->fields.count; i++) {
        const struct field field = table->fields.items[i];
        if (field.is_prose && is_text(&field))
            APPEND(&table->prose, field);
        else
            table->fields.items[kept++] = field;
    }
    table->fields.count = kept;
}

/* `room` is the width of a line, or 0. */
static void fold(struct table *table, struct text sentence, size_t room)
{
    const size_t indent = MARGIN + LABEL_WIDTH;
    size_t used = indent;
    for (struct text word; text_split(&sentence, ' ', &word);) {
        if (room && used > indent && used + display_width(word) > room) {
            table_end_line(table);
            display_repeat(&table->text, " ", used = indent);
        }
        buffer_printf(&table->text, "%.*s ", TEXT_ARGS(word));
        used += display_width(word) + 1;
    }
    table_end_line(table);
}

void prose_write(struct table *table, const struct row *row)
{
    for (size_t i = 0; i < table->prose.count; i++) {
        const struct field *field = &table->prose.items[i];
        const struct text text = table_cell(table, field, row);
        if (!text.length)
            continue;
        buffer_printf(&table->text, "%*s%-*.*s", MARGIN, "", LABEL_WIDTH,
                      TEXT_ARGS(field->heading));
        fold(table, text, text_is(field->heading, "command") ? 0 : table->settings.display.width);
    }
    if (table->prose.count && row + 1 < table->rows.items + table->rows.count)
        table_end_line(table);
}
