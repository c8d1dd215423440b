/* steps.c - reading the step trace and the links. Holds a few sums for each place, and a number for
 * each communication operation of the step. */
#include "steps.h"

#include "kinds_cluster.h"
#include "transfer.h"

enum figure { COMPUTING, EXPOSED, FREE, TRANSFER, FIGURE_COUNT };

struct sums {
    int128 ns[FIGURE_COUNT];
    int64_t count[FIGURE_COUNT];
};

struct page {
    struct value step;
    struct sums sums;
};

struct reading {
    struct ledger ledger;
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

/* The sums for the record's place, or NULL if that has a better step than the record's. */
static struct sums *sums_for(struct ledger *ledger, const struct value *record, struct value step)
{
    struct page *page = groups_get(ledger->places, record, NULL);
    span_add(&ledger->seen, step);
    if (step_is_better(step, page->step, ledger->step))
        *page = (struct page){ .step = step };
    return same_number(step, page->step) ? &page->sums : NULL;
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
    struct sums *sums = sums_for(&reading->ledger, step, step[STEP_STEP]);
    if (!sums)
        return;
    add(sums, COMPUTING, step[STEP_COMPUTING]);
    add(sums, EXPOSED, step[STEP_COMM_EXPOSED]);
    add(sums, FREE, step[STEP_FREE]);
}

static void take_link(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct value *link = record->values, wanted = reading->ledger.step;
    if (known(wanted) && !same_number(link[LINK_STEP], wanted))
        return;
    if (!reading->between_cards && text_is_nocase(value_text(link[LINK_KIND]), "p2p"))
        return;
    struct sums *sums = sums_for(&reading->ledger, link, link[LINK_STEP]);
    if (!sums)
        return;
    const bool counts = !reading->between_cards || !link_is_local(link);
    add(sums, TRANSFER, integer_value(counts ? transfer_add(reading->operations, link) : 0));
}

static void read_ledger(struct reading *reading, const struct options *options,
                        input_function *read, const struct consumer *consumer)
{
    struct ledger *ledger = &reading->ledger;
    ledger->places = groups_new(PLACE_COLUMN_COUNT, sizeof(struct page));
    SCHEMA_WANT(consumer->schema, COL_RANK, COL_CAPTURE, COL_DEVICE);
    if (options->path_count)
        read(options, consumer, 1);
    groups_sort(ledger->places, NULL);
    if (!known(ledger->step))
        ledger->step = ledger->seen.last;
}

struct ledger ledger_of_steps(const struct options *options, input_function *read,
                              struct value wanted)
{
    struct schema schema;
    schema_init(&schema, &kind_steps);
    SCHEMA_WANT(&schema, STEP_STEP, STEP_COMPUTING, STEP_COMM_EXPOSED, STEP_FREE);
    struct reading reading = { .ledger.step = wanted };
    read_ledger(&reading, options, read,
                &(struct consumer){ &schema, &reading, .take = take_step });
    schema_free(&schema);
    return reading.ledger;
}

struct ledger ledger_of_links(const struct options *options, input_function *read,
                              struct value wanted, bool between_cards)
{
    struct schema schema;
    schema_init(&schema, &kind_links);
    struct reading reading = { { .step = wanted }, transfer_new(&schema), between_cards };
    read_ledger(&reading, options, read,
                &(struct consumer){ &schema, &reading, .take = take_link });
    groups_free(reading.operations);
    schema_free(&schema);
    return reading.ledger;
}

void ledger_free(struct ledger *ledger)
{
    groups_free(ledger->places);
}

struct value ledger_first_of_several(const struct ledger *ledger)
{
    if (groups_count(ledger->places) < 2)
        return UNKNOWN;
    return groups_key(ledger->places, groups_block(ledger->places, 0))[COL_RANK];
}

/* Where there is just one step number, a row without a number is taken to be of that step. */
static bool has_the_step(const struct ledger *ledger, const struct page *page)
{
    if (known(page->step))
        return same_number(page->step, ledger->step);
    return same_number(ledger->seen.first, ledger->step) &&
           same_number(ledger->seen.last, ledger->step);
}

static struct sums sums_at(const struct ledger *ledger, const struct value *place, size_t most)
{
    const struct page *exact = place ? groups_find(ledger->places, place, NULL) : NULL;
    if (exact && has_the_step(ledger, exact))
        return exact->sums;

    struct sums sums = { 0 };
    for (size_t i = 0; i < groups_count(ledger->places) && most; i++) {
        const struct page *page = groups_block(ledger->places, i);
        if (!has_the_step(ledger, page) ||
            (place && !places_may_agree(place, groups_key(ledger->places, page))))
            continue;
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            sums.ns[figure] += page->sums.ns[figure];
            sums.count[figure] += page->sums.count[figure];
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

bool ledger_step_times(const struct ledger *steps, const struct value *place,
                       struct step_times *times)
{
    const struct sums sums = sums_at(steps, place, SIZE_MAX);
    return mean(&sums, COMPUTING, &times->computing) && mean(&sums, EXPOSED, &times->exposed) &&
           mean(&sums, FREE, &times->free);
}

bool ledger_transfer(const struct ledger *links, const struct value *place, double *ns)
{
    const struct sums sums = sums_at(links, place, 1);
    *ns = (double)sums.ns[TRANSFER];
    return sums.count[TRANSFER] > 0;
}
