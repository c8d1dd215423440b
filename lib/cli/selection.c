/* selection.c - keeping or dropping input records. */
#include "selection.h"

#include "condition.h"

enum { BY_RANK, BY_STEP, BY_TIME, BY_NAME, CRITERION_COUNT };

/* Ranks and steps come in long runs, so the last answer is kept. */
struct last_answer {
    struct value number;
    bool held;
};

struct selector {
    struct selection selection;
    const struct schema *schema;
    size_t columns[CRITERION_COUNT];
    struct last_answer rank, step;
    struct condition *where;
};

bool selection_is_empty(const struct selection *selection)
{
    return !selection_first_option(*selection);
}

/* An option that selects by one column. */
struct criterion {
    const char *option, *column;
    bool given;
};

static void list_criteria(struct criterion criteria[CRITERION_COUNT],
                          const struct selection *selection, const struct schema *schema)
{
    criteria[BY_RANK] = (struct criterion){ "--rank", "rank", selection->ranks };
    criteria[BY_STEP] = (struct criterion){ "--step", "step", selection->steps };
    criteria[BY_TIME] =
        (struct criterion){ "--time", time_column_of(schema), selection->time.given };
    criteria[BY_NAME] = (struct criterion){ "--name", name_column_of(schema), selection->name };
}

void selection_want(const struct selection *selection, struct schema *schema)
{
    if (selection->where) /* an expression that does not compile fails before any input is read */
        query_free(query_new(selection->where, "--where"));
    if (!schema->kind) {
        schema->takes_all |= !selection_is_empty(selection);
        return;
    }
    struct query_names names = query_names(selection->where);
    schema->takes_all |= !names.are_all;
    for (size_t i = 0; names.are_all && i < names.count; i++)
        schema_want_if_any(schema, names.items[i].text);
    query_names_free(&names);

    struct criterion criteria[CRITERION_COUNT];
    list_criteria(criteria, selection, schema);
    for (size_t i = 0; i < CRITERION_COUNT; i++)
        if (criteria[i].given)
            schema_want_if_any(schema, text_of(criteria[i].column));
}

/* jq goes by exact names, so Type is no column, although --by and --columns take it for type. */
static const char *column_meant(const struct schema *schema, const bool *present, struct text name)
{
    struct arena scratch = { 0 };
    const char *tidy = tidy_name(&scratch, name), *meant = NULL;
    for (size_t i = 0; i < schema->count && !meant; i++) {
        const struct column *column = &schema->columns[i];
        const char *own = tidy_name(&scratch, text_of(column->name));
        if (present[i] && (strcmp(own, tidy) == 0 || text_is(measure_heading(own), tidy) ||
                           list_has(column->spellings, '|', name)))
            meant = column->name;
    }
    arena_free(&scratch);
    return meant;
}

static void warn_of_name(const struct schema *schema, const bool *present, struct text name,
                         const char *input)
{
    const char *meant = column_meant(schema, present, name);
    struct buffer hint = { 0 };
    if (meant)
        buffer_printf(&hint,
                      schema->kind ? "; write .%s" : "; spell it as the header does: .[\"%s\"]",
                      meant);
    diag_warn("%s: no column \"%.*s\" to select by%s", input, TEXT_ARGS(name),
              buffer_string(&hint));
    buffer_free(&hint);
}

void selection_check(const struct selection *selection, const struct schema *schema,
                     const bool *present, const char *input)
{
    struct query_names names = query_names(selection->where);
    for (size_t i = 0; i < names.count; i++) {
        const size_t column = schema_find_exact(schema, names.items[i].text);
        if (column == NOT_FOUND || !present[column])
            warn_of_name(schema, present, names.items[i].text, input);
    }
    query_names_free(&names);

    struct criterion criteria[CRITERION_COUNT];
    list_criteria(criteria, selection, schema);
    for (size_t i = 0; schema->kind && i < CRITERION_COUNT; i++) {
        const struct criterion *by = &criteria[i];
        const size_t column = schema_find(schema, text_of(by->column));
        const bool is_audited = i <= BY_STEP && column < schema->kind->count;
        if (by->given && !present[column] && !is_audited)
            diag_warn("%s: no %s is recorded, so %s keeps nothing", input, by->column, by->option);
    }
}

