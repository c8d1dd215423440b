/* aligned.c - columns for a terminal.
 * To fit, long text is shortened; if that is not enough, the columns go into several panels, one
 * below the other. A figure is never cut. */
#include "table.h"

enum {
    GAP = 2,
    SHORTEST_TEXT = 20,
    WIDEST_FRACTION = 7,
    WIDEST_PADDING = 1024 /* one huge cell must not pad every row to its size */
};

/* What is shown of each field, and which of them the panel being written has. */
struct panel {
    size_t *widths;
    bool *has;
};

static size_t fraction_width(struct text number)
{
    const char *point = memchr(number.at, '.', number.length);
    return point ? (size_t)(number.at + number.length - point) : 0;
}

/* Short units and fractions are padded, so that decimal points line up. */
static struct text padded_cell(struct table *table, const struct field *field,
                               const struct row *row)
{
    const struct text cell = table_cell(table, field, row);

    if (!cell.length && !field->is_bar)
        buffer_add_char(&table->cell, '-');
    else if (field->measure == MEASURE_TIME && text_ends(cell, " s"))
        buffer_add_char(&table->cell, ' ');
    else if (field->measure == MEASURE_BYTES && text_ends(cell, " B"))
        buffer_add_string(&table->cell, "  ");
    else if (field->measure == MEASURE_NUMBER && fraction_width(cell) < field->fraction)
        display_repeat(&table->cell, " ", field->fraction - fraction_width(cell));
    return buffer_text(&table->cell);
}

/* Widths only grow from page to page. Returns whether any did. */
static bool measure_fields(struct table *table)
{
    bool grew = false;

    for (size_t i = 0; i < table->fields.count; i++) {
        struct field *field = &table->fields.items[i];
        size_t width = table->settings.no_header ? 0 : display_width(table_heading(table, field));
        if (field->is_bar)
            width = BAR_WIDTH;
        for (size_t row = 0; row < table->rows.count && field->measure == MEASURE_NUMBER; row++) {
            const size_t cells = fraction_width(table_cell(table, field, &table->rows.items[row]));
            field->fraction = MAX(field->fraction, MIN(cells, WIDEST_FRACTION));
        }
        for (size_t row = 0; row < table->rows.count && !field->is_bar; row++) {
            const size_t cells = display_width(padded_cell(table, field, &table->rows.items[row]));
            width = MAX(width, MIN(cells, WIDEST_PADDING));
        }
        grew |= width > field->width;
        field->width = MAX(field->width, width);
    }
    return grew;
}

static bool is_text(const struct field *field)
{
    return !field->numeric && !field->is_bar;
}

/* Sets the widths with text cut to `longest`, and returns the width of a whole row. */
static size_t cut_text(const struct table *table, size_t *widths, size_t longest)
{
    size_t total = 0;

    for (size_t i = 0; i < table->fields.count; i++) {
        const struct field *field = &table->fields.items[i];
        widths[i] = is_text(field) ? MIN(field->width, longest) : field->width;
        total += widths[i] + (i ? GAP : 0);
    }
    return total;
}

static void fit_widths(const struct table *table, size_t *widths)
{
    const size_t room = table->settings.display.width;
    size_t longest = room ? room : SIZE_MAX;

    if (room && cut_text(table, widths, SHORTEST_TEXT) > room)
        longest = MAX(room * 2 / 5, MIN(room, SHORTEST_TEXT));
    else
        while (room && cut_text(table, widths, longest) > room)
            longest--;
    cut_text(table, widths, longest);
}

static void append_cell(struct table *table, const struct field *field, struct text cell,
                        size_t width)
{
    const struct display display = table->settings.display;
    struct buffer *text = &table->text;
    size_t cells = display_width(cell);

    if (field->numeric)
        display_repeat(text, " ", width - MIN(cells, width));
    if (cells > width && display.width && is_text(field)) {
        const size_t start = text->length;
        display_shorten(text, cell, width, display.unicode);
        cells = display_width(text_after(buffer_text(text), start));
    } else {
        buffer_add(text, cell.at, cell.length);
    }
    display_repeat(text, " ", GAP + (field->numeric ? 0 : width - MIN(cells, width)));
}

static void write_panel(struct table *table, struct panel panel, bool header)
{
    const struct field *fields = table->fields.items;

    if (header) {
        for (size_t i = 0; i < table->fields.count; i++)
            if (panel.has[i])
                append_cell(table, &fields[i], table_heading(table, &fields[i]), panel.widths[i]);
        table_end_line(table);
        for (size_t i = 0; i < table->fields.count; i++) {
            if (panel.has[i]) {
                display_repeat(&table->text, fields[i].is_bar ? " " : "-", panel.widths[i]);
                display_repeat(&table->text, " ", GAP);
            }
        }
        table_end_line(table);
    }
    for (size_t r = 0; r < table->rows.count; r++) {
        const struct row *row = &table->rows.items[r];
        for (size_t i = 0; i < table->fields.count; i++)
            if (panel.has[i])
                append_cell(table, &fields[i], padded_cell(table, &fields[i], row),
                            panel.widths[i]);
        table_end_line(table);
    }
}

static bool varies(const struct table *table, const struct field *field)
{
    const struct row *rows = table->rows.items;

    for (size_t i = 1; i < table->rows.count; i++)
        if (!text_equal(value_text(rows[i].values[field->column]),
                        value_text(rows[0].values[field->column])))
            return true;
    return false;
}

/* A later panel starts with the leading labels that tell the rows apart. Returns their width. */
static size_t repeat_keys(const struct table *table, struct panel panel, size_t next)
{
    const size_t room = table->settings.display.width;
    size_t used = 0;

    for (size_t i = 0; i < next; i++) {
        const struct field *field = &table->fields.items[i];
        const size_t width = used + panel.widths[i] + GAP;
        if (field->is_bar || field->measure != MEASURE_LABEL)
            break;
        /* The rank says as much as its capture and device do, in less room. */
        if (used && (text_is(field->heading, "capture") || text_is(field->heading, "device")))
            continue;
        if (varies(table, field) && width <= room / 2 && width + panel.widths[next] <= room) {
            panel.has[i] = true;
            used = width;
        }
    }
    return used;
}

static void write_page(struct table *table)
{
    const size_t count = table->fields.count, room = table->settings.display.width;
    const struct panel panel = { allocate(count, sizeof(size_t)), allocate(count, sizeof(bool)) };
    const bool grew = measure_fields(table);

    fit_widths(table, panel.widths);
    for (size_t next = 0; next < count;) {
        const size_t first = next;
        memset(panel.has, 0, count * sizeof(bool));
        size_t used = repeat_keys(table, panel, first);
        do {
            panel.has[next] = true;
            used += panel.widths[next++] + GAP;
        } while (next < count && (!room || used + panel.widths[next] <= room));

        const bool split = first || next < count;
        const bool header = !table->settings.no_header && (!table->continued || grew || split);
        if (first || (table->continued && (header || split)))
            table_end_line(table);
        write_panel(table, panel, header);
    }
    free(panel.widths);
    free(panel.has);
}

const struct style style_aligned = { .page = write_page };
