/* basis.c - choosing the keys and the figures, for every sort of stream. Holds their names. */
#include "basis.h"

/* The first of these that a summary can give is its main figure. */
static const char main_figures[] = "total_us,step_us,predicted_us,caused_us,elapsed_us,"
                                   "transit_us,allocated_bytes,reserved_bytes,bytes";

static bool is_figure(const char *name)
{
    return meaning_of(name)->usage == USAGE_FIGURE;
}

static bool listed(const char *list, const char *name)
{
    return list_has(list, ',', text_of(name));
}

static bool find_terms(const struct operand *operand, const char *names, struct terms *terms)
{
    terms->count = 0;
    for (struct text rest = text_of(names), name; text_split(&rest, ',', &name);)
        if ((terms->columns[terms->count++] = operand_find(operand, name)) == NOT_FOUND)
            return false;
    return true;
}

bool basis_terms(const struct operand *operand, const struct figure *figure, struct terms *terms)
{
    const char *name = figure->per_call ? "total_us" : figure->name;
    if (find_terms(operand, name, terms))
        return true;
    if (listed("total_us,min_us,max_us", name))
        return operand->schema.kind != &kind_tensors && find_terms(operand, "duration_us", terms);
    if (strcmp(name, "step_us") == 0)
        return find_terms(operand, "computing_us,comm_exposed_us,free_us", terms);
    terms->count = 0;
    return strcmp(name, "count") == 0;
}

static bool has_figure(const struct operand *operand, const char *name)
{
    struct terms terms;
    return operand->is_empty || basis_terms(operand, &(struct figure){ name }, &terms);
}

/* Whether its rows say how many calls they stand for. */
static bool is_counted(const struct operand *operand)
{
    return operand->is_empty || operand->is_profile || operand->event ||
           operand_find(operand, text_of("count")) != NOT_FOUND;
}

/* prof-steps --by writes means under the names that single steps have. */
static bool holds_means(const struct operand *operand)
{
    return operand_header_has(operand, text_of("count")) &&
           operand_header_has(operand, text_of("step_us"));
}

/* The position at which a summary's keys end: at its first known figure or, in a table from another
 * program, at the first column of numbers. */
static size_t first_figure(const struct operand *operand, const char *by)
{
    for (size_t i = 0; i < operand->header.count; i++)
        if (is_figure(operand_header_name(operand, i)))
            return i;
    for (size_t i = 1; i < operand->header.count; i++) {
        const char *name = operand_header_name(operand, i);
        if (meaning_of(name)->usage == USAGE_UNKNOWN && !listed(by, name) &&
            operand_looks_numeric(operand, i))
            return i;
    }
    return operand->header.count;
}

static const char *main_figure(struct basis *basis, const struct operand *operand, const char *by)
{
    const struct event *event = operand->event;
    if (event)
        return !basis->pairs && strcmp(event->value, "duration_us") == 0 ? "total_us"
                                                                         : event->value;
    for (struct text rest = text_of(main_figures), item; text_split(&rest, ',', &item);) {
        const char *name = text_copy(&basis->names, item).at;
        if (!operand->is_empty && has_figure(operand, name))
            return name;
    }
    const size_t first = first_figure(operand, by);
    for (size_t i = first; i < operand->header.count; i++) {
        const char *name = operand_header_name(operand, i);
        if (is_figure(name) && figure_of(name).type == TYPE_DURATION)
            return name;
    }
    return first < operand->header.count ? operand_header_name(operand, first) : "count";
}

/* The operands' own name for a column. The rules for figures go by name, and would not recognise
 * Size(KB) or BYTES. */
static const char *canonical_name(struct basis *basis, const struct operand *operands,
                                  struct text name)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const size_t column = schema_find(&operands[side].schema, name);
        if (column != NOT_FOUND)
            name = text_of(operands[side].schema.columns[column].name);
    }
    return text_copy(&basis->names, name).at;
}

static bool add_figure(struct basis *basis, const struct operand *operands, const char *name,
                       const char *remedy)
{
    struct figure figure = figure_of(name);
    figure.per_call = !basis->pairs && strcmp(name, "mean_us") == 0;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct operand *operand = &operands[side];
        const struct event *event = operand->event;
        figure.per_call &= is_counted(operand) && has_figure(operand, "total_us");
        /* A missing event took no time, but its other times, such as a lifetime, are unknown. */
        if (basis->pairs && figure.type == TYPE_DURATION && event &&
            strcmp(name, event->value) != 0)
            figure.counts_as_zero = false;
        if (holds_means(operand) && figure.type == TYPE_DURATION && figure.merge == MERGE_SUM)
            figure = (struct figure){ name, TYPE_DURATION, MERGE_NEVER };
    }
    if (figure.per_call)
        figure.merge = MERGE_SUM;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (!figure.per_call && !has_figure(&operands[side], name)) {
            operand_refuse_column(&operands[side], name, remedy);
            return false;
        }
    }
    for (size_t i = 0; i < basis->figures.count; i++)
        if (strcmp(basis->figures.items[i].name, name) == 0)
            return true;
    if (strcmp(name, "count") == 0)
        basis->count_at = basis->figures.count;
    APPEND(&basis->figures, figure);
    return true;
}

