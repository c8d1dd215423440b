/* plan.c - pairing the wanted columns with cells. */
#include "plan.h"

bool column_is_read(const struct layout *layout, const struct schema *schema, size_t column)
{
    return schema->wanted[column] ||
           (schema->kind && column < schema->kind->count && layout->bindings[column].needed);
}

void plan_make(struct plan *plan, const struct header *header, const struct schema *schema)
{
    const struct layout *layout = &header->layout;
    const size_t typed = schema->kind ? schema->kind->count : 0;
    size_t late = layout->width;
    *plan = (struct plan){ 0 };
    for (size_t i = 0; i < schema->count; i++) {
        const struct column *column = &schema->columns[i];
        if (!column_is_read(layout, schema, i))
            continue;
        const struct binding binding =
            i < typed ? layout->bindings[i]
                      : (struct binding){ layout_cell_of(layout, schema, i), 1 };
        const bool present = binding.cell != NOT_FOUND;
        if (!present && header->dialect.separator)
            continue;
        const bool time = type_is_time(column->type);
        struct field field = {
            .cell = (uint32_t)(present ? binding.cell : late++),
            .column = (uint32_t)i,
            .type = column->type,
            .damage = binding.damage,
            .verbatim = !schema->kind,
            .unit = time && (!present || i >= typed) ? US : binding.unit,
            .header = present ? layout->names[binding.cell] : text_of(column->name),
        };
        const bool is_whole = field.type < TYPE_REAL && field.unit == 1;
        field.mark =
            dialect_decimal_mark(&header->dialect, layout, field.cell, field.type, is_whole);
        field.shortcut = field.damage ? SHORTCUT_NONE : field_shortcut(&field);
        plan->cells_needed = MAX(plan->cells_needed, field.cell + 1);
        APPEND(plan, field);
    }
}