struct selection selection_within(struct selection selection, const struct schema *schema)
{
    struct query_names names = query_names(selection.where);
    for (size_t i = 0; i < names.count; i++)
        if (schema_find_exact(schema, names.items[i].text) == NOT_FOUND)
            selection.where = NULL;
    query_names_free(&names);
    if (schema_find(schema, text_of("step")) == NOT_FOUND)
        selection.steps = NULL;
    if (schema_find(schema, text_of(name_column_of(schema))) == NOT_FOUND)
        selection.name = NULL;
    selection.time.given &= schema_find(schema, text_of(time_column_of(schema))) != NOT_FOUND;
    return selection;
}

struct selection selection_union(struct selection a, struct selection b)
{
    return (struct selection){ a.ranks ? a.ranks : b.ranks, a.steps ? a.steps : b.steps,
                               a.time.given ? a.time : b.time, a.name ? a.name : b.name,
                               a.where ? a.where : b.where };
}

struct selection selection_without(struct selection a, struct selection b)
{
    return (struct selection){ b.ranks ? NULL : a.ranks, b.steps ? NULL : a.steps,
                               b.time.given ? (struct range){ 0 } : a.time, b.name ? NULL : a.name,
                               b.where ? NULL : a.where };
}

const char *selection_first_option(struct selection selection)
{
    struct criterion criteria[CRITERION_COUNT];
    list_criteria(criteria, &selection, &(struct schema){ 0 });
    for (size_t i = 0; i < CRITERION_COUNT; i++)
        if (criteria[i].given)
            return criteria[i].option;
    return selection.where ? "--where" : NULL;
}

struct selector *selector_new(const struct selection *selection, const struct schema *schema)
{
    if (!selection || selection_is_empty(selection))
        return NULL;
    struct selector *selector = allocate(1, sizeof *selector);
    selector->selection = *selection;
    selector->schema = schema;
    struct criterion criteria[CRITERION_COUNT];
    list_criteria(criteria, selection, schema);
    for (size_t i = 0; i < CRITERION_COUNT; i++) {
        selector->columns[i] = schema_find(schema, text_of(criteria[i].column));
        if (criteria[i].given && selector->columns[i] == NOT_FOUND)
            diag_misuse("%s needs the column %s, which the input lacks", criteria[i].option,
                        criteria[i].column);
    }
    return selector;
}

void selector_free(struct selector *selector)
{
    if (selector)
        condition_free(selector->where);
    free(selector);
}

static bool passes_list(const char *list, struct last_answer *last, struct value number)
{
    if (number.tag != TAG_INTEGER || last->number.tag != TAG_INTEGER ||
        number.integer != last->number.integer)
        *last = (struct last_answer){ number, number_list_holds(list, number) };
    return last->held;
}

static bool passes_where(struct selector *selector, const struct record *record)
{
    if (!selector->where) /* until a record is read, columns may still be added */
        selector->where = condition_new(selector->selection.where, "--where", selector->schema);
    return condition_holds(selector->where, record);
}

bool selector_keeps(struct selector *selector, const struct record *record)
{
    if (!selector)
        return true;
    const struct selection *by = &selector->selection;
    const struct value *values = record->values;
    const size_t *columns = selector->columns;
    int64_t time;
    return (!by->time.given || (value_as_integer(values[columns[BY_TIME]], US, &time) &&
                                range_holds(by->time, time))) &&
           (!by->name || text_contains_nocase(value_text(values[columns[BY_NAME]]), by->name)) &&
           (!by->ranks || passes_list(by->ranks, &selector->rank, values[columns[BY_RANK]])) &&
           (!by->steps || passes_list(by->steps, &selector->step, values[columns[BY_STEP]])) &&
           (!by->where || passes_where(selector, record));
}
