/* audit_probe.c - the facts that a profile may lack, and looking for them in its records. */
#include "evidence.h"
#include "query.h"

const struct fact audit_facts[FACT_COUNT] = {
    [FACT_STEP] = { "step", "step", { "step" }, RECORDS_STEPS },
    [FACT_DIR] = { "directory", "dir", { "dir" }, RECORDS_DIR },
    [FACT_TYPE] = { "type", "type", { "type" }, RECORDS_OPERATORS },
    { "core", "core", { "core" }, RECORDS_OPERATORS },
    { "shape",
      "input_shapes output_shapes",
      { "input_shapes", "output_shapes" },
      RECORDS_OPERATORS },
    /* A kernel's work can be had from its operator's shapes too. */
    { "shape", "gflop", { "input_shapes", "op_shapes" }, RECORDS_WORK },
    { "data type",
      "input_dtypes output_dtypes",
      { "input_dtypes", "output_dtypes" },
      RECORDS_OPERATORS },
    { "format",
      "input_formats output_formats",
      { "input_formats", "output_formats" },
      RECORDS_OPERATORS },
    { "core time", "aic_us aiv_us", { "aic_us", "aiv_us" }, RECORDS_PIPES },
    { "pipe time",
      "aic_mac_us aic_scalar_us aic_mte1_us aic_mte2_us aic_mte3_us aic_fixpipe_us aiv_vec_us "
      "aiv_scalar_us aiv_mte2_us aiv_mte3_us",
      { "aic_mac_us", "aiv_vec_us" },
      RECORDS_PIPES },
};

struct probe {
    struct audit *audit;
    struct audit seen; /* by this thread, until it is closed */
    struct value name;
    const void *origin;
    unsigned sought, launch_columns;
    size_t witnesses[FACT_COUNT][MAX_WITNESSES];
    size_t rank, capture, step, core; /* columns, or NOT_FOUND */
    bool has_one_capture, is_chosen;
    bool is_satisfied;         /* no further record can tell anything */
    struct evidence *evidence; /* of the record before */
    struct value last_step;
};

static void expect_column(struct expectation *expectation, struct text name)
{
    struct arena scratch = { 0 };
    const char *kind_end = memchr(name.at, '.', name.length);
    const char *tidy =
        tidy_name(&scratch, text_after(name, kind_end ? (size_t)(kind_end - name.at) : 0));
    for (size_t i = 0; i < FACT_COUNT; i++)
        expectation->facts |= (unsigned)list_has(audit_facts[i].columns, ' ', text_of(tidy)) << i;
    expectation->launch_columns |= launch_column_bit(tidy);
    arena_free(&scratch);
}

void expect_columns(struct expectation *expectation, const char *list)
{
    for (struct text rest = text_of(list ? list : ""), name; text_split(&rest, ',', &name);)
        expect_column(expectation, name);
}

struct expectation expectation_of(const struct selection *selection)
{
    struct expectation expectation = { selection->ranks, selection->steps,
                                       selection->steps ? 1 << FACT_STEP : 0 };
    struct query_names names = query_names(selection->where);
    for (size_t i = 0; i < names.count; i++)
        expect_column(&expectation, names.items[i].text);
    query_names_free(&names);
    return expectation;
}

const char *describe_column(const char *column, enum recording *recording)
{
    *recording = launch_column_bit(column) ? RECORDS_LAUNCHES : RECORDS_NONE;
    for (const struct fact *fact = audit_facts; fact < audit_facts + FACT_COUNT; fact++) {
        if (list_has(fact->columns, ' ', text_of(column))) {
            *recording = fact->recording;
            return fact->name;
        }
    }
    return column;
}

static struct audit empty_audit(struct expectation expectation)
{
    return (struct audit){ expectation, PTHREAD_MUTEX_INITIALIZER,
                           groups_new(KEY_COUNT, sizeof(struct evidence)), groups_new(1, 0),
                           groups_new(1, 0) };
}

struct audit *audit_new(struct expectation expectation)
{
    if (!expectation.ranks && !expectation.steps && !expectation.facts &&
        !expectation.launch_columns)
        return NULL;
    struct audit *audit = allocate(1, sizeof *audit);
    *audit = empty_audit(expectation);
    return audit;
}

bool audit_expects_launches(const struct audit *audit)
{
    return audit && audit->expected.launch_columns;
}

/* One of the kind's own columns, or in records of no kind any; else NOT_FOUND. */
static size_t own_column(const struct schema *schema, const char *name)
{
    const size_t column = name ? schema_find_exact(schema, text_of(name)) : NOT_FOUND;
    return !schema->kind || column < schema->kind->count ? column : NOT_FOUND;
}

static size_t witness_column(const struct audit *audit, const struct schema *schema, size_t fact,
                             size_t which)
{
    const bool applies = schema->kind && audit->expected.facts >> fact & 1;
    return applies ? own_column(schema, audit_facts[fact].witnesses[which]) : NOT_FOUND;
}

void audit_want(const struct audit *audit, struct schema *schema)
{
    for (size_t fact = 0; audit && fact < FACT_COUNT; fact++)
        for (size_t i = 0; i < MAX_WITNESSES; i++)
            if (witness_column(audit, schema, fact, i) != NOT_FOUND)
                SCHEMA_WANT(schema, witness_column(audit, schema, fact, i));
    if (audit && schema->kind == &kind_kernels && audit->expected.facts >> FACT_TYPE)
        SCHEMA_WANT(schema, KERNEL_CORE);
    if (schema->kind == &kind_kernels && audit_expects_launches(audit))
        unlinked_want(schema, audit->expected.launch_columns);
}

