/* excel.c - CSV that a spreadsheet opens without running, rounding or garbling any of it. */
#include "table.h"

enum { SPREADSHEET_DIGITS = 15 };

static bool looks_like_formula(struct text text)
{
    const struct text trimmed = text_trim(text);
    return text_starts(text, "\t") || text_starts(text, "\r") ||
           (trimmed.length && *trimmed.at && strchr("=+-@", *trimmed.at));
}

/* Timestamps and ids would lose their last digits, and 007 its first. */
static bool would_lose_digits(struct text text)
{
    size_t digits = 0;

    for (size_t i = 0; i < text.length; i++) {
        if (is_digit(text.at[i]))
            digits++;
        else if (text.at[i] != '.')
            return false;
    }
    const char *point = memchr(text.at, '.', text.length);
    const size_t whole = point ? (size_t)(point - text.at) : text.length;
    /* The long fraction of a small number is only rounding error, so it stays a number. */
    return (digits > SPREADSHEET_DIGITS && whole > 12) || (whole > 1 && *text.at == '0');
}

static void append_cell(struct table *table, struct value value)
{
    const struct text text = value_text(value);
    struct buffer *cell = &table->cell;
    double number;

    cell->length = 0;
    if (looks_like_formula(text) && !value_number(value, &number))
        buffer_add_char(cell, '\'');
    buffer_add(cell, text.at, text.length);
    /* A final tab keeps digits as text. The profilers write their timestamps so too. */
    if (would_lose_digits(text))
        buffer_add_char(cell, '\t');

    /* Where a spreadsheet splits at semicolons or tabs, what follows one must not start a cell. */
    if (memchr(text.at, ';', text.length) || memchr(text.at, '\t', text.length)) {
        buffer_add_char(&table->text, '"');
        for (struct text rest = buffer_text(cell), piece; text_split(&rest, '"', &piece);) {
            buffer_add(&table->text, piece.at, piece.length);
            if (rest.at)
                buffer_add_string(&table->text, "\"\"");
        }
        buffer_add_char(&table->text, '"');
    } else {
        csv_append_cell(&table->text, buffer_text(cell), ',');
    }
}

/* Most cells are short numbers, which need nothing done: a literal has no zero in front. */
static bool is_short_number(struct value value)
{
    return value.tag == TAG_LITERAL && value.length <= SPREADSHEET_DIGITS && is_digit(*value.at);
}

static void end_line(struct table *table)
{
    table->text.length -= table->fields.count > 0; /* the last comma */
    buffer_add_char(&table->text, '\r');
    table_end_line(table);
}

static void write_row(struct table *table, const struct row *row)
{
    for (size_t i = 0; i < table->fields.count; i++) {
        const struct value value = row->values[table->fields.items[i].column];
        if (is_short_number(value)) {
            memcpy(buffer_room(&table->text, ROW_PADDING), value.at, ROW_PADDING);
            table->text.length += value.length;
        } else if (known(value)) {
            append_cell(table, value);
        }
        buffer_add_char(&table->text, ',');
    }
    end_line(table);
}

static void write_page(struct table *table)
{
    const struct field *fields = table->fields.items;

    if (!table->continued && !table->settings.no_header) {
        buffer_add_string(&table->text, table->settings.title ? "" : style_excel.opening);
        for (size_t i = 0; i < table->fields.count; i++) {
            append_cell(table, string_value(table->schema->columns[fields[i].column].name));
            buffer_add_char(&table->text, ',');
        }
        end_line(table);
    }
    for (size_t row = 0; row < table->rows.count; row++)
        write_row(table, &table->rows.items[row]);
}

const struct style style_excel = {
    .page = write_page, .before_title = "#", .after_title = "\r\n", .opening = "\uFEFF"
};
