/* aligned.c - columns for a terminal.
 * To fit, long text is shortened; if that is not enough, the columns go into several panels, one
 * below the other. A figure is never cut. */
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

/* The fields that are written side by side. */
struct panel {
    size_t *widths; /* the width at which each field is shown */
    bool *has;
    size_t width;     /* of them all, and of their gaps */
    bool is_trial;    /* the page has not been measured */
    bool is_outgrown; /* a cell has been written that needs a wider field */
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

static struct cell cell_of(struct table *table, const struct field *field, const struct row *row)
{
    struct text text = table_cell(table, field, row);

    text = text.length || field->is_bar ? text : text_of("-");
    const size_t spaces = padding(field, text);
    return (struct cell){ text, display_width(text) + spaces, spaces };
}

/* The part of a cell that lies from the column's decimal points on. */
static size_t aligned_fraction(const struct field *field, struct text text)
{
    return field->measure == MEASURE_NUMBER ? MIN(fraction_width(text), WIDEST_FRACTION) : 0;
}

/* Of one field in one page. An unknown figure's dash is not aligned by a point. */
struct widest {
    size_t padded; /* as if the field had the widest fraction; 0 if it has only dashes */
    size_t dash;
};

static void measure_cell(struct table *table, struct field *field, const struct row *row,
                         struct widest *widest)
{
    const struct text text = table_cell(table, field, row);

