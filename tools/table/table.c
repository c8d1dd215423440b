/* table.c - decides how each column is shown, and shows its cells.
 * Holds one page: see rows.h. */
#include "table.h"

#include <math.h>

enum { WRITE_BYTES = 64 * KIB, DRAFT_BYTES = 16 * MIB, MOST_DECIMALS = 6 };

static void add_bars(struct table *table)
{
    for (struct text rest = text_of(table->settings.bars), name; text_split(&rest, ',', &name);) {
        const size_t column = schema_find(table->schema, text_trim(name));
        if (column == NOT_FOUND)
            diag_misuse("--bar: no column \"%.*s\"; --list-columns names them", TEXT_ARGS(name));

        /* It goes after its figure, or last if the figure is not shown. */
        APPEND(&table->fields, (struct field){ 0 });
        struct field *fields = table->fields.items;
        size_t at = table->fields.count - 1;
        for (size_t i = 0; i < at; i++)
            if (fields[i].column == column)
                at = i + 1;
        memmove(fields + at + 1, fields + at, (table->fields.count - 1 - at) * sizeof *fields);
        fields[at] = (struct field){ .column = column, .is_bar = true };
    }
}

static bool shows(const struct table *table, const char *name)
{
    for (size_t i = 0; i < table->fields.count; i++)
        if (strcmp(table->schema->columns[table->fields.items[i].column].name, name) == 0)
            return true;
    return false;
}

/* A column of commands in any other table is text like the rest. */
static void mark_prose(struct table *table)
{
    const bool is_advice = shows(table, "finding") || shows(table, "remedy");
    for (size_t i = 0; is_advice && i < table->fields.count; i++) {
        struct field *field = &table->fields.items[i];
        field->is_prose = list_has("finding remedy command", ' ',
                                   text_of(table->schema->columns[field->column].name));
    }
}

static void choose_field_format(const struct table *table, struct field *field)
{
    const char *name = table->schema->columns[field->column].name;
    size_t numbers = 0, texts = 0;

    for (size_t i = 0; i < table->rows.count; i++) {
        const struct value value = table->rows.items[i].values[field->column];
        double number;
        if (value_number(value, &number)) {
            numbers++;
            field->least = fmin(field->least, number);
            field->most = fmax(field->most, number);
        } else {
            texts += known(value_or_unknown(value, true));
        }
    }
    if (field->is_bar) {
        if (texts && !numbers)
            diag_misuse("--bar: the column \"%s\" holds text, not numbers", name);
        return;
    }

    field->measure = measure_of(name);
    field->takes_unit =
        table->unit_column != NOT_FOUND && field->measure == MEASURE_NUMBER && numbers;
    field->numeric =
        numbers > texts || field->takes_unit || (!texts && field->measure >= MEASURE_TIME);
    if (table->settings.raw || !field->numeric ||
        (field->measure != MEASURE_BYTES && !field->takes_unit && is_date(field->most)))
        field->measure = MEASURE_LABEL;
    field->heading = field->measure == MEASURE_LABEL ? text_of(name) : measure_heading(name);
}

/* Two headings that would read the same, as for free_us and free_pct, are told apart. */
static void distinguish_headings(struct table *table)
{
    struct field *fields = table->fields.items;

    for (size_t i = 0; i < table->fields.count; i++) {
        for (size_t j = 0; j < table->fields.count && fields[i].measure >= MEASURE_TIME; j++) {
            if (i == j || !text_equal(fields[i].heading, fields[j].heading))
                continue;
            if (fields[j].measure < fields[i].measure)
                fields[i].heading = text_of(table->schema->columns[fields[i].column].name);
        }
    }
}

static void write_text(struct table *table)
{
    output_write(table->output, buffer_text(&table->text));
    table->text.length = 0;
}

void table_choose_formats(struct table *table)
{
    for (size_t i = 0; i < table->fields.count; i++)
        choose_field_format(table, &table->fields.items[i]);
    distinguish_headings(table);
}

void table_end_page(struct table *table)
{
    write_text(table);
    rows_clear(&table->rows);
    arena_reset(&table->arena);
    for (size_t i = 0; i < table->fields.count; i++)
        table->fields.items[i].abridged = NULL;
    table->continued = true;
}

/* The records of prof-diff --overall have figures of several units in one column. */
static size_t find_unit_column(const struct schema *schema)
{
    const bool is_overall = schema_find_exact(schema, text_of("figure")) != NOT_FOUND &&
                            schema_find_exact(schema, text_of("delta_pct")) != NOT_FOUND;
    return is_overall ? schema_find_exact(schema, text_of("unit")) : NOT_FOUND;
}

void table_init(struct table *table, struct table_settings settings, const struct schema *schema,
                struct output *output)
{
    size_t count;
    const size_t *columns = output_columns(output, &count);

    *table = (struct table){ .settings = settings, .schema = schema, .output = output };
    table->unit_column = settings.raw || count == 1 ? NOT_FOUND : find_unit_column(schema);
    for (size_t i = 0; i < count; i++)
        if (columns[i] != table->unit_column)
            APPEND(&table->fields, (struct field){ .column = columns[i] });
    mark_prose(table);
    if (settings.bars)
        add_bars(table);