void audit_note_rank(struct audit *audit, struct value rank)
{
    if (!audit)
        return;
    audit->has_rank_column = true;
    note_number(audit->ranks, rank);
}

struct probe *probe_open(struct audit *audit, const struct schema *schema, const char *name,
                         const void *origin)
{
    if (!audit)
        return NULL;
    struct probe *probe = allocate(1, sizeof *probe);
    *probe = (struct probe){ audit,
                             empty_audit(audit->expected),
                             string_value(name),
                             origin,
                             .rank = own_column(schema, "rank"),
                             .capture = own_column(schema, "capture"),
                             .step = audit->expected.steps ? own_column(schema, "step") : NOT_FOUND,
                             .core = schema->kind == &kind_kernels ? KERNEL_CORE : NOT_FOUND };
    for (size_t fact = 0; fact < FACT_COUNT; fact++) {
        for (size_t i = 0; i < MAX_WITNESSES; i++)
            probe->witnesses[fact][i] = witness_column(audit, schema, fact, i);
        probe->sought |= (unsigned)(probe->witnesses[fact][0] != NOT_FOUND) << fact;
    }
    probe->launch_columns = schema->kind == &kind_kernels ? audit->expected.launch_columns : 0;
    probe->has_one_capture =
        schema->kind && !schema->wanted[COL_RANK] && !schema->wanted[COL_CAPTURE];
    return probe;
}

static struct value cell(const struct value *record, size_t column)
{
    return column == NOT_FOUND ? UNKNOWN : record[column];
}

/* Records come in long runs of one capture. A file's name counts only if they name no rank. */
static void find_capture(struct probe *probe, const struct value *record)
{
    struct value key[KEY_COUNT] = { cell(record, probe->rank), cell(record, probe->capture) };
    if (probe->evidence) {
        const struct value *last = groups_key(probe->seen.captures, probe->evidence);
        if (value_compare(key[KEY_RANK], last[KEY_RANK]) == 0 &&
            text_equal(value_text(key[KEY_CAPTURE]), value_text(last[KEY_CAPTURE])))
            return;
    }
    key[KEY_NAME] = known(key[KEY_RANK]) && !probe->origin ? UNKNOWN : probe->name;
    probe->evidence = groups_get(probe->seen.captures, key, NULL);
    probe->is_chosen = number_list_holds(probe->seen.expected.ranks, key[KEY_RANK]);
    note_number(probe->seen.ranks, key[KEY_RANK]);
}

/* A collective's row is no evidence of a kernel's facts: it has its core even at level 0. */
static void seek_facts(struct probe *probe, const struct value *record)
{
    const bool computes = core_role(cell(record, probe->core)) == KERNEL_COMPUTES;
    struct evidence *evidence = probe->evidence;
    const unsigned sought = probe->sought & (computes ? ~0U : (1U << FACT_TYPE) - 1);
    evidence->sought |= sought;
    for (size_t fact = 0; fact < FACT_COUNT; fact++)
        for (size_t i = 0; (sought & ~evidence->found) >> fact & 1 && i < MAX_WITNESSES; i++)
            evidence->found |= (unsigned)known(cell(record, probe->witnesses[fact][i])) << fact;
}

RARE void examine(struct probe *probe, const struct value *record)
{
    if (!probe->evidence || !probe->has_one_capture)
        find_capture(probe, record);
    if (!probe->is_chosen)
        return;
    if (probe->evidence->found != probe->sought)
        seek_facts(probe, record);
    if (probe->launch_columns)
        unlinked_note(&probe->evidence->unlinked, record, probe->launch_columns);
    const struct value step = cell(record, probe->step);
    if (known(step) && !value_is(probe->last_step, step.integer)) {
        note_number(probe->seen.steps, step);
        probe->last_step = step.tag == TAG_INTEGER ? step : UNKNOWN;
    }
    probe->is_satisfied = probe->has_one_capture && probe->step == NOT_FOUND &&
                          !probe->launch_columns && probe->evidence->found == probe->sought;
}

void probe_note(struct probe *probe, const struct value *record)
{
    if (probe && !probe->is_satisfied)
        examine(probe, record);
}

void probe_close(struct probe *probe)
{
    if (!probe)
        return;
    struct audit *audit = probe->audit;
    const struct groups *captures = probe->seen.captures;
    pthread_mutex_lock(&audit->lock);
    for (size_t i = 0; i < groups_count(captures); i++) {
        const struct evidence *from = groups_block(captures, i);
        if (!from->sought && !from->unlinked.all.count)
            continue;
        struct evidence *into = groups_get(audit->captures, groups_key(captures, from), NULL);
        into->sought |= from->sought;
        into->found |= from->found;
        unlinked_merge(&into->unlinked, &from->unlinked);
        if (!into->name || strcmp(probe->name.at, into->name) < 0) {
            into->name = value_copy(&audit->names, probe->name).at;
            into->origin = probe->origin;
        }
    }
    audit->has_rank_column |= probe->rank != NOT_FOUND;
    groups_absorb(audit->ranks, probe->seen.ranks, NULL);
    groups_absorb(audit->steps, probe->seen.steps, NULL);
    pthread_mutex_unlock(&audit->lock);
    groups_free(probe->seen.captures);
    free(probe);
}
