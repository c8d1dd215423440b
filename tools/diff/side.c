/* side.c - reading one operand.
 * Holds its distinct keys, and 16 bytes for each row and for each figure of a row. */
#include "side.h"

const struct column unit_columns[UNIT_PARTS] = {
    [UNIT_RANK] = { "rank", TYPE_INTEGER },
    [UNIT_DEVICE] = { "device", TYPE_DEVICE },
    [UNIT_CAPTURE] = { "capture", TYPE_TEXT },
    [UNIT_STEP] = { "step", TYPE_INTEGER },
};

/* The columns that the basis needs, as indexes into one schema. Any may be NOT_FOUND. */
struct side_reader {
    struct side *side;
    const struct basis *basis;
    size_t *keys, units[UNIT_PARTS], origin;
    struct terms *terms;
    bool sums_kernels; /* as prof-kernels does */
    size_t name, type, core, type_key;
    struct value *key, *figures; /* of the current record */
};

static struct value cell(const struct record *record, size_t column)
{
    return column == NOT_FOUND ? UNKNOWN : record->values[column];
}

/* Converts a cell to its type. In a stream of no kind, the reader leaves every cell as text. */
static struct value typed(struct value value, enum type type)
{
    int64_t number;
    if (!holds_text(value))
        return value;
    if (type == TYPE_TEXT || type == TYPE_SHAPE)
        return text_value(value_text(value));
    if (type_is_time(type))
        return parse_scaled(value_text(value), US, &number) ? integer_value(number) : value;
    if (type == TYPE_INTEGER || type == TYPE_DEVICE || type == TYPE_BYTES)
        number_parse(value_text(value), &value);
    return value;
}

static bool read_figure(const struct side_reader *reader, const struct record *record, size_t index)
{
    const struct figure *figure = &reader->basis->figures.items[index];
    const struct terms *terms = &reader->terms[index];
    struct value sum = integer_value(1), origin = cell(record, reader->origin);
    for (size_t i = 0; i < terms->count; i++) {
        struct value term = cell(record, terms->columns[i]);
        if (!figure_convert(figure, &term)) {
            record_reject(record, "%s: expected a number, found \"%.*s\"", figure->name,
                          (int)MIN(term.length, 60), term.at);
            return false;
        }
        sum = i ? number_add(sum, term) : term;
    }
    if (figure->type == TYPE_STAMP && figure_convert(figure, &origin) && known(origin))
        sum = number_subtract(sum, origin);
    reader->figures[index] = sum;
    return true;
}

void side_merge(const struct side *side, const struct basis *basis, struct value *into,
                const struct value *from)
{
    for (size_t i = 0; i < basis->figures.count; i++) {
        const struct figure *figure = &basis->figures.items[i];
        if (figure->merge == MERGE_NEVER)
            diag_fatal("%s: several rows have one key, and their %s cannot be merged; give more "
                       "keys with --by, or --pair",
                       side->name, figure->name);
        into[i] = figure_merge(figure, into[i], from[i]);
    }
}

/* A kernel without a type is grouped by its name instead. */
static void name_if_untyped(const struct side_reader *reader, const struct record *record)
{
    struct value *type = &reader->key[reader->type_key];
    reader->side->has_types |= known(*type);
    reader->side->lacks_types |= !known(*type);
    if (!known(*type))
        *type = cell(record, reader->name);
}

static void add_row(struct side *side, const struct basis *basis, const struct value *key,
                    const struct value *figures)
{
    struct row **row = groups_get(side->keys, key, NULL);
    if (*row && !basis->pairs) {
        side_merge(side, basis, (*row)->figures, figures);
        return;
    }
    const size_t size = basis->figures.count * sizeof *figures;
    *row = arena_allocate(&side->arena, sizeof **row + size);
    **row = (struct row){ .key = groups_key(side->keys, row) };
    memcpy((*row)->figures, figures, size);
    *side->end = *row;
    side->end = &(*row)->next;
}