    const struct style *style = settings.style;
    if (settings.title)
        buffer_printf(&table->text, "%s%s%s%s",
                      settings.follows_another ? "\n"
                      : style->opening         ? style->opening
                                               : "",
                      style->before_title, settings.title, style->after_title);
}

void table_free(struct table *table)
{
    rows_free(&table->rows);
    arena_free(&table->arena);
    free(table->fields.items);
    buffer_free(&table->text);
    buffer_free(&table->cell);
}

void table_end_line(struct table *table)
{
    display_end_line(&table->text);
    if (!table->is_draft && table->text.length >= WRITE_BYTES)
        write_text(table);
    if (table->text.length >= DRAFT_BYTES) {
        table->has_overflowed = true;
        table->text.length = 0;
    }
}

struct bar_span bar_span_of(const struct field *field, struct value value)
{
    /* Halved, so that the widest scale still fits in a double. */
    const double least = field->least / 2, span = field->most / 2 - least;
    double number;

    if (!value_number(value, &number))
        return (struct bar_span){ 0 };
    const double shown = fmax(field->least, fmin(field->most, number));
    return (struct bar_span){
        .from = span > 0 ? (fmin(shown, 0) / 2 - least) / span : 0,
        .to = span > 0 ? (fmax(shown, 0) / 2 - least) / span : 0,
        .negative = number < 0,
        .clipped = shown != number,
    };
}

static void append_bar(struct buffer *cell, struct bar_span bar, bool unicode)
{
    const double zero = bar.negative ? bar.to : bar.from;
    const size_t axis = (size_t)lround(zero * BAR_WIDTH);
    const double length = (bar.to - bar.from) * BAR_WIDTH;

    if (bar.negative) {
        const size_t cells = MIN((size_t)lround(length), axis);
        display_repeat(cell, " ", axis - cells);
        buffer_add_string(cell, bar.clipped ? "<" : "");
        display_repeat(cell, unicode ? "▒" : "=", cells - (cells && bar.clipped));
    } else {
        const double cells = fmin(length, (double)(BAR_WIDTH - axis));
        display_repeat(cell, " ", axis);
        display_bar(cell, fmax(cells - bar.clipped, 0), unicode);
        buffer_add_string(cell, bar.clipped ? ">" : "");
    }
}

/* A number keeps its digits, unless it has more decimals than are useful, as after a division. */
static void append_number(struct buffer *cell, struct text digits, double number)
{
    const char *point = memchr(digits.at, '.', digits.length);

    if (point && digits.at + digits.length - point > MOST_DECIMALS + 1)
        display_figure(cell, MEASURE_NUMBER, number);
    else
        display_grouped(cell, digits);
}

/* A row that has no unit is a setting, and holds no figures. */
static enum measure measure_in(const struct table *table, const struct field *field,
                               const struct row *row)
{
    if (!field->takes_unit)
        return field->measure;
    const struct text unit = value_text(row->values[table->unit_column]);
    return !unit.length             ? MEASURE_LABEL
           : text_is(unit, "us")    ? MEASURE_TIME
           : text_is(unit, "bytes") ? MEASURE_BYTES
                                    : MEASURE_NUMBER;
}

struct text table_cell(struct table *table, const struct field *field, const struct row *row)
{
    const struct value value = row->values[field->column];
    const enum measure measure = measure_in(table, field, row);
    struct buffer *cell = &table->cell;
    struct quick_cell quick;
    double number;

    if (field->abridged)
        return field->abridged[row - table->rows.items];
    if (!field->is_bar && known(value) && quick_cell(measure, value, &table->room, &quick))
        return quick.text;
    cell->length = 0;
    if (field->is_bar)
        append_bar(cell, bar_span_of(field, value), table->settings.display.unicode);
    else if (measure == MEASURE_LABEL || !value_number(value, &number) ||
             (measure == MEASURE_TIME && is_date(number)))
        visible_append(cell, value_text(value));
    else if (measure == MEASURE_NUMBER)
        append_number(cell, value_text(value), number);
    else
        display_figure(cell, measure, number);
    return buffer_text(cell);
}

void table_abridge(struct table *table, struct field *field, size_t width)
{
    const size_t count = table->rows.count;
    struct text *texts = arena_allocate(&table->arena, count * sizeof *texts);

    for (size_t i = 0; i < count; i++)
        texts[i] = text_copy(&table->arena, table_cell(table, field, &table->rows.items[i]));
    display_abridge(texts, count, width, table->settings.display.unicode, &table->arena);
    field->abridged = texts;
}

bool table_is_outsized(struct table *table, const struct field *field)
{
    for (size_t i = 0; i < table->rows.count && is_text(field) && !field->is_prose; i++) {
        const struct row *row = &table->rows.items[i];
        if (row->longest > OUTSIZED && row->values[field->column].length > OUTSIZED &&
            display_width(table_cell(table, field, row)) > OUTSIZED)
            return true;
    }
    return false;
}

void table_abridge_outsized(struct table *table)
{
    for (size_t i = 0; i < table->fields.count && !table->settings.keeps_whole; i++)
        if (table_is_outsized(table, &table->fields.items[i]))
            table_abridge(table, &table->fields.items[i], ABRIDGED);
}

struct text table_heading(struct table *table, const struct field *field)
{
    table->cell.length = 0;
    if (!field->is_bar)
        visible_append(&table->cell, field->heading);
    return buffer_text(&table->cell);
}
