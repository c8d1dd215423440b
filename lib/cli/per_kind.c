/* per_kind.c - dividing lists of columns among kinds. */
#include "per_kind.h"

static bool has_names(const char *list)
{
    return list && strcmp(list, "all") != 0;
}

static struct text without_sign(struct text item)
{
    item = text_trim(item);
    return text_after(item, text_starts(item, "+") || text_starts(item, "-"));
}

/* The name without the kind's prefix; empty if it is not for this kind. */
static struct text name_for(struct text name, const char *kind, const struct schema *schema)
{
    struct text rest = name, prefix = { 0 };
    text_split(&rest, '.', &prefix);
    if (rest.at && is_kind_name(prefix))
        return text_is(prefix, kind) ? rest : text_of("");
    return !schema || schema_find(schema, name) != NOT_FOUND ? name : text_of("");
}

/* In --sort each name may have a sign; in --columns a + before the first is about all of them. */
static const char *list_for(struct per_kind *per_kind, const char *list, bool is_order,
                            const char *kind, const struct schema *schema)
{
    if (!has_names(list))
        return list;
    if (!per_kind->used)
        per_kind->used = groups_new(1, 0);
    struct buffer own = { 0 };
    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);) {
        const struct value whole = text_value(without_sign(item));
        const struct text name = name_for(without_sign(item), kind, schema);
        if (!name.length)
            continue;
        const bool descends = text_starts(text_trim(item), "-");
        buffer_add_string(&own, own.length ? "," : !is_order && *list == '+' ? "+" : "");
        buffer_printf(&own, "%s%.*s", is_order && descends ? "-" : "", TEXT_ARGS(name));
        groups_get(per_kind->used, &whole, NULL);
    }
    list = own.length ? text_copy(&per_kind->lists, buffer_text(&own)).at : NULL;
    buffer_free(&own);
    return list;
}

const char *per_kind_list(struct per_kind *per_kind, const char *list, const char *kind,
                          const struct schema *schema)
{
    return list_for(per_kind, list, false, kind, schema);
}

struct options per_kind_options(struct per_kind *per_kind, const struct options *options,
                                const char *kind, const struct schema *schema)
{
    struct options own = *options;
    own.columns = per_kind_list(per_kind, options->columns, kind, schema);
    own.sort = list_for(per_kind, options->sort, true, kind, schema);
    return own;
}

void per_kind_check_list(const struct per_kind *per_kind, const char *list, const char *option)
{
    if (!per_kind->used || !has_names(list))
        return;
    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);) {
        const struct value name = text_value(without_sign(item));
        if (!groups_find(per_kind->used, &name, NULL))
            diag_misuse("%s: no column \"%.*s\" in these kinds; --list-columns names them", option,
                        TEXT_ARGS(without_sign(item)));
    }
}

void per_kind_check(const struct per_kind *per_kind, const struct options *options)
{
    per_kind_check_list(per_kind, options->columns, "--columns");
    per_kind_check_list(per_kind, options->sort, "--sort");
}

void per_kind_free(struct per_kind *per_kind)
{
    groups_free(per_kind->used);
    arena_free(&per_kind->lists);
}
