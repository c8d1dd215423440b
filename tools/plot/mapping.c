/* mapping.c - chooses the columns to draw. Holds a few lists of their indexes. */
#include "mapping.h"

#include <math.h>

const char *const fold_names[] = { "", "sum", "mean", "min", "max" };

static const char *const role_flags[] = { "-x", "-y", "-z", "--series" };

/* Sums of such figures still fit in a double. */
#define LARGEST_FIGURE 1e100

static bool has_column(const struct keys *keys, size_t column)
{
    for (size_t i = 0; i < keys->count; i++)
        if (keys->items[i] == column)
            return true;
    return false;
}

static struct keys header_columns(const struct schema *schema, const struct layout *layout)
{
    struct keys columns = { 0 };

    for (size_t i = 0; i < layout->width; i++) {
        const size_t column = schema_find(schema, layout->names[i]);
        if (column != NOT_FOUND)
            APPEND(&columns, column);
    }
    return columns;
}

void mapping_open(struct mapping *mapping, const struct schema *schema, const struct layout *layout)
{
    *mapping = (struct mapping){ .schema = schema, .header = header_columns(schema, layout) };
}

void mapping_close(struct mapping *mapping)
{
    free(mapping->header.items);
    for (size_t role = 0; role < ROLE_COUNT; role++)
        free(mapping->roles[role].items);
}

const char *mapping_name(const struct mapping *mapping, size_t column)
{
    return mapping->schema->columns[column].name;
}

static size_t find(const struct mapping *mapping, struct text name)
{
    const size_t column = schema_find(mapping->schema, name);
    return has_column(&mapping->header, column) ? column : NOT_FOUND;
}

/* Takes COLUMN=TEXT off the list. */
static bool take_label(struct text *list, struct text *name, struct text *label)
{
    if (!text_split(list, ',', label))
        return false;
    text_split(label, '=', name);
    *name = text_trim(*name);
    return true;
}

struct text mapping_label(const struct mapping *mapping, size_t column, struct text usual)
{
    for (struct text rest = mapping->labels, name, label; take_label(&rest, &name, &label);)
        if (find(mapping, name) == column)
            return label;
    return usual;
}

struct text mapping_heading(const struct mapping *mapping, size_t column)
{
    return mapping_label(mapping, column, measure_heading(mapping_name(mapping, column)));
}

size_t mapping_find(const struct mapping *mapping, const char *name)
{
    return find(mapping, text_of(name));
}

bool mapping_has(const struct mapping *mapping, const char *names)
{
    for (struct text rest = text_of(names), name; text_split(&rest, ',', &name);)
        if (find(mapping, name) == NOT_FOUND)
            return false;
    return true;
}

size_t mapping_step(const struct mapping *mapping)
{
    return mapping_has(mapping, STEP_PARTS) ? mapping_find(mapping, "step") : NOT_FOUND;
}

bool mapping_draws(const struct mapping *mapping, size_t column)
{
    for (size_t role = 0; role < ROLE_COUNT; role++)
        if (has_column(&mapping->roles[role], column))
            return true;
    return false;
}

bool mapping_fits(const struct mapping *mapping, const struct layout *layout)
{
    const struct keys columns = header_columns(mapping->schema, layout);
    bool fits = true;

    for (size_t i = 0; i < mapping->header.count && fits; i++) {
        const size_t column = mapping->header.items[i];
        fits = !mapping_draws(mapping, column) || has_column(&columns, column);
        if (!fits)
            diag_error("%s: no column \"%s\", which is drawn for the first input", layout->path,
                       mapping_name(mapping, column));
    }
    free(columns.items);
    return fits;
}

static _Noreturn void refuse(const struct mapping *mapping, const char *flag, const char *fault,
                             struct text name)
{
    static struct buffer names; /* still reachable at exit */

    for (size_t i = 0; i < mapping->header.count; i++)
        buffer_printf(&names, "%s%s", i ? "," : "",
                      mapping_name(mapping, mapping->header.items[i]));
    diag_misuse("%s: %s%.*s; the records have %s", flag, fault, TEXT_ARGS(name),
                buffer_string(&names));
}

void mapping_choose(struct mapping *mapping, enum role role, const char *names)
{
    mapping->decided[role] = true;
    if (strcmp(names, "none") == 0)
        return;
    for (struct text rest = text_of(names), name; text_split(&rest, ',', &name);) {
        const size_t column = find(mapping, text_trim(name));
        if (column == NOT_FOUND)
            refuse(mapping, role_flags[role], "no column named ", name);
        APPEND(&mapping->roles[role], column);
    }
}

void mapping_relabel(struct mapping *mapping, const char *labels)
{
    mapping->labels = text_of(labels);
    for (struct text rest = mapping->labels, name, label; take_label(&rest, &name, &label);) {
        if (!label.length)
            diag_misuse("--label: expected COLUMN=TEXT, found \"%.*s\"", TEXT_ARGS(name));
        if (find(mapping, name) == NOT_FOUND)
            refuse(mapping, "--label", "no column named ", name);
    }
}

static void assign_if_unused(struct mapping *mapping, enum role role, size_t column)
{
    if (column != NOT_FOUND && !mapping_draws(mapping, column)) {
        APPEND(&mapping->roles[role], column);
        mapping->decided[role] = true;
    }
}