static bool choose_figures(struct basis *basis, const struct settings *settings,
                           const struct operand *operands, const struct operand *lead)
{
    const char *remedy = settings->values ? "" : "; compare records of one kind, or give --value";
    if (!settings->values &&
        !add_figure(basis, operands, main_figure(basis, lead, settings->by), remedy))
        return false;
    struct text rest = settings->values ? text_of(settings->values) : (struct text){ 0 };
    for (struct text name; text_split(&rest, ',', &name);) {
        if (!name.length)
            diag_misuse("--value: expected column names, found \"%s\"", settings->values);
        if (!add_figure(basis, operands, canonical_name(basis, operands, name), remedy))
            return false;
    }
    basis->value_count = basis->figures.count;
    if (!basis->pairs && is_counted(&operands[BASE]) && is_counted(&operands[OTHER]))
        add_figure(basis, operands, "count", "");
    return true;
}

static bool has_key(const struct operand *operand, struct text name)
{
    return operand->is_empty || operand_find(operand, name) != NOT_FOUND;
}

/* A key gets the type that an operand or a kind gives it, so that 7 matches 7 in any format. */
static void add_key(struct basis *basis, const struct operand *operands, struct text name)
{
    const char *spelling = canonical_name(basis, operands, name);
    const struct column *model = column_named(text_of(spelling));
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct schema *schema = &operands[side].schema;
        const size_t column = schema_find(schema, name);
        if (schema->kind && column < schema->kind->count)
            model = &schema->columns[column];
    }
    if (schema_find(&basis->keys, name) == NOT_FOUND)
        schema_add(&basis->keys,
                   (struct column){ spelling, model ? model->type : TYPE_ANY, "a key" });
}

static bool choose_given_keys(struct basis *basis, const struct operand *operands, const char *by)
{
    if (strcmp(by, "none") == 0)
        return true;
    for (struct text rest = text_of(by), name; text_split(&rest, ',', &name);) {
        if (!name.length)
            diag_misuse("--by: expected column names, found \"%s\"", by);
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            /* Only prof-export knows which further columns a profile has. */
            if (!operands[side].is_profile && !has_key(&operands[side], name)) {
                operand_refuse_column(&operands[side], canonical_name(basis, operands, name), "");
                return false;
            }
        }
        add_key(basis, operands, name);
    }
    return true;
}

/* prof-kernels and prof-api group by any column, so whatever precedes their count is a key. */
static bool precedes_count(const struct operand *operand, size_t position)
{
    const char *name = operand_header_name(operand, position);
    for (size_t i = position + 1; i + 1 < operand->header.count; i++)
        if (strcmp(operand_header_name(operand, i), "count") == 0 &&
            strcmp(operand_header_name(operand, i + 1), "total_us") == 0)
            return !text_starts(text_of(name), "mean_") &&
                   !listed("min_us,max_us,stddev_us,variance_us2,share_pct,self_us,p50_us,p95_us,"
                           "p99_us,bound_pct,tflops,gflop,moved_bytes,gb_per_s,roofline_pct",
                           name);
    return false;
}

/* Appends the operand's default keys to `list`, each followed by a comma. */
static void list_keys(const struct basis *basis, const struct operand *operand, struct buffer *list)
{
    const struct event *event = operand->event;
    if (event) {
        for (struct text rest = text_of(event->keys), name; text_split(&rest, ',', &name);)
            if (operand_find(operand, name) != NOT_FOUND)
                buffer_printf(list, "%.*s,", TEXT_ARGS(name));
        return;
    }
    if (operand_find(operand, text_of("rank")) != NOT_FOUND &&
        !operand_header_has(operand, text_of("rank")))
        buffer_add_string(list, "rank,");
    const size_t first = first_figure(operand, NULL);
    for (size_t i = 0; i < operand->header.count; i++) {
        const char *name = operand_header_name(operand, i);
        const enum usage usage = meaning_of(name)->usage;
        const bool leads = usage == USAGE_UNKNOWN && (i < first || !first);
        bool is_key = usage == USAGE_FIGURE
                          ? precedes_count(operand, i)
                          : (usage == USAGE_KEY || leads) && !operand_is_spare(operand, i);
        for (size_t k = 0; k < basis->figures.count; k++)
            is_key &= strcmp(basis->figures.items[k].name, name) != 0;
        if (is_key)
            buffer_printf(list, "%s,", name);
    }
}

