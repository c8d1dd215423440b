/* plan.c - pairing wanted columns with cells, and settling each one's decimal mark. */
#include "plan.h"

const char *const *plan_spare_names(const struct layout *layout, const struct schema *schema,
                                    struct arena *arena)
{
    const char **names = arena_allocate(arena, layout->width * sizeof *names);
    for (size_t i = 0; i < layout->width; i++)
        names[i] = schema->kind ? tidy_name(arena, layout->names[i]) : layout->names[i].at;
    for (size_t i = 0; schema->kind && i < schema->kind->count; i++)
        if (layout_has(layout, i))
            names[layout->bindings[i].cell] = NULL;
    for (size_t i = 0; i < layout->width; i++)
        names[i] = names[i] && *names[i] ? names[i] : NULL;
    return names;
}

size_t plan_find_spare(const char *const *names, size_t width, const char *wanted,
                       struct arena *arena)
{
    for (size_t i = 0; i < width; i++)
        if (names[i] && strcmp(names[i], wanted) == 0)
            return i;
    wanted = tidy_name(arena, text_of(wanted));
    for (size_t i = 0; i < width && *wanted; i++)
        if (names[i] && strcmp(tidy_name(arena, text_of(names[i])), wanted) == 0)
            return i;
    return NOT_FOUND;
}

struct votes {
    size_t points, commas;
};

static void count_votes(struct votes *votes, const struct layout *layout, size_t cell)
{
    for (size_t row = 0; row < layout->sample_rows; row++) {
        const enum decimal_mark mark =
            decimal_mark_shown(layout->sample[row * layout->width + cell]);
        votes->points += mark == MARK_POINT;
        votes->commas += mark == MARK_COMMA;
    }
}

static bool is_text_cell(const struct layout *layout, size_t cell)
{
    for (size_t i = 0; layout->kind && i < layout->kind->count; i++)
        if (layout->bindings[i].cell == cell)
            return layout->kind->columns[i].type <= TYPE_SHAPE;
    return false;
}

static struct votes votes_of_file(const struct layout *layout)
{
    struct votes votes = { 0 };
    for (size_t cell = 0; cell < layout->width; cell++)
        if (!is_text_cell(layout, cell))
            count_votes(&votes, layout, cell);
    return votes;
}

/* The column's own numbers decide, else the file's. A spreadsheet leaves the timestamps alone,
 * since their tab makes them text, so one comma elsewhere outweighs their points. */
static enum decimal_mark choose_decimal_mark(const struct header *header, const struct field *field,
                                             struct votes file)
{
    struct votes own = { 0 };
    if (field->cell < header->layout.width)
        count_votes(&own, &header->layout, field->cell);
    const bool untyped = field->type >= TYPE_ANY, semicolons = header->separator == ';';
    if (!header->separator || (untyped && !semicolons && (file.points || header->separator == ',')))
        return MARK_POINT;
    if (own.points || own.commas)
        return own.commas > own.points ? MARK_COMMA : MARK_POINT;
    if (file.points || file.commas)
        return file.commas > (semicolons ? 0 : file.points) ? MARK_COMMA : MARK_POINT;
    const bool whole = field->type != TYPE_REAL && field->unit == 1 && !untyped;
    if (header->separator == ',')
        return whole ? MARK_POINT : MARK_POINT_IF_ANY;
    if (whole)
        return MARK_UNKNOWN;
    return semicolons ? MARK_EITHER : MARK_POINT_IF_ANY;
}

void plan_make(struct plan *plan, const struct header *header, const struct schema *schema)
{
    const struct layout *layout = &header->layout;
    const size_t typed = schema->kind ? schema->kind->count : 0;
    struct arena scratch = { 0 };
    const char *const *spare =
        schema->count > typed ? plan_spare_names(layout, schema, &scratch) : NULL;
    const struct votes file = votes_of_file(layout);
    size_t late = layout->width;
    *plan = (struct plan){ 0 };
    for (size_t i = 0; i < schema->count; i++) {
        const struct column *column = &schema->columns[i];
        if (!schema->wanted[i] && !(i < typed && layout->bindings[i].needed))
            continue;
        struct binding binding = { NOT_FOUND, 1 };
        if (i < typed)
            binding = layout->bindings[i];
        else
            binding.cell = plan_find_spare(spare, layout->width, column->name, &scratch);
        const bool present = binding.cell != NOT_FOUND;
        if (!present && header->separator)
            continue;
        const bool time = column->type == TYPE_DURATION || column->type == TYPE_STAMP;
        struct field field = {
            .cell = (uint32_t)(present ? binding.cell : late++),
            .column = (uint32_t)i,
            .type = column->type,
            .verbatim = !schema->kind,
            .unit = time && (!present || i >= typed) ? US : binding.unit,
            .header = present ? layout->names[binding.cell] : text_of(column->name),
        };
        field.mark = choose_decimal_mark(header, &field, file);
        field.shortcut = field_shortcut(&field);
        plan->cells_needed = MAX(plan->cells_needed, field.cell + 1);
        APPEND(plan, field);
    }
    arena_free(&scratch);
}
