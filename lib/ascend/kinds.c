/* kinds.c - the list of kinds, and what a column's name says about it. */
#include "kinds.h"

const struct kind *const all_kinds[] = { &kind_kernels, &kind_kernel_stats, &kind_calls,
                                         &kind_api,     &kind_steps,        &kind_comm,
                                         &kind_links,   &kind_memory,       &kind_tensors,
                                         &kind_modules, &kind_static,       NULL };

const struct column *column_named(struct text name)
{
    for (const struct kind *const *kind = all_kinds; *kind; kind++)
        for (size_t i = 0; i < (*kind)->count; i++)
            if (text_is(name, (*kind)->columns[i].name))
                return &(*kind)->columns[i];
    return NULL;
}

static enum type type_by_name(struct text name)
{
    /* prof-diff puts these before the names of its inputs' columns. */
    if (text_starts(name, "base_") || text_starts(name, "other_"))
        name = text_after(name, strcspn(name.at, "_") + 1);
    const struct column *column = column_named(name);
    if (column && (column->type == TYPE_TEXT || column->type == TYPE_SHAPE))
        return TYPE_TEXT;
    if ((column && column->type == TYPE_STAMP) || text_ends(name, "_at_us") ||
        list_has("end_us start_time_us task_start_time_us task_start_time timestamp_us", ' ', name))
        return TYPE_ANY_STAMP;
    return TYPE_ANY;
}

struct column untyped_column(const char *name)
{
    struct arena scratch = { 0 };
    const enum type type = type_by_name(text_of(tidy_name(&scratch, text_of(name))));
    arena_free(&scratch);
    return (struct column){ .name = name, .type = type, .help = "as the input has it" };
}
