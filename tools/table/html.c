/* html.c - one <table> element, with classes and no ids, so that a page can hold several. */
#include "table.h"

INLINE void append_attribute(struct buffer *text, const char *name, struct text value)
{
    buffer_add_char(text, ' ');
    buffer_add_string(text, name);
    buffer_add_string(text, "=\"");
    markup_append(text, value);
    buffer_add_char(text, '"');
}

INLINE void start_cell(struct buffer *text, const char *opening, const struct field *field)
{
    buffer_add_string(text, opening);
    if (field->is_bar)
        buffer_add_string(text, " class=\"bar\"");
    else if (field->numeric)
        buffer_add_string(text, " class=\"number\" align=\"right\"");
}

static void write_header(struct table *table)
{
    struct buffer *text = &table->text;

    buffer_add_string(text, "<thead><tr>");
    for (size_t i = 0; i < table->fields.count; i++) {
        const struct field *field = &table->fields.items[i];
        start_cell(text, "<th", field);
        if (!field->is_bar)
            append_attribute(text, "data-column",
                             text_of(table->schema->columns[field->column].name));
        buffer_add_char(text, '>');
        markup_append(text, table_heading(table, field));
        buffer_add_string(text, "</th>");
    }
    buffer_add_string(text, "</tr></thead>\n");
}

/* The bar has inline styles, so that it shows in a page that has no CSS for it. */
static void append_bar(struct buffer *text, struct bar_span bar)
{
    buffer_printf(text,
                  "<div style=\"min-width:6em\"><div%s style=\"margin-left:%.1f%%;width:%.1f%%;"
                  "height:.8em;background:%s\"></div></div>",
                  bar.negative ? " class=\"negative\"" : "", 100 * bar.from,
                  100 * (bar.to - bar.from),
                  bar.clipped    ? "linear-gradient(90deg,var(--bar,#3b76af),transparent)"
                  : bar.negative ? "var(--negative-bar,#ef8636)"
                                 : "var(--bar,#3b76af)");
}

static void write_row(struct table *table, const struct row *row)
{
    struct buffer *text = &table->text;

    buffer_add_string(text, "<tr>");
    for (size_t i = 0; i < table->fields.count; i++) {
        const struct field *field = &table->fields.items[i];
        const struct value value = row->values[field->column];
        start_cell(text, "<td", field);
        if (field->measure != MEASURE_LABEL && known(value))
            append_attribute(text, "data-value", value_text(value));
        if (field->abridged && !text_equal(table_cell(table, field, row), value_text(value)))
            append_attribute(text, "title", value_text(value));
        buffer_add_char(text, '>');
        if (field->is_bar)
            append_bar(text, bar_span_of(field, value));
        else
            markup_append(text, table_cell(table, field, row));
        buffer_add_string(text, "</td>");
    }
    buffer_add_string(text, "</tr>");
    table_end_line(table);
}

static void write_page(struct table *table)
{
    table_abridge_outsized(table);
    if (!table->continued) {
        buffer_add_string(&table->text, "<table class=\"prof-table\">\n");
        if (!table->settings.no_header)
            write_header(table);
        buffer_add_string(&table->text, "<tbody>\n");
    }
    for (size_t row = 0; row < table->rows.count; row++)
        write_row(table, &table->rows.items[row]);
}

static void write_end(struct table *table)
{
    buffer_add_string(&table->text, "</tbody>\n</table>\n");
}

const struct style style_html = {
    .page = write_page, .end = write_end, .before_title = "<h3>", .after_title = "</h3>\n"
};
