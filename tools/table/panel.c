/* panel.c - measures cells, and writes them in lines with their decimal points lined up. */
#include "panel.h"

#include "prose.h"

enum {
    WIDEST_FRACTION = 7,
    WIDEST_FIELD = 1024 /* one huge cell must not pad every row to its size */
};

struct cell {
    struct text text;
    size_t width, padding; /* the width includes the padding */
};

/* A field's place in a line, with all that its quick cells need to know. */
struct slot {
    const struct field *field;
    size_t column, width, fraction;
    size_t indent_mask; /* all ones where cells stand at the right */
    enum measure measure;
    bool is_unusual; /* none of its cells is quick; its measure is then MEASURE_LABEL */
};

struct line {
    struct slot *items;
    size_t count, capacity;
    size_t width; /* of the slots and their gaps */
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

bool widen_fields(struct table *table)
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

void panel_write_header(struct table *table, const struct panel *panel)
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

/* The line is blank from `to` on. Text is copied in whole words, and what they spoil is wiped. */
INLINE void put_text(char *to, struct text text)
{
    memcpy(to, text.at, 8);
    memcpy(to + 8, text.at + 8, 8);
    for (size_t i = ROW_PADDING; i < text.length; i += ROW_PADDING)
        memcpy(to + i, text.at + i, ROW_PADDING);
    memset(to + text.length, ' ', ROW_PADDING);
}

/* `after` is the number of spaces between a figure and the right edge of its slot. */
INLINE bool put_aligned(char *to, const struct slot *slot, struct text text, size_t after)
{
    if (text.length + after > slot->width)
        return false;
    put_text(to + ((slot->width - after - text.length) & slot->indent_mask), text);
    return true;
}

/* Writes a quick cell, if it fits. */
INLINE bool put_cell(char *to, const struct slot *slot, const struct value *value)
{
    static const struct quick_room dash = { "-" };
    const struct text text = { value->at, value->length };
    struct quick_room room;
    struct quick_cell cell;

    if (value->tag == TAG_LITERAL && slot->measure == MEASURE_NUMBER)
        return quick_number(text, &room, &cell) && cell.fraction <= slot->fraction &&
               put_aligned(to, slot, cell.text, slot->fraction - cell.fraction);
    if (value->tag == TAG_LITERAL && slot->measure == MEASURE_TIME)
        return quick_time(text, &room, &cell) && put_aligned(to, slot, cell.text, cell.is_seconds);
    if (slot->is_unusual)
        return false;
    if (!known(*value))
        return put_aligned(to, slot, text_of(dash.bytes), 0);
    return quick_text(slot->measure, text) && put_aligned(to, slot, text, slot->fraction);
}

RARE void append_unusual_cell(struct table *table, struct panel *panel, const struct slot *slot,
                              const struct row *row)
{
    const struct field *field = slot->field;
    const struct cell cell = cell_of(table, field, row);

    panel->is_outgrown |= !field->is_bar && (MIN(cell.width, WIDEST_FIELD) > field->width ||
                                             aligned_fraction(field, cell.text) > field->fraction);
    append_cell(table, field, cell, slot->width);
}

/* Sees that the text is blank from its end on, for a whole row. `blanked` is how far it was. */
static size_t blank_ahead(struct buffer *text, size_t blanked, const struct line *line)
{
    const size_t room = line->width + 2 * ROW_PADDING, from = MAX(blanked, text->length);

    buffer_room(text, room);
    memset(text->bytes + from, ' ', text->length + room - from);
    return text->length + room;
}

static void append_row(struct table *table, struct panel *panel, const struct line *line,
                       const struct row *row)
{
    const struct value *const values = row->values;
    struct buffer *text = &table->text;
    size_t blanked = blank_ahead(text, 0, line);
    char *to = text->bytes + text->length;

    for (const struct slot *slot = line->items, *end = slot + line->count; slot < end; slot++) {
        if (put_cell(to, slot, &values[slot->column])) {
            to += slot->width + GAP;
        } else {
            text->length = (size_t)(to - text->bytes);
            append_unusual_cell(table, panel, slot, row);
            blanked = blank_ahead(text, blanked, line);
            to = text->bytes + text->length;
        }
    }
    text->length = (size_t)(to - text->bytes);
}

static struct line plan_line(const struct table *table, const struct panel *panel)
{
    struct line line = { 0 };

    for (size_t i = 0; i < table->fields.count; i++) {
        const struct field *field = &table->fields.items[i];
        const bool is_unusual = field->is_bar || field->takes_unit || field->abridged;
        if (!panel->has[i])
            continue;
        APPEND(&line, (struct slot){ field, field->column, panel->widths[i], field->fraction,
                                     field->numeric ? SIZE_MAX : 0,
                                     is_unusual ? MEASURE_LABEL : field->measure, is_unusual });
        line.width += panel->widths[i] + GAP;
    }
    return line;
}

void panel_write_rows(struct table *table, struct panel *panel, bool is_last)
{
    const struct line line = plan_line(table, panel);

    for (size_t i = 0; i < table->rows.count && !(panel->is_trial && panel->is_outgrown); i++) {
        if (line.count) {
            append_row(table, panel, &line, &table->rows.items[i]);
            table_end_line(table);
        }
        if (is_last)
            prose_write(table, &table->rows.items[i]);
    }
    free(line.items);
}
