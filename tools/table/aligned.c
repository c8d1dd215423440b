/* aligned.c - columns for a terminal.
 * To fit, long text is shortened; if that is not enough, the columns go into several panels, one
 * below the other. A figure is never cut. Holds the text of one page. */
#include "prose.h"

enum {
    GAP = 2,
    SHORTEST_TEXT = 20,
    WIDEST_FRACTION = 7,
    WIDEST_FIELD = 1024 /* one huge cell must not pad every row to its size */
};

struct cell {
    struct text text;
    size_t width, padding; /* the width includes the padding */
};

/* A page as text, field by field. */
struct page_text {
    struct cell *cells;
    struct arena arena;
    size_t *widths; /* the width at which each field is shown */
    bool *in_panel;
};

static size_t fraction_width(struct text number)
{
    const char *point = memchr(number.at, '.', number.length);
    return point ? (size_t)(number.at + number.length - point) : 0;
}

/* The spaces after a figure with a short unit or fraction, so that decimal points line up. */
static size_t padding(const struct field *field, struct text figure)
{
    if (text_is(figure, "-"))
        return 0;
    if (field->measure == MEASURE_NUMBER)
        return field->fraction - MIN(fraction_width(figure), field->fraction);
    if (field->measure == MEASURE_TIME)
        return text_ends(figure, " s");
    return field->measure == MEASURE_BYTES && text_ends(figure, " B") ? 2 : 0;
}

/* Fills the field's cells, and returns the width that they need. */
static size_t fill_field(struct table *table, struct field *field, struct cell *cells,
                         struct arena *arena)
{
    size_t width = table->settings.no_header ? 0 : display_width(table_heading(table, field));

    for (size_t row = 0; row < table->rows.count; row++) {
        const struct text text = table_cell(table, field, &table->rows.items[row]);
        cells[row].text = text.length || field->is_bar ? text_copy(arena, text) : text_of("-");
        cells[row].width = display_width(cells[row].text);
        if (field->measure == MEASURE_NUMBER)
            field->fraction = MAX(field->fraction, MIN(fraction_width(text), WIDEST_FRACTION));
    }
    for (size_t row = 0; row < table->rows.count; row++) {
        cells[row].padding = padding(field, cells[row].text);
        cells[row].width += cells[row].padding;
        width = MAX(width, MIN(cells[row].width, WIDEST_FIELD));
    }
    return field->is_bar ? BAR_WIDTH : width;
}