static bool choose_own_keys(struct basis *basis, const struct operand *operands,
                            const struct operand *lead)
{
    struct buffer list = { 0 };
    basis->name_is_fallback = !basis->pairs && operand_is_raw_kernels(lead);
    if (basis->name_is_fallback)
        buffer_add_string(&list, "type,core,name");
    else
        list_keys(basis, lead, &list);
    bool needs_keys = false; /* ranks and steps alone may go without a counterpart */
    for (struct text rest = text_of(buffer_string(&list)), name; text_split(&rest, ',', &name);) {
        if (name.length && has_key(&operands[BASE], name) && has_key(&operands[OTHER], name))
            add_key(basis, operands, name);
        else if (name.length && !text_is(name, "rank") && !text_is(name, "step"))
            needs_keys = true;
    }
    buffer_free(&list);
    basis->name_is_fallback &=
        basis->keys.count > 1 && schema_find(&basis->keys, text_of("name")) != NOT_FOUND;
    if (!needs_keys || basis->keys.count)
        return true;
    diag_error("%s and %s have no key in common; --by none compares their totals",
               operands[BASE].name, operands[OTHER].name);
    return false;
}

/* How far the operand is summarised. The higher one decides the keys and the main figure. */
static int summary_level(const struct operand *operand)
{
    if (operand->is_empty)
        return 0;
    return operand_is_raw_kernels(operand) ? 1 : operand->event ? 2 : 3;
}

static bool are_comparable(const struct operand *one, const struct operand *another)
{
    const struct kind *kind = another->schema.kind;
    if (one->is_profile && kind && kind != &kind_kernels && kind != &kind_kernel_stats) {
        diag_error("%s: expected kernels or their summary to go with the profile %s, found %s; "
                   "compare it with records from that profile",
                   another->name, one->name, kind->name);
        return false;
    }
    if (one->event && another->event && one->event != another->event) {
        operand_refuse_column(another, one->event->signature, "; compare records of one kind");
        return false;
    }
    return true;
}

bool basis_splits_delta(const struct basis *basis)
{
    const struct figure *first = &basis->figures.items[0];
    return basis->count_at != NOT_FOUND && !basis->pairs && first->type == TYPE_DURATION &&
           first->merge == MERGE_SUM && !first->per_call;
}

/* A trace has only the shapes of each kernel's operator. */
static const struct {
    const char *shapes, *owner;
} workloads[WORKLOAD_COUNT] = { { "input_shapes", "type" }, { "op_shapes", "op" } };

static size_t sides_with(const struct operand *operands, const char *key)
{
    return has_key(&operands[BASE], text_of(key)) + has_key(&operands[OTHER], text_of(key));
}

static void add_workload_key(struct basis *basis, const struct operand *operands, size_t workload,
                             const char *name)
{
    add_key(basis, operands, text_of(name));
    APPEND(&basis->workloads[workload], schema_find(&basis->keys, text_of(name)));
}

static void add_workloads(struct basis *basis, const struct operand *operands)
{
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        if (!sides_with(operands, workloads[i].shapes))
            continue;
        add_workload_key(basis, operands, i, workloads[i].shapes);
        if (sides_with(operands, workloads[i].owner) == SIDE_COUNT)
            add_workload_key(basis, operands, i, workloads[i].owner);
    }
}

bool basis_make(struct basis *basis, const struct settings *settings,
                const struct operand operands[SIDE_COUNT])
{
    const struct operand *base = &operands[BASE], *other = &operands[OTHER];
    const struct operand *lead = summary_level(other) > summary_level(base) ? other : base;
    const bool all_events =
        lead->event && (base->event || base->is_empty) && (other->event || other->is_empty);
    *basis = (struct basis){ .keys_given = settings->by != NULL,
                             .count_at = NOT_FOUND,
                             .pairs = settings->pair ||
                                      (all_events && !settings->sum && !settings->per_step),
                             .comm = settings->comm,
                             .per_step = settings->per_step };
    if (basis->pairs && (base->is_profile || other->is_profile))
        diag_misuse("--pair needs records; compare the output of prof-export kernels");
    if (!are_comparable(base, other) || !are_comparable(other, base) ||
        !choose_figures(basis, settings, operands, lead))
        return false;
    const bool has_keys = settings->by ? choose_given_keys(basis, operands, settings->by)
                                       : choose_own_keys(basis, operands, lead);
    basis->candidate_count = basis->keys.count;
    if (basis_splits_delta(basis))
        add_workloads(basis, operands);
    return has_keys;
}

void basis_free(struct basis *basis)
{
    schema_free(&basis->keys);
    free(basis->figures.items);
    for (size_t i = 0; i < WORKLOAD_COUNT; i++)
        free(basis->workloads[i].items);
    arena_free(&basis->names);
}