/* --per-step drops a record of no step if its capture has marked steps, which shows only later. */
static void put_aside(const struct side_reader *reader, const struct value *unit)
{
    const struct basis *basis = reader->basis;
    struct groups *stepless = reader->side->stepless;
    const size_t count = groups_count(stepless);
    memcpy(reader->key + basis->keys.count, unit, UNIT_STEP * sizeof *unit);
    struct value *figures = groups_get(stepless, reader->key, NULL);
    if (groups_count(stepless) == count)
        side_merge(reader->side, basis, figures, reader->figures);
    else
        memcpy(figures, reader->figures, basis->figures.count * sizeof *figures);
}

struct groups *side_marked_captures(const struct side *side)
{
    struct groups *captures = groups_new(UNIT_STEP, 0);
    for (size_t i = 0; i < groups_count(side->units); i++) {
        const struct value *unit = groups_key_at(side->units, i);
        if (known(unit[UNIT_STEP]))
            groups_get(captures, unit, NULL);
    }
    return captures;
}

static void settle_stepless(struct side *side, const struct basis *basis)
{
    struct groups *marked = side_marked_captures(side);
    bool drops = false;
    for (size_t i = 0; i < groups_count(side->stepless); i++) {
        const struct value *figures = groups_block(side->stepless, i);
        const struct value *key = groups_key(side->stepless, figures);
        if (groups_find(marked, key + basis->keys.count, NULL))
            drops = true;
        else
            add_row(side, basis, key, figures);
    }
    if (drops)
        diag_warn("%s has work outside its marked steps, which --per-step leaves out", side->name);
    groups_free(marked);
    groups_free(side->stepless);
    side->stepless = NULL;
}

static void take(void *context, const struct record *record)
{
    const struct side_reader *reader = context;
    const struct basis *basis = reader->basis;
    struct side *side = reader->side;
    for (size_t i = 0; i < basis->figures.count; i++)
        if (!read_figure(reader, record, i))
            return;

    struct value unit[UNIT_PARTS];
    for (size_t i = 0; i < UNIT_PARTS; i++)
        unit[i] = typed(cell(record, reader->units[i]), unit_columns[i].type);
    groups_get(side->units, unit, NULL);
    if (reader->sums_kernels &&
        !kernel_is_counted(kernel_role(cell(record, reader->name), cell(record, reader->type),
                                       cell(record, reader->core)),
                           basis->comm))
        return;

    for (size_t i = 0; i < basis->keys.count; i++)
        reader->key[i] = typed(cell(record, reader->keys[i]), basis->keys.columns[i].type);
    if (reader->type_key != NOT_FOUND)
        name_if_untyped(reader, record);
    if (side->stepless && !known(unit[UNIT_STEP]))
        put_aside(reader, unit);
    else
        add_row(side, basis, reader->key, reader->figures);
}

static size_t want(struct operand *operand, const char *name)
{
    const size_t column = operand_find(operand, text_of(name));
    if (column != NOT_FOUND)
        SCHEMA_WANT(&operand->schema, column);
    return column;
}

static struct side_reader side_reader_new(struct side *side, struct operand *operand,
                                          const struct basis *basis)
{
    struct side_reader reader = {
        .side = side,
        .basis = basis,
        .keys = allocate(basis->keys.count + 1, sizeof *reader.keys),
        .origin = want(operand, "origin_us"),
        .terms = allocate(basis->figures.count, sizeof *reader.terms),
        .sums_kernels = !basis->pairs && operand_is_raw_kernels(operand),
        .type_key = NOT_FOUND,
        .key = allocate(basis->keys.count + UNIT_STEP, sizeof *reader.key),
        .figures = allocate(basis->figures.count, sizeof *reader.figures),
    };
    for (size_t i = 0; i < basis->keys.count; i++)
        reader.keys[i] = want(operand, basis->keys.columns[i].name);
    for (size_t i = 0; i < UNIT_PARTS; i++)
        reader.units[i] = want(operand, unit_columns[i].name);
    for (size_t i = 0; i < basis->figures.count; i++) {
        struct terms *terms = &reader.terms[i];
        if (basis_terms(operand, &basis->figures.items[i], terms))
            schema_want_list(&operand->schema, terms->columns, terms->count);
        else
            *terms = (struct terms){ { NOT_FOUND }, 1 };
    }
    if (reader.sums_kernels) {
        reader.type_key = schema_find(&basis->keys, text_of("type"));
        reader.name = want(operand, "name");
        reader.type = want(operand, "type");
        reader.core = want(operand, "core");
    }
    return reader;
}

