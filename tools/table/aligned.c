/* aligned.c - columns for a terminal.
 * To fit, long text is shortened; if that is not enough, the columns go into several panels, one
 * below the other. A figure is never cut. */
#include "panel.h"
#include "prose.h"

enum { SHORTEST_TEXT = 20 };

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

/* Where nothing may be cut, outsized texts go last, and leave the figures in view. */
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
        size_t used = repeat_keys(table, panel, first);
        do {
            panel->has[next] = true;
            used += panel->widths[next++] + GAP;
        } while (next < count && (!room || used + panel->widths[next] <= room));

        const bool split = first || next < count;
        const bool header = !table->settings.no_header && (!table->continued || grew || split);
        if (first || (table->continued && (header || split)))
            table_end_line(table);
        if (header)
            panel_write_header(table, panel);
        panel_write_rows(table, panel, next == count);
    }
    if (!count)
        panel_write_rows(table, panel, true);
}

/* Most later pages fit the widths so far, so a draft is tried at those, and measured only if a cell
 * outgrows them. There is no trial where texts are shortened, since those always seem to fit. */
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