    if (!text.length || text_is(text, "-")) {
        widest->dash = 1;
        return;
    }
    const size_t fraction = aligned_fraction(field, text);
    const size_t after = field->measure == MEASURE_NUMBER ? 0 : padding(field, text);
    field->fraction = MAX(field->fraction, fraction);
    const size_t width = display_width(text) + after + WIDEST_FRACTION - fraction;
    widest->padded = MAX(widest->padded, width);
}

/* Widths only grow from page to page. Returns whether any did. */
static bool widen_fields(struct table *table)
{
    const size_t count = table->fields.count;
    struct widest *widest = allocate(count, sizeof *widest);
    bool grew = false;

    for (size_t row = 0; row < table->rows.count; row++)
        for (size_t i = 0; i < count; i++)
            measure_cell(table, &table->fields.items[i], &table->rows.items[row], &widest[i]);
    for (size_t i = 0; i < count; i++) {
        struct field *field = &table->fields.items[i];
        const size_t figures =
            widest[i].padded ? widest[i].padded + field->fraction - WIDEST_FRACTION : 0;
        const size_t cells = MIN(MAX(figures, widest[i].dash), WIDEST_FIELD);
        const size_t heading =
            table->settings.no_header ? 0 : display_width(table_heading(table, field));
        const size_t width = field->is_bar ? BAR_WIDTH : MAX(cells, heading);
        grew |= width > field->width;
        field->width = MAX(field->width, width);
    }
    free(widest);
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

static void abridge_fields(struct table *table, const size_t *widths)
{
    for (size_t i = 0; i < table->fields.count; i++)
        if (widths[i] < table->fields.items[i].width)
            table_abridge(table, &table->fields.items[i], widths[i]);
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

static void write_header(struct table *table, const struct panel *panel)
{
    const struct field *fields = table->fields.items;

    for (size_t i = 0; i < table->fields.count; i++) {
        const struct text heading = table_heading(table, &fields[i]);
        if (panel->has[i])
            append_cell(table, &fields[i], (struct cell){ heading, display_width(heading) },
                        panel->widths[i]);
    }
    table_end_line(table);
    for (size_t i = 0; i < table->fields.count; i++) {
        const bool is_last_outsized = i + 1 == table->fields.count && panel->widths[i] > OUTSIZED;
        if (panel->has[i]) {
            display_repeat(&table->text, fields[i].is_bar ? " " : "-",
                           is_last_outsized ? ABRIDGED : panel->widths[i]);
            display_repeat(&table->text, " ", GAP);
        }
    }
    table_end_line(table);
}

/* Blanks and text are both written sixteen bytes at a time, and so past their ends. */
INLINE void put_blanks(char *to, size_t count)
{
    memset(to, ' ', ROW_PADDING);
    for (size_t i = ROW_PADDING; i < count; i += ROW_PADDING)
        memset(to + i, ' ', ROW_PADDING);
}

INLINE void put_text(char *to, struct text text)
{
    memcpy(to, text.at, 8);
    for (size_t i = 8; i < text.length; i += 8)
        memcpy(to + i, text.at + i, 8);
    put_blanks(to + text.length, 0);
}

/* Writes a usual cell that fits, and the gap after it. */
INLINE bool put_cell(char *to, const struct field *field, struct value value, size_t width)
{
    static const struct quick_room dash = { "-" };
    struct quick_room room;
    struct quick_cell cell = { text_of(dash.bytes) };
    size_t after = 0;

    if (known(value)) {
        if (!quick_cell(field->measure, value, &room, &cell) || cell.fraction > field->fraction)
            return false;
        if (field->measure == MEASURE_NUMBER)
            after = field->fraction - cell.fraction;
        else if (field->measure == MEASURE_TIME)
            after = cell.text.at[cell.text.length - 2] == ' ';
    }
    if (cell.text.length + after > width)
        return false;
    put_blanks(to, width + GAP);
    put_text(field->numeric ? to + width - after - cell.text.length : to, cell.text);
    return true;
}

RARE void append_unusual_cell(struct table *table, struct panel *panel, size_t index,
                              const struct row *row)
{
    const struct field *field = &table->fields.items[index];
    const struct cell cell = cell_of(table, field, row);

    panel->is_outgrown |= !field->is_bar && (MIN(cell.width, WIDEST_FIELD) > field->width ||
                                             aligned_fraction(field, cell.text) > field->fraction);
    append_cell(table, field, cell, panel->widths[index]);
}

static void append_row(struct table *table, struct panel *panel, const struct row *row)
{
    const struct field *const fields = table->fields.items;
    const struct value *const values = row->values;
    const size_t *const widths = panel->widths;
    const bool *const has = panel->has;
    const size_t count = table->fields.count, room = panel->width + 2 * ROW_PADDING;
    struct buffer *text = &table->text;
    char *to = buffer_room(text, room);

    for (size_t i = 0; i < count; i++) {
        const struct field *field = &fields[i];
        if (!has[i])
            continue;
        if (!(field->is_bar || field->takes_unit || field->abridged) &&
            put_cell(to, field, values[field->column], widths[i])) {
            to += widths[i] + GAP;
        } else {
            text->length = (size_t)(to - text->bytes);
            append_unusual_cell(table, panel, i, row);
            to = buffer_room(text, room);
        }
    }
    text->length = (size_t)(to - text->bytes);
}

static void write_rows(struct table *table, struct panel *panel, bool is_last_panel)
{
    for (size_t row = 0; row < table->rows.count && !(panel->is_trial && panel->is_outgrown);
         row++) {
        append_row(table, panel, &table->rows.items[row]);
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
static size_t repeat_keys(const struct table *table, const struct panel *panel, size_t next)
{
    const size_t room = table->settings.display.width;
    size_t used = 0;

    for (size_t i = 0; i < next; i++) {
        const struct field *field = &table->fields.items[i];
        const size_t width = used + panel->widths[i] + GAP;
        if (field->is_bar || field->measure != MEASURE_LABEL)
            break;
        /* The rank already identifies the row, and is shorter than its capture and device. */
        if (used && (text_is(field->heading, "capture") || text_is(field->heading, "device")))
            continue;
        if (varies(table, field) && width <= room / 2 && width + panel->widths[next] <= room) {
            panel->has[i] = true;
            used = width;
        }
    }
    return used;
}

static void write_panels(struct table *table, struct panel *panel, bool grew)
{
    const size_t count = table->fields.count, room = table->settings.display.width;

    fit_widths(table, panel->widths);
    abridge_fields(table, panel->widths);
    for (size_t next = 0; next < count;) {
        const size_t first = next;
        memset(panel->has, 0, count * sizeof(bool));
        panel->width = repeat_keys(table, panel, first);
        do {
            panel->has[next] = true;
            panel->width += panel->widths[next++] + GAP;
        } while (next < count && (!room || panel->width + panel->widths[next] <= room));

        const bool split = first || next < count;
        const bool header = !table->settings.no_header && (!table->continued || grew || split);
        if (first || (table->continued && (header || split)))
            table_end_line(table);
        if (header)
            write_header(table, panel);
        write_rows(table, panel, next == count);
    }
    if (!count)
        write_rows(table, panel, true);
}

/* Most later pages fit the widths so far. A draft is written as if it did, and measured only if it
 * does not. That cannot be seen in a text that is already shortened. */
static void write_page(struct table *table)
{
    const size_t room = table->settings.display.width;

    if (!table->continued)
        prose_set_aside(table);
    if (!room && !table->continued && !table->settings.keeps_whole)
        move_outsized_last(table);

    struct panel panel = { allocate(table->fields.count, sizeof(size_t)),
                           allocate(table->fields.count, sizeof(bool)) };
    panel.is_trial = table->is_draft && (!room || cut_text(table, panel.widths, SIZE_MAX) <= room);
    if (panel.is_trial)
        write_panels(table, &panel, false);
    if (panel.is_outgrown)
        table->text.length = 0;
    if (!panel.is_trial || panel.is_outgrown) {
        panel.is_trial = false;
        write_panels(table, &panel, widen_fields(table));
    }
    free(panel.widths);
    free(panel.has);
}

const struct style style_aligned = { .page = write_page, .before_title = "", .after_title = ":\n" };