static void side_reader_free(struct side_reader *reader)
{
    free(reader->keys);
    free(reader->terms);
    free(reader->key);
    free(reader->figures);
}

static void take_statistics(void *context, const struct record *record)
{
    const struct side_reader *reader = context;
    reader->side->has_statistics = true;
    take(context, record);
}

/* A rank that has no kernels one by one may still have their statistics. */
static bool read_profile(struct side *side, struct operand *kernels, const struct basis *basis)
{
    struct operand stats = { .is_profile = true, .from_vendor = true };
    schema_init(&stats.schema, &kind_kernel_stats);
    for (size_t i = 0; i < basis->keys.count; i++)
        schema_want_name(&kernels->schema, text_of(basis->keys.columns[i].name));

    struct side_reader readers[] = { side_reader_new(side, kernels, basis),
                                     side_reader_new(side, &stats, basis) };
    const struct consumer consumers[] = { { &kernels->schema, &readers[0], .take = take },
                                          { &stats.schema, &readers[1], .take = take_statistics } };
    const bool whole =
        input_ask(kernels->input, (struct input_request){ consumers, COUNT_OF(consumers) });
    side_reader_free(&readers[0]);
    side_reader_free(&readers[1]);
    operand_close(&stats);
    return whole;
}

/* Selecting by a column that a summary lacks would drop every row without a message. */
static void need_column(const struct operand *operand, const char *selected, const char *name)
{
    if (selected && operand_find(operand, text_of(name)) == NOT_FOUND)
        diag_misuse("%s: --%s needs the column %s, which it lacks", operand->name, name, name);
}

static bool read_stream(struct side *side, struct operand *operand, const struct basis *basis,
                        const struct options *options)
{
    struct side_reader reader = side_reader_new(side, operand, basis);
    const struct consumer consumer = { &operand->schema, &reader, .take = take };
    side->omits_ranks = reader.units[UNIT_RANK] == NOT_FOUND;
    need_column(operand, options->selection.ranks, "rank");
    need_column(operand, options->selection.steps, "step");
    need_column(operand, options->selection.name, "name");
    const bool whole = input_ask(operand->input, (struct input_request){ &consumer, 1 });
    side_reader_free(&reader);
    return whole;
}

/* A profile gives the columns of a kernel's launch only if they are expected. */
static bool is_launch_column(const struct operand *operand, const char *name)
{
    const size_t column = schema_find(&operand->schema, text_of(name));
    return operand->is_profile && column >= KERNEL_OP && column < KERNEL_COLUMN_COUNT;
}

static void expect_basis(struct operand *operand, const struct basis *basis)
{
    for (size_t i = 0; i < basis->candidate_count; i++) {
        const char *name = basis->keys.columns[i].name;
        if (basis->keys_given || strcmp(name, "type") == 0 || is_launch_column(operand, name))
            input_expect(operand->input, name);
    }
    for (size_t i = 0; i < basis->figures.count; i++)
        if (is_launch_column(operand, basis->figures.items[i].name))
            input_expect(operand->input, basis->figures.items[i].name);
}

bool side_read(struct side *side, struct operand *operand, const struct basis *basis,
               const struct options *options)
{
    *side = (struct side){ .name = operand->name,
                           .end = &side->rows,
                           .keys = groups_new(basis->keys.count, sizeof(struct row *)),
                           .units = groups_new(UNIT_PARTS, 0) };
    if (!operand->input || operand->is_empty)
        return true;
    if (!basis->pairs && operand_is_raw_kernels(operand))
        expect_basis(operand, basis);
    const bool by_step =
        basis->keys_given && schema_find(&basis->keys, text_of("step")) != NOT_FOUND;
    if (basis->per_step && !by_step)
        side->stepless =
            groups_new(basis->keys.count + UNIT_STEP, basis->figures.count * sizeof(struct value));
    const bool whole = operand->is_profile ? read_profile(side, operand, basis)
                                           : read_stream(side, operand, basis, options);
    if (side->stepless)
        settle_stepless(side, basis);
    input_close(operand->input);
    operand->input = NULL;
    return whole;
}

void side_free(struct side *side)
{
    groups_free(side->keys);
    groups_free(side->units);
    arena_free(&side->arena);
}
