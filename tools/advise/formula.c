/* formula.c - jq 1.6 takes 20 ms to compile anything, so the built-in expressions are branches of
 * one program, and threads take turns with what is compiled. A thread that asks one expression
 * often compiles it for itself. Holds a memo for each expression on each thread. */
#include "formula.h"

#include <math.h>
#include <pthread.h>

enum { ASKS_BEFORE_COMPILING = 4096 };

_Static_assert((int)MOST_COLUMNS <= MEMO_MOST_COLUMNS, "a memo takes any record");

/* One expression on one thread. */
struct asker {
    struct memo *memo;
    size_t asks;
    struct query *own;     /* or NULL */
    struct buffer failure; /* the latest */
};

struct formula {
    const struct rule *rule;
    enum field field;
    struct keys columns;  /* of the subject */
    struct schema schema; /* those, and then the number of its branch */
    struct query *alone;  /* a user's, which is no branch; else NULL */
    bool is_one_duration; /* such as .duration_us, which leaves nothing to work out */
    struct asker askers[MAX_JOBS];
};

struct formulas {
    struct formula *items; /* each rule's condition, and then its stake */
    size_t count;
    struct query *branches;
    pthread_mutex_t turn; /* with any query that is not a thread's own */
};

struct answer {
    bool is_known;
    struct value value;
};

static bool is_in_name(char c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

/* As .name, ."name" or .["name"]. Unlike query_names(), it never loses track. */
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
    /* A user's is compiled alone, so that a fault gets its own line, and it sees only its columns.
     */
    struct formula formula = { rule, field,
                               .alone = rule->is_built_in ? NULL : compile_alone(rule, field) };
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
    const struct column *first = formula.schema.columns;
    formula.is_one_duration = field == STAKE && first->type == TYPE_DURATION &&
                              *expression == '.' && strcmp(expression + 1, first->name) == 0;
    return formula;
}

