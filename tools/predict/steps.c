/* steps.c - reading the step trace and the links.
 * Holds a few sums for each identity, and a number for each communication operation of the step. */
#include "steps.h"

enum figure { COMPUTING, EXPOSED, FREE, TRANSFER, FIGURE_COUNT };

struct sums {
    int128 ns[FIGURE_COUNT];
    int64_t count[FIGURE_COUNT];
};

struct step_row {
    struct value step;
    struct sums sums;
};

struct reading {
    struct step_table step_table;
    struct groups *operations;
    bool between_cards;
};

char *span_describe(struct step_span span)
{
    if (!known(span.first))
        return format("has no marked steps");
    if (same_number(span.first, span.last))
        return format("has only step %lld", (long long)span.first.integer);
    return format("has steps %lld to %lld", (long long)span.first.integer,
                  (long long)span.last.integer);
}

/* The sums for the record's identity, or NULL if they are of a better step than the record's. */
static struct sums *sums_for(struct step_table *step_table, const struct value *record,
                             struct value step)
{
    struct step_row *step_row = groups_get(step_table->identities, record, NULL);
    span_add(&step_table->seen, step);
    if (step_is_better(step, step_row->step, step_table->step))
        *step_row = (struct step_row){ .step = step };
    return same_number(step, step_row->step) ? &step_row->sums : NULL;
}

static void add(struct sums *sums, enum figure figure, struct value ns)
{
    sums->ns[figure] += ns.integer;
    sums->count[figure] += known(ns);
}

static void take_step(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct value *step = record->values;
    struct sums *sums = sums_for(&reading->step_table, step, step[STEP_STEP]);
    if (!sums)
        return;
    add(sums, COMPUTING, step[STEP_COMPUTING]);
    add(sums, EXPOSED, step[STEP_COMM_EXPOSED]);
    add(sums, FREE, step[STEP_FREE]);
}

static void take_link(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct value *link = record->values, wanted = reading->step_table.step;
    if (known(wanted) && !same_number(link[LINK_STEP], wanted))
        return;
    if (!reading->between_cards && text_is_nocase(value_text(link[LINK_KIND]), "p2p"))
        return;
    struct sums *sums = sums_for(&reading->step_table, link, link[LINK_STEP]);
    if (!sums)
        return;
    const bool counts = !reading->between_cards || !link_is_local(link);
    add(sums, TRANSFER, integer_value(counts ? transfer_add(reading->operations, link) : 0));
}

static void read_step_table(struct reading *reading, struct record_source from,
                            const struct consumer *consumer)
{
    struct step_table *step_table = &reading->step_table;
    step_table->identities = groups_new(IDENTITY_COLUMN_COUNT, sizeof(struct step_row));
    SCHEMA_WANT(consumer->schema, COL_RANK, COL_CAPTURE, COL_DEVICE);
    read_records(from, consumer);
    groups_sort(step_table->identities, NULL);
    if (!known(step_table->step))
        step_table->step = step_table->seen.last;
}

struct step_table step_table_of_steps(struct record_source from, struct value wanted)
{
    struct schema schema;
    schema_init(&schema, &kind_steps);
    SCHEMA_WANT(&schema, STEP_STEP, STEP_COMPUTING, STEP_COMM_EXPOSED, STEP_FREE);
    struct reading reading = { .step_table.step = wanted };
    read_step_table(&reading, from, &(struct consumer){ &schema, &reading, .take = take_step });
    schema_free(&schema);
    return reading.step_table;
}

struct step_table step_table_of_links(struct record_source from, struct value wanted,
                                      bool between_cards)
{
    struct schema schema;
    schema_init(&schema, &kind_links);
    struct reading reading = { { .step = wanted }, transfer_new(&schema), between_cards };
    read_step_table(&reading, from, &(struct consumer){ &schema, &reading, .take = take_link });
    groups_free(reading.operations);
    schema_free(&schema);
    return reading.step_table;
}

void step_table_free(struct step_table *step_table)
{
    groups_free(step_table->identities);
}

size_t step_table_unmarked(const struct step_table *step_table)
{
    size_t count = 0;
    for (size_t i = 0; i < groups_count(step_table->identities); i++)
        count += !known(((const struct step_row *)groups_block(step_table->identities, i))->step);
    return count;
}

struct value step_table_first_rank(const struct step_table *step_table)
{
    if (groups_count(step_table->identities) < 2)
        return UNKNOWN;
    return groups_key_at(step_table->identities, 0)[COL_RANK];
}

/* Where there is just one step number, a row without a number is taken to be of that step. */
static bool has_the_step(const struct step_table *step_table, const struct step_row *step_row)
{
    if (known(step_row->step))
        return same_number(step_row->step, step_table->step);
    return same_number(step_table->seen.first, step_table->step) &&
           same_number(step_table->seen.last, step_table->step);
}

static struct sums sums_at(const struct step_table *step_table, const struct value *identity,
                           size_t most)
{
    const struct step_row *exact =
        identity ? groups_find(step_table->identities, identity, NULL) : NULL;
    if (exact && has_the_step(step_table, exact))
        return exact->sums;

    struct sums sums = { 0 };
    for (size_t i = 0; i < groups_count(step_table->identities) && most; i++) {
        const struct step_row *step_row = groups_block(step_table->identities, i);
        if (!has_the_step(step_table, step_row) ||
            (identity &&
             !identities_may_agree(identity, groups_key(step_table->identities, step_row))))
            continue;
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            sums.ns[figure] += step_row->sums.ns[figure];
            sums.count[figure] += step_row->sums.count[figure];
        }
        most--;
    }
    return sums;
}

static bool mean(const struct sums *sums, enum figure figure, double *ns)
{
    if (sums->count[figure])
        *ns = (double)sums->ns[figure] / (double)sums->count[figure];
    return sums->count[figure] > 0;
}

bool step_table_times(const struct step_table *steps, const struct value *identity,
                      struct step_times *times)
{
    const struct sums sums = sums_at(steps, identity, SIZE_MAX);
    return mean(&sums, COMPUTING, &times->computing) && mean(&sums, EXPOSED, &times->exposed) &&
           mean(&sums, FREE, &times->free);
}

bool step_table_transfer(const struct step_table *links, const struct value *identity, double *ns)
{
    const struct sums sums = sums_at(links, identity, 1);
    *ns = (double)sums.ns[TRANSFER];
    return sums.count[TRANSFER] > 0;
}