void mapping_apply(struct mapping *mapping, const struct preset *presets)
{
    while (presets->needs && !mapping_has(mapping, presets->needs))
        presets++;
    if (!mapping->decided[ROLE_X] && !mapping->decided[ROLE_Y] && !mapping->decided[ROLE_Z])
        mapping->title = presets->title;
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        if (mapping->decided[role] || !presets->roles[role])
            continue;
        for (struct text rest = text_of(presets->roles[role]), name; text_split(&rest, ',', &name);)
            assign_if_unused(mapping, role, find(mapping, name));
    }
    if (mapping->fold == FOLD_BY_NAME)
        mapping->fold = presets->fold;
}

static bool is_figure(const struct mapping *mapping, const struct value *record, size_t column)
{
    const char *name = mapping_name(mapping, column);
    const enum measure measure = measure_of(name);
    const struct column *ours = column_named(text_of(name));
    double number;

    if (value_number(record[column], &number))
        return measure != MEASURE_LABEL && !(measure == MEASURE_TIME && is_date(number));
    if (measure == MEASURE_NUMBER && !known(record[column]))
        return !ours || ours->type != TYPE_TEXT;
    return measure >= MEASURE_TIME;
}

void mapping_guess_labels(struct mapping *mapping, enum role role, const struct value *record,
                          size_t most)
{
    if (mapping->decided[role])
        return;
    size_t i = 0;
    while (i < mapping->header.count && is_figure(mapping, record, mapping->header.items[i]))
        i++;
    for (; i < mapping->header.count && mapping->roles[role].count < most; i++) {
        const size_t column = mapping->header.items[i];
        if (is_figure(mapping, record, column))
            break;
        assign_if_unused(mapping, role, column);
    }
}

void mapping_guess_number(struct mapping *mapping, enum role role, const struct value *record)
{
    double number;

    for (size_t i = 0; i < mapping->header.count && !mapping->decided[role]; i++)
        if (value_number(record[mapping->header.items[i]], &number))
            assign_if_unused(mapping, role, mapping->header.items[i]);
}

void mapping_guess_figures(struct mapping *mapping, enum role role, const struct value *record,
                           size_t most)
{
    static const char main_figures[] = "caused_us,step_us,total_us,gb_per_s,elapsed_us,bytes,"
                                       "duration_us,allocated_bytes,reserved_bytes";
    const struct keys *chosen = &mapping->roles[role];

    for (size_t i = 0; i < mapping->header.count && !mapping->decided[role]; i++)
        if (text_starts(text_of(mapping_name(mapping, mapping->header.items[i])), "delta_"))
            assign_if_unused(mapping, role, mapping->header.items[i]);
    for (struct text rest = text_of(main_figures), name;
         !mapping->decided[role] && text_split(&rest, ',', &name);)
        assign_if_unused(mapping, role, find(mapping, name));
    if (mapping->decided[role])
        return;

    for (size_t i = 0; i < mapping->header.count && chosen->count < most; i++) {
        const size_t column = mapping->header.items[i];
        if (is_figure(mapping, record, column) &&
            (!chosen->count || measure_of(mapping_name(mapping, column)) ==
                                   measure_of(mapping_name(mapping, chosen->items[0]))))
            assign_if_unused(mapping, role, column);
    }
}

void mapping_require(const struct mapping *mapping, enum role role, size_t most)
{
    if (!mapping->roles[role].count)
        refuse(mapping, role_flags[role], "no column suits, so name one", text_of(""));
    if (mapping->roles[role].count > most)
        diag_misuse("%s: this chart takes one column", role_flags[role]);
}

void mapping_measure(struct mapping *mapping, enum role role)
{
    static const enum fold folds[] = { [MERGE_SUM] = FOLD_SUM,
                                       [MERGE_MEAN] = FOLD_MEAN,
                                       [MERGE_MIN] = FOLD_MIN,
                                       [MERGE_MAX] = FOLD_MAX };
    const struct keys *figures = &mapping->roles[role];
    const char *first = mapping_name(mapping, figures->items[0]);

    mapping->measure = MAX(measure_of(first), MEASURE_NUMBER);
    for (size_t i = 1; i < figures->count; i++) {
        const char *name = mapping_name(mapping, figures->items[i]);
        if (MAX(measure_of(name), MEASURE_NUMBER) != mapping->measure)
            diag_misuse("%s: %s and %s have different units, and cannot share an axis",
                        role_flags[role], first, name);
    }
    if (mapping->fold == FOLD_BY_NAME)
        mapping->fold = folds[meaning_of(first)->roughly];
}

bool mapping_figure(const struct mapping *mapping, const struct record *record, size_t column,
                    double *number)
{
    const struct value value = record->values[column];

    if (value_number(value, number) && fabs(*number) < LARGEST_FIGURE)
        return true;
    if (known(value_or_unknown(value, true)))
        record_reject(record, "%s: expected a number to draw, found \"%.*s\"",
                      mapping_name(mapping, column), (int)MIN(value.length, 60), value.at);
    return false;
}

void mapping_describe(const struct mapping *mapping, enum role role, struct buffer *title)
{
    const struct keys *columns = &mapping->roles[role];

    for (size_t i = 0; i < columns->count; i++) {
        const char *name = mapping_name(mapping, columns->items[i]);
        const struct text usual =
            strcmp(name, "gb_per_s") == 0 ? text_of("GB/s") : measure_heading(name);
        buffer_add_string(title, i ? ", " : "");
        visible_append(title, mapping_label(mapping, columns->items[i], usual));
    }
}