/* Widths only grow from page to page. Returns whether any did. */
static bool fill_page_text(struct table *table, struct page_text *page)
{
    bool grew = false;

    for (size_t i = 0; i < table->fields.count; i++) {
        struct field *field = &table->fields.items[i];
        const size_t width =
            fill_field(table, field, page->cells + i * table->rows.count, &page->arena);
        grew |= width > field->width;
        field->width = MAX(field->width, width);
    }
    return grew;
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

static void abridge_cells(struct table *table, struct page_text *page)
{
    for (size_t i = 0; i < table->fields.count; i++) {
        struct field *field = &table->fields.items[i];
        if (page->widths[i] < field->width) {
            table_abridge(table, field, page->widths[i]);
            fill_field(table, field, page->cells + i * table->rows.count, &page->arena);
        }
    }
}

/* Where nothing may be cut, outsized texts go to the end of the row, and leave the figures in view.
 */
static void move_outsized_last(struct table *table)
{
    struct field *fields = table->fields.items;

    for (size_t i = table->fields.count, last = i - 1; i-- > 0;) {
        const struct field field = fields[i];
        if (table_is_outsized(table, &field)) {
            memmove(fields + i, fields + i + 1, (last - i) * sizeof *fields);
            fields[last--] = field;
        }
    }
}

static void append_cell(struct table *table, const struct field *field, struct cell cell,
                        size_t width)
{
    const struct display display = table->settings.display;
    struct buffer *text = &table->text;
    const size_t start = text->length;

    if (field->numeric)
        display_repeat(text, " ", width - MIN(cell.width, width));
    if (cell.width > width && display.width && is_text(field)) {
        display_shorten(text, cell.text, width, display.unicode);
        cell.width = display_width(text_after(buffer_text(text), start));
    } else {
        buffer_add(text, cell.text.at, cell.text.length);
    }
    display_repeat(text, " ",
                   GAP + (field->numeric ? cell.padding : width - MIN(cell.width, width)));
}

static void write_header(struct table *table, const struct page_text *page)
{
    const struct field *fields = table->fields.items;

    for (size_t i = 0; i < table->fields.count; i++) {
        const struct text heading = table_heading(table, &fields[i]);
        if (page->in_panel[i])
            append_cell(table, &fields[i], (struct cell){ heading, display_width(heading) },
                        page->widths[i]);
    }
    table_end_line(table);
    for (size_t i = 0; i < table->fields.count; i++) {
        const bool is_last_outsized = i + 1 == table->fields.count && page->widths[i] > OUTSIZED;
        if (page->in_panel[i]) {
            display_repeat(&table->text, fields[i].is_bar ? " " : "-",
                           is_last_outsized ? ABRIDGED : page->widths[i]);
            display_repeat(&table->text, " ", GAP);
        }
    }
    table_end_line(table);
}

static void write_rows(struct table *table, const struct page_text *page, bool is_last_panel)
{
    for (size_t row = 0; row < table->rows.count; row++) {
        for (size_t i = 0; i < table->fields.count; i++)
            if (page->in_panel[i])
                append_cell(table, &table->fields.items[i],
                            page->cells[i * table->rows.count + row], page->widths[i]);
        if (table->fields.count)
            table_end_line(table);
        if (is_last_panel)
            prose_write(table, &table->rows.items[row]);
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
static size_t repeat_keys(const struct table *table, const struct page_text *page, size_t next)
{
    const size_t room = table->settings.display.width;
    size_t used = 0;

    for (size_t i = 0; i < next; i++) {
        const struct field *field = &table->fields.items[i];
        const size_t width = used + page->widths[i] + GAP;
        if (field->is_bar || field->measure != MEASURE_LABEL)
            break;
        /* The rank already identifies the row, and is shorter than its capture and device. */
        if (used && (text_is(field->heading, "capture") || text_is(field->heading, "device")))
            continue;
        if (varies(table, field) && width <= room / 2 && width + page->widths[next] <= room) {
            page->in_panel[i] = true;
            used = width;
        }
    }
    return used;
}

static void write_page(struct table *table)
{
    if (!table->continued)
        prose_set_aside(table);
    const size_t count = table->fields.count, room = table->settings.display.width;
    struct page_text page = { .cells = allocate(count * table->rows.count, sizeof(struct cell)),
                              .widths = allocate(count, sizeof(size_t)),
                              .in_panel = allocate(count, sizeof(bool)) };

    if (!room && !table->continued && !table->settings.keeps_whole)
        move_outsized_last(table);
    const bool grew = fill_page_text(table, &page);
    fit_widths(table, page.widths);
    abridge_cells(table, &page);
    for (size_t next = 0; next < count;) {
        const size_t first = next;
        memset(page.in_panel, 0, count * sizeof(bool));
        size_t used = repeat_keys(table, &page, first);
        do {
            page.in_panel[next] = true;
            used += page.widths[next++] + GAP;
        } while (next < count && (!room || used + page.widths[next] <= room));

        const bool split = first || next < count;
        const bool header = !table->settings.no_header && (!table->continued || grew || split);
        if (first || (table->continued && (header || split)))
            table_end_line(table);
        if (header)
            write_header(table, &page);
        write_rows(table, &page, next == count);
    }
    if (!count)
        write_rows(table, &page, true);
    free(page.cells);
    arena_free(&page.arena);
    free(page.widths);
    free(page.in_panel);
}

const struct style style_aligned = { .page = write_page, .before_title = "", .after_title = ":\n" };
