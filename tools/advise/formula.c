/* formula.c - jq 1.6 takes 20 ms to compile anything, so all expressions are branches of one
 * program. Most conditions read a column with few distinct values, so answers are remembered.
 * Finding a branch takes longer than running it, so an expression with too many answers to remember
 * gets a program of its own. Holds up to 4096 answers for each expression. */
#include "formula.h"

#include <math.h>

enum { REMEMBERED = 4096 };

struct formula {
    const struct rule *rule;
    enum field field;
    struct keys columns;  /* of the subject */
    struct schema schema; /* those, and then the number of its branch */
    struct groups *answers;
    struct query *own; /* or NULL */
    bool has_failed;
};

struct formulas {
    struct formula *items; /* each rule's condition, and then its stake */
    size_t count;
    struct query *query;
};

struct answer {
    bool is_known;
    int64_t number;
};

static bool is_in_name(char c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

/* As .name, ."name" or .["name"]. Unlike query_names(), this looks behind pipes too. */
static bool mentions(const char *expression, const char *name)
{
    for (const char *at = expression; (at = strstr(at, name)); at++) {
        const struct text before = { expression, (size_t)(at - expression) };
        if (text_ends(without_suffix(without_suffix(before, "\""), "["), ".") &&
            !is_in_name(at[strlen(name)]))
            return true;
    }
    return false;
}

static struct query *compile_alone(const struct rule *rule, enum field field)
{
    char *location = rule_location(rule, field);
    struct query *query = query_new(rule->fields[field], location);
    free(location);
    return query;
}

static struct formula formula_of(const struct rule *rule, enum field field)
{
    const char *expression = rule->fields[field];
    /* A user's is compiled alone in any case, so that a fault gets its own line. */
    struct formula formula = { rule, field,
                               .own = rule->is_built_in ? NULL : compile_alone(rule, field) };
    struct query_names names = query_names(expression);
    for (size_t i = 0; i < names.count; i++)
        rule_column(rule, field, names.items[i].text);
    query_names_free(&names);

    const struct subject_table table = subject_table(rule->subject);
    for (size_t i = 0; i < table.count; i++) {
        if (mentions(expression, table.columns[i].name)) {
            APPEND(&formula.columns, i);
            schema_add(&formula.schema, table.columns[i]);
        }
    }
    schema_add(&formula.schema, (struct column){ "_", TYPE_INTEGER });
    memset(formula.schema.wanted, true, formula.schema.count);
    formula.answers = groups_new(formula.columns.count, sizeof(struct answer));
    return formula;
}

/* A binary search for the branch. */
static void write_branches(struct buffer *program, const struct formula *all, size_t from,
                           size_t to)
{
    const size_t middle = from + (to - from) / 2;
    if (middle == from) {
        buffer_printf(program, "(%s\n)", all[from].rule->fields[all[from].field]);
        return;
    }
    buffer_printf(program, "if ._ < %zu then ", middle);
    write_branches(program, all, from, middle);
    buffer_add_string(program, " else ");
    write_branches(program, all, middle, to);
    buffer_add_string(program, " end");
}

struct formulas *formulas_new(const struct rules *rules)
{
    struct formulas *formulas = allocate(1, sizeof *formulas);
    formulas->count = 2 * rules->count;
    formulas->items = allocate(formulas->count, sizeof *formulas->items);
    for (size_t i = 0; i < formulas->count; i++)
        formulas->items[i] = formula_of(&rules->items[i / 2], i % 2 ? STAKE : WHERE);

    struct buffer program = { 0 };
    write_branches(&program, formulas->items, 0, formulas->count);
    formulas->query = query_new(buffer_string(&program), "--rules");
    buffer_free(&program);
    return formulas;
}

void formulas_free(struct formulas *formulas)
{
    for (size_t i = 0; i < formulas->count; i++) {
        free(formulas->items[i].columns.items);
        schema_free(&formulas->items[i].schema);
        groups_free(formulas->items[i].answers);
        query_free(formulas->items[i].own);
    }
    query_free(formulas->query);
    free(formulas->items);
    free(formulas);
}

void formulas_want(const struct formulas *formulas, struct schema *kernels)
{
    for (size_t i = 0; i < formulas->count; i++) {
        const struct formula *formula = &formulas->items[i];
        const struct keys *named = &formula->rule->named;
        if (formula->rule->subject == ON_KERNELS) {
            schema_want_list(kernels, formula->columns.items, formula->columns.count);
            schema_want_list(kernels, named->items, named->count);
        }
    }
}

bool formulas_read(const struct formulas *formulas, size_t rule, size_t column)
{
    const struct rule *own = formulas->items[2 * rule].rule;
    const char *name = subject_table(own->subject).columns[column].name;
    return mentions(own->fields[WHERE], name) || mentions(own->fields[STAKE], name);
}

static void report(struct formula *formula, const char *cause)
{
    char *location = rule_location(formula->rule, formula->field);
    if (!formula->has_failed)
        diag_error("%s: %s", location, cause);
    formula->has_failed = true;
    free(location);
}

/* Takes the result. 5.36 * 1000 is just under 5360 in binary, so the cut allows for that. */
static int64_t nanoseconds_of(struct formula *formula, jv result)
{
    const jv_kind kind = jv_get_kind(result);
    const double ns = kind == JV_KIND_NUMBER ? floor(jv_number_value(result) * US + 1e-4) : 0;
    jv_free(result);
    if (kind != JV_KIND_NUMBER && kind != JV_KIND_NULL && kind != JV_KIND_FALSE)
        report(formula, "expected a number of microseconds, found another value");
    else if (ns >= 0x1p62)
        report(formula, "expected a number of microseconds, found one of over a century");
    else if (ns > 0)
        return (int64_t)ns;
    return 0;
}

/* Arithmetic on an unknown value is an error in jq. Here it only gives no stake. */
static int64_t evaluate(struct formulas *formulas, struct formula *formula,
                        const struct value *record)
{
    struct value given[MOST_COLUMNS + 1];
    bool lacks_value = false;
    for (size_t i = 0; i < formula->columns.count; i++)
        lacks_value |= !known(given[i] = record[formula->columns.items[i]]);
    given[formula->columns.count] = integer_value(formula - formulas->items);

    struct query *query = formula->own ? formula->own : formulas->query;
    query_start(query, &formula->schema, given);
    for (jv result; query_next(query, &result);) {
        if (formula->field == STAKE)
            return nanoseconds_of(formula, result);
        const jv_kind kind = jv_get_kind(result);
        jv_free(result);
        if (kind != JV_KIND_FALSE && kind != JV_KIND_NULL)
            return true;
    }
    if (query_error(query) && !lacks_value)
        report(formula, query_error(query));
    return 0;
}

static int64_t answer_of(struct formulas *formulas, size_t index, const struct value *record)
{
    struct formula *formula = &formulas->items[index];
    if (groups_count(formula->answers) == REMEMBERED) {
        if (!formula->own)
            formula->own = compile_alone(formula->rule, formula->field);
        groups_free(formula->answers);
        formula->answers = groups_new(formula->columns.count, sizeof(struct answer));
    }
    struct answer *answer = groups_get(formula->answers, record, formula->columns.items);
    if (!answer->is_known)
        *answer = (struct answer){ true, evaluate(formulas, formula, record) };
    return answer->number;
}

int64_t formulas_stake(struct formulas *formulas, size_t rule, const struct value *record)
{
    return answer_of(formulas, 2 * rule, record) ? answer_of(formulas, 2 * rule + 1, record) : 0;
}
