/* cards.c - finds each record's card, and each card's zero.
 * Holds a few words for each card; records that wait for a zero are spooled to disk. */
#include "cards.h"

struct reading {
    struct cards *cards;
    size_t time, origin; /* columns */
    struct spool *waiting;
};

struct value card_zero(const struct card *card)
{
    return known(card->origin) ? card->origin : earliest_time(&card->earliest);
}

struct value shown_time(const struct request *request, const struct card *card, struct value time)
{
    if (request->absolute || !known(time))
        return time;
    const struct value zero = card_zero(card);
    if (!known(zero) || (time.integer == 0 && is_unix_time(zero.integer)))
        return UNKNOWN;
    return integer_value(checked_subtract(time.integer, zero.integer));
}

struct column time_column(const struct request *request, const char *name, const char *help)
{
    return (struct column){ name, request->absolute ? TYPE_STAMP : TYPE_DURATION, help };
}

bool record_has(const struct record *record, const struct kind *kind, size_t column)
{
    if (!known(record->values[column]))
        record_reject(record, "%s: expected a number, found none", kind->columns[column].name);
    return known(record->values[column]);
}

int identity_compare(const struct value *a, const struct value *b)
{
    int order = 0;
    for (size_t column = 0; column < IDENTITY_COLUMN_COUNT && !order; column++)
        order = value_compare(a[column], b[column]);
    return order;
}

static struct card *card_of(const struct cards *cards, const struct value *record)
{
    struct card *card = groups_get(cards->all, record, NULL);
    if (!card->identity) {
        card->identity = groups_key(cards->all, card);
        card->state = allocate(1, cards->state_size);
    }
    return card;
}

static bool begin(void *context, const struct layout *layout)
{
    const struct cards *cards = ((const struct reading *)context)->cards;
    return !cards->begin || cards->begin(cards->context, layout);
}

static void take_record(void *context, const struct record *record)
{
    struct reading *reading = context;
    const struct cards *cards = reading->cards;
    struct card *card = card_of(cards, record->values);
    if (!known(card->origin)) {
        card->origin = record->values[reading->origin];
        earliest_note(&card->earliest, record->values[reading->time]);
        if (cards->schema->kind == &kind_tensors)
            earliest_note(&card->earliest, record->values[TENSOR_RELEASE]);
    }
    if (!reading->waiting && cards->needs_zero && !cards->request->absolute && !known(card->origin))
        reading->waiting = spool_new(cards->schema->count);

    if (reading->waiting)
        spool_put(reading->waiting, record);
    else
        cards->take(cards->context, card, record);
}

static bool is_done(void *context)
{
    const struct cards *cards = ((const struct reading *)context)->cards;
    return cards->is_done && cards->is_done(cards->context);
}

void cards_read_from(struct cards *cards, struct input *input, struct input_request request)
{
    struct schema *schema = cards->schema;
    struct reading reading = {
        .cards = cards,
        .time = schema_find(schema, text_of(schema->kind->time_column)),
        .origin = schema_find(schema, text_of("origin_us")),
    };
    SCHEMA_WANT(schema, COL_RANK, COL_CAPTURE, COL_DEVICE);
    if (schema->wanted[reading.time] && !cards->skips_origin)
        SCHEMA_WANT(schema, reading.origin);
    cards->all = groups_new(IDENTITY_COLUMN_COUNT, sizeof(struct card));

    request.consumers =
        &(struct consumer){ schema, &reading, begin, .take = take_record, .is_done = is_done };
    request.count = 1;
    input_ask(input, request);
    if (!reading.waiting)
        return;
    spool_rewind(reading.waiting);
    for (const struct record *record; (record = spool_next(reading.waiting));)
        cards->take(cards->context, card_of(cards, record->values), record);
    spool_free(reading.waiting);
}

void cards_read(struct cards *cards)
{
    struct input *input = input_open(&cards->request->options, INPUT_ASKED_ONCE);
    cards_read_from(cards, input, (struct input_request){ 0 });
    input_close(input);
}

void cards_free(struct cards *cards)
{
    if (!cards->all)
        return;
    for (size_t i = 0; i < groups_count(cards->all); i++) {
        const struct card *card = groups_block(cards->all, i);
        free(card->state);
    }
    groups_free(cards->all);
}
