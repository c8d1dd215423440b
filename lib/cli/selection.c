/* selection.c - keeping or dropping input records. */
#include "selection.h"

#include "base/diag.h"
#include "query.h"

struct list_test {
    const char *list;
    size_t column;
    struct value last; /* ranks and steps come in long runs */
    bool held_last;
};

struct selector {
    struct selection selection;
    const struct schema *schema;
    struct list_test ranks, steps;
    size_t time, name;
    struct query *query;
};

static bool parse_item(struct text item, int64_t *min, int64_t *max)
{
    struct text low = { 0 };
    text_split(&item, '-', &low);
    return parse_integer(text_trim(low), min) &&
           parse_integer(text_trim(item.at ? item : low), max) && *min <= *max;
}

bool number_list_valid(const char *list)
{
    int64_t min, max;
    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);)
        if (!parse_item(item, &min, &max))
            return false;
    return true;
}

/* An untyped column holds its numbers as text. */
static bool as_integer(struct value value, int64_t unit, int64_t *number)
{
    *number = value.integer;
    return value.tag == TAG_INTEGER ||
           (value.tag == TAG_LITERAL && parse_scaled(value_text(value), unit, number));
}

bool number_list_holds(const char *list, struct value number)
{
    int64_t wanted, min, max;
    if (!list || !as_integer(number, 1, &wanted))
        return !list;
    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);)
        if (parse_item(item, &min, &max) && wanted >= min && wanted <= max)
            return true;
    return false;
}

bool selection_is_empty(const struct selection *selection)
{
    return !selection->ranks && !selection->steps && !selection->time.given && !selection->name &&
           !selection->where;
}

static const char *time_column(const struct schema *schema)
{
    static const char *const usual[] = { "time_us", "alloc_us", "start_time_us", "timestamp_us" };
    if (schema->kind && schema->kind->time_column)
        return schema->kind->time_column;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (schema_find(schema, text_of(usual[i])) != NOT_FOUND)
            return usual[i];
    return "start_us";
}

static const char *name_column(const struct schema *schema)
{
    return schema->kind && schema->kind->name_column ? schema->kind->name_column : "name";
}

void selection_want(const struct selection *selection, struct schema *schema)
{
    if (selection->where) {
        query_free(query_new(selection->where, "--where"));
        query_want(selection->where, schema);
    }
    if (!schema->kind) {
        schema->takes_all |= !selection_is_empty(selection);
        return;
    }
    if (selection->ranks)
        schema_want_if_any(schema, text_of("rank"));
    if (selection->steps)
        schema_want_if_any(schema, text_of("step"));
    if (selection->time.given)
        schema_want_if_any(schema, text_of(time_column(schema)));
    if (selection->name)
        schema_want_if_any(schema, text_of(name_column(schema)));
}

static size_t column_for(const struct schema *schema, const char *name, const char *option)
{
    const size_t column = schema_find(schema, text_of(name));
    if (column == NOT_FOUND)
        diag_misuse("%s needs the column %s, which the input lacks", option, name);
    return column;
}

struct selector *selector_new(const struct selection *selection, const struct schema *schema)
{
    if (!selection || selection_is_empty(selection))
        return NULL;
    struct selector *selector = allocate(1, sizeof *selector);
    selector->selection = *selection;
    selector->schema = schema;
    if (selection->ranks)
        selector->ranks =
            (struct list_test){ selection->ranks, column_for(schema, "rank", "--rank") };
    if (selection->steps)
        selector->steps =
            (struct list_test){ selection->steps, column_for(schema, "step", "--step") };
    if (selection->time.given)
        selector->time = column_for(schema, time_column(schema), "--time");
    if (selection->name)
        selector->name = column_for(schema, name_column(schema), "--name");
    if (selection->where)
        selector->query = query_new(selection->where, "--where");
    return selector;
}

void selector_free(struct selector *selector)
{
    if (selector)
        query_free(selector->query);
    free(selector);
}

static bool passes_list(struct list_test *test, const struct value *record)
{
    if (!test->list)
        return true;
    const struct value number = record[test->column];
    if (number.tag != TAG_INTEGER || test->last.tag != TAG_INTEGER ||
        number.integer != test->last.integer) {
        test->last = number;
        test->held_last = number_list_holds(test->list, number);
    }
    return test->held_last;
}

static bool passes_query(struct selector *selector, const struct value *record, const char *path,
                         uint64_t line)
{
    bool kept = false;
    query_start(selector->query, selector->schema, record);
    for (jv result; !kept && query_next(selector->query, &result); jv_free(result))
        kept = jv_get_kind(result) != JV_KIND_FALSE && jv_get_kind(result) != JV_KIND_NULL;
    const char *error = query_error(selector->query);
    if (error && line)
        diag_bad("%s:%llu: --where: %s", path, (unsigned long long)line, error);
    else if (error)
        diag_bad("%s: --where: %s", path, error);
    return kept;
}

bool selector_keeps(struct selector *selector, const struct value *record, const char *path,
                    uint64_t line)
{
    if (!selector)
        return true;
    const struct selection *selection = &selector->selection;
    int64_t time;
    if (selection->time.given &&
        !(as_integer(record[selector->time], US, &time) && range_holds(selection->time, time)))
        return false;
    if (selection->name &&
        !text_contains_nocase(value_text(record[selector->name]), selection->name))
        return false;
    return passes_list(&selector->ranks, record) && passes_list(&selector->steps, record) &&
           (!selector->query || passes_query(selector, record, path, line));
}