/* A binary search for the branch. */
static void write_branches(struct buffer *program, const struct formula *all, size_t from,
                           size_t to)
{
    const size_t middle = from + (to - from) / 2;
    if (middle == from) {
        buffer_printf(program, "(%s\n)",
                      all[from].alone ? "null" : all[from].rule->fields[all[from].field]);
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
    pthread_mutex_init(&formulas->turn, NULL);
    formulas->count = 2 * rules->count;
    formulas->items = allocate(formulas->count, sizeof *formulas->items);
    for (size_t i = 0; i < formulas->count; i++)
        formulas->items[i] = formula_of(&rules->items[i / 2], i % 2 ? STAKE : WHERE);

    struct buffer program = { 0 };
    write_branches(&program, formulas->items, 0, formulas->count);
    formulas->branches = query_new(buffer_string(&program), "--rules");
    buffer_free(&program);
    return formulas;
}

void formulas_free(struct formulas *formulas)
{
    for (size_t i = 0; i < formulas->count; i++) {
        struct formula *formula = &formulas->items[i];
        free(formula->columns.items);
        schema_free(&formula->schema);
        query_free(formula->alone);
        for (size_t worker = 0; worker < MAX_JOBS; worker++) {
            memo_free(formula->askers[worker].memo);
            query_free(formula->askers[worker].own);
            buffer_free(&formula->askers[worker].failure);
        }
    }
    pthread_mutex_destroy(&formulas->turn);
    query_free(formulas->branches);
    free(formulas->items);
    free(formulas);
}

void formulas_want(const struct formulas *formulas, struct schema *kernels)
{
    for (size_t i = 0; i < formulas->count; i++) {
        const struct formula *formula = &formulas->items[i];
        if (formula->rule->subject == ON_KERNELS)
            schema_want_list(kernels, formula->columns.items, formula->columns.count);
    }
}

bool formulas_read(const struct formulas *formulas, size_t rule, size_t column)
{
    const struct rule *own = formulas->items[2 * rule].rule;
    const char *name = subject_table(own->subject).columns[column].name;
    return mentions(own->fields[WHERE], name) || mentions(own->fields[STAKE], name);
}

static struct value fail(const struct formula *formula, struct asker *asker, const char *cause)
{
    char *location = rule_location(formula->rule, formula->field);
    asker->failure.length = 0;
    buffer_printf(&asker->failure, "%s: %s", location, cause);
    free(location);
    return text_value(buffer_text(&asker->failure));
}

/* Takes the result. 5.36 * 1000 is just under 5360 in binary, so the cut allows for that. */
static struct value nanoseconds_of(const struct formula *formula, struct asker *asker, jv result)
{
    const jv_kind kind = jv_get_kind(result);
    const double ns = kind == JV_KIND_NUMBER ? floor(jv_number_value(result) * US + 1e-4) : 0;
    jv_free(result);
    if (kind != JV_KIND_NUMBER && kind != JV_KIND_NULL && kind != JV_KIND_FALSE)
        return fail(formula, asker, "expected a number of microseconds, found another value");
    if (ns >= 0x1p62)
        return fail(formula, asker,
                    "expected a number of microseconds, found one of over a century");
    return ns > 0 ? integer_value((int64_t)ns) : UNKNOWN;
}

/* A condition that holds gives 1. Arithmetic on an unknown value is an error in jq; here it only
 * gives no stake. */
static struct value evaluate(const struct formula *formula, struct asker *asker,
                             struct query *query, const struct value *shown)
{
    struct schema schema = formula->schema;
    schema.count -= query == asker->own || query == formula->alone; /* which have no branches */
    query_start(query, &schema, shown);
    for (jv result; query_next(query, &result);) {
        if (formula->field == STAKE)
            return nanoseconds_of(formula, asker, result);
        const jv_kind kind = jv_get_kind(result);
        jv_free(result);
        if (kind != JV_KIND_FALSE && kind != JV_KIND_NULL)
            return integer_value(1);
    }
    for (size_t i = 0; i < formula->columns.count; i++)
        if (!known(shown[i]))
            return UNKNOWN;
    return query_error(query) ? fail(formula, asker, query_error(query)) : UNKNOWN;
}

static struct value ask(struct formulas *formulas, const struct formula *formula,
                        struct asker *asker, struct value *shown)
{
    if (++asker->asks == ASKS_BEFORE_COMPILING)
        asker->own = compile_alone(formula->rule, formula->field);
    if (asker->own)
        return evaluate(formula, asker, asker->own, shown);
    shown[formula->columns.count] = integer_value(formula - formulas->items);
    pthread_mutex_lock(&formulas->turn);
    const struct value answer =
        evaluate(formula, asker, formula->alone ? formula->alone : formulas->branches, shown);
    pthread_mutex_unlock(&formulas->turn);
    return answer;
}

static struct value answer_of(struct formulas *formulas, unsigned worker, size_t index,
                              const struct value *record)
{
    struct formula *formula = &formulas->items[index];
    struct value shown[MOST_COLUMNS + 1];
    if (formula->is_one_duration) {
        const struct value duration = record[*formula->columns.items];
        return duration.integer > 0 ? duration : UNKNOWN;
    }
    for (size_t i = 0; i < formula->columns.count; i++)
        shown[i] = record[formula->columns.items[i]];

    struct asker *asker = &formula->askers[worker];
    if (!asker->memo)
        asker->memo = memo_new(formula->rule->fields[formula->field], formula->schema.columns,
                               formula->columns.count, sizeof(struct answer));
    struct answer *answer = memo_answer(asker->memo, shown);
    if (!answer->is_known) {
        answer->value = ask(formulas, formula, asker, shown);
        answer->is_known = !holds_text(answer->value);
    }
    return answer->value;
}

struct value formulas_stake(struct formulas *formulas, unsigned worker, size_t rule,
                            const struct value *record)
{
    const struct value selected = answer_of(formulas, worker, 2 * rule, record);
    return selected.tag == TAG_INTEGER ? answer_of(formulas, worker, 2 * rule + 1, record)
                                       : selected;
}
