/* moments.c - each card's peak, or its total at --at, from the memory records.
 * Holds two readings for each card. */
#include "moments.h"

struct reading {
    bool found;
    int64_t time, allocated;
};

/* A card with no rows of the allocators' sum has just one allocator, whose rows are used. */
struct readings {
    struct reading sum, part;
};

int64_t asked_time(const struct request *request, const struct card *card)
{
    return checked_add(request->at, request->absolute ? 0 : card_zero(card).integer);
}

static void take(void *context, struct card *card, const struct record *record)
{
    const struct request *request = ((const struct cards *)context)->request;
    const struct value *values = record->values;
    const enum component_role role = component_role_of(values[MEMORY_COMPONENT]);
    if (role == COMPONENT_OTHER || !known(values[MEMORY_ALLOCATED]) ||
        !record_has(record, &kind_memory, MEMORY_TIME))
        return;

    struct readings *readings = card->state;
    struct reading *best = role == COMPONENT_SUM ? &readings->sum : &readings->part;
    const struct reading now = { true, values[MEMORY_TIME].integer,
                                 values[MEMORY_ALLOCATED].integer };
    if (request->at == AT_PEAK) {
        if (!best->found || now.allocated > best->allocated ||
            (now.allocated == best->allocated && now.time < best->time))
            *best = now;
    } else if (now.time <= asked_time(request, card) && (!best->found || now.time >= best->time)) {
        *best = now;
    }
}

void moments_read(struct cards *memory, const struct request *request, struct input *operands,
                  bool skips_origin)
{
    const struct options *given = &request->options;
    if (request->memory_file && is_standard_stream(request->memory_file) && input_is_stdin(given))
        diag_misuse("--memory-file: stdin cannot give both the tensors and the memory records");
    struct selection selection = given->selection;
    selection.where = NULL; /* it is about tensors */

    struct schema schema;
    schema_init(&schema, &kind_memory);
    SCHEMA_WANT(&schema, MEMORY_COMPONENT, MEMORY_TIME, MEMORY_ALLOCATED);
    *memory = (struct cards){ .request = request,
                              .schema = &schema,
                              .state_size = sizeof(struct readings),
                              .needs_zero = request->at != AT_PEAK,
                              .skips_origin = skips_origin,
                              .take = take,
                              .context = memory };
    struct input *file = request->memory_file
                             ? input_open_file(given, request->memory_file, INPUT_ASKED_ONCE)
                             : NULL;
    cards_read_from(memory, file ? file : operands,
                    (struct input_request){ .selection = &selection,
                                            .from = file ? ASK_ALL : ASK_PROFILES,
                                            .may_lack = !file });
    input_close(file);
    memory->schema = NULL;
    schema_free(&schema);
}

/* The card of memory records for a card of tensors; NULL unless exactly one fits. */
static const struct card *matching_card(const struct groups *memory, const struct card *tensors)
{
    const struct card *found = groups_find(memory, tensors->identity, NULL);
    if (found)
        return found;
    for (size_t i = 0; i < groups_count(memory); i++) {
        const struct card *card = groups_block(memory, i);
        if (!identities_may_agree(card->identity, tensors->identity))
            continue;
        if (found)
            return NULL;
        found = card;
    }
    return found;
}

static bool is_relative(const struct card *card)
{
    return known(card->origin) && card->origin.integer == 0;
}

struct moment moment_of(const struct cards *memory, const struct card *tensors)
{
    const struct request *request = memory->request;
    const struct card *card = memory->all ? matching_card(memory->all, tensors) : NULL;
    if (!card)
        return (struct moment){ .found = false };
    const struct readings *readings = card->state;
    const struct reading *best = readings->sum.found ? &readings->sum : &readings->part;
    if (request->at == AT_PEAK && !best->found)
        return (struct moment){ .found = false };

    const int64_t time = request->at == AT_PEAK ? best->time : asked_time(request, card);
    return (struct moment){
        .found = true,
        .shifted = is_relative(tensors) && card_zero(card).integer != 0,
        .time = is_relative(tensors) ? checked_subtract(time, card_zero(card).integer) : time,
        .shown = shown_time(request, card, integer_value(time)),
        .total = best->found ? integer_value(best->allocated) : UNKNOWN,
    };
}
