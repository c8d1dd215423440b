/* tensors.c - the view tensors: lists the tensors that match the options. Streams. */
#include "cards.h"

enum { TENSOR_ZERO = TENSOR_COLUMN_COUNT, RESULT_COLUMN_COUNT };

static const size_t times[] = { TENSOR_ALLOC, TENSOR_RELEASE, TENSOR_ACTIVE_RELEASE };

struct search {
    const struct request *request;
    struct output *output;
};

static bool needs_lifetimes(const struct request *request)
{
    return request->unreleased || request->time.given;
}

void want_tensor_search(const struct request *request, struct schema *schema)
{
    if (request->name)
        SCHEMA_WANT(schema, TENSOR_NAME);
    if (request->size.given)
        SCHEMA_WANT(schema, TENSOR_BYTES);
    if (request->streams)
        SCHEMA_WANT(schema, TENSOR_STREAM);
    if (needs_lifetimes(request))
        SCHEMA_WANT(schema, TENSOR_ALLOC, TENSOR_RELEASE, TENSOR_DURATION);
}

bool input_has_lifetimes(void *context, const struct layout *layout)
{
    (void)context;
    const bool has_ends = layout_has(layout, TENSOR_RELEASE) || layout_has(layout, TENSOR_DURATION);
    if (has_ends && layout_has(layout, TENSOR_ALLOC))
        return true;
    diag_error("%s: no column %s, so when each tensor was alive is not known", layout->path,
               has_ends ? "alloc_us" : "release_us");
    return false;
}

bool tensor_has_lifetime(const struct record *tensor)
{
    return !known(tensor->values[TENSOR_DURATION]) ||
           record_has(tensor, &kind_tensors, TENSOR_RELEASE);
}

bool tensor_matches(const struct request *request, const struct value *tensor)
{
    return within(request->size, tensor[TENSOR_BYTES]) &&
           number_list_holds(request->streams, tensor[TENSOR_STREAM]) &&
           !(request->unreleased && known(tensor[TENSOR_RELEASE])) &&
           name_matches(request, tensor[TENSOR_NAME]);
}

static void take(void *context, struct card *card, const struct record *record)
{
    const struct search *search = context;
    const struct request *request = search->request;
    if (!tensor_matches(request, record->values) ||
        (needs_lifetimes(request) && !tensor_has_lifetime(record)))
        return;

    struct value row[RESULT_COLUMN_COUNT];
    memcpy(row, record->values, TENSOR_COLUMN_COUNT * sizeof *row);
    row[TENSOR_ZERO] = request->absolute ? integer_value(0) : card_zero(card);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        row[times[i]] = shown_time(request, card, row[times[i]]);
    if (!request->absolute)
        row[TENSOR_ORIGIN] = integer_value(0);
    if (lifetime_matches(request, request->time, row[TENSOR_ALLOC], row[TENSOR_RELEASE]))
        output_put(search->output, row);
}

static bool has_enough(void *context)
{
    return output_is_full(((const struct search *)context)->output);
}

void show_tensors(const struct request *request)
{
    struct schema input, result;
    schema_init(&result, &kind_tensors);
    for (size_t column = 0; column < result.count; column++)
        if (result.columns[column].type == TYPE_STAMP && !request->absolute)
            result.columns[column].type = TYPE_DURATION;
    schema_add(&result, (struct column){ "zero_at_us", TYPE_STAMP,
                                         "the recorded time from which these count",
                                         .optional = true, .trailing = true });
    struct search search = { request, output_open(&request->options, &result) };

    schema_init(&input, &kind_tensors);
    want_tensor_search(request, &input);
    for (size_t column = 0; column < input.count; column++)
        if (output_uses(search.output, column))
            SCHEMA_WANT(&input, column);
    bool timed = request->time.given || output_uses(search.output, TENSOR_ZERO);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        timed |= output_uses(search.output, times[i]);
    if (timed)
        SCHEMA_WANT(&input, TENSOR_ALLOC, TENSOR_RELEASE);

    struct cards cards = { .request = request,
                           .schema = &input,
                           .needs_zero = timed,
                           .begin = needs_lifetimes(request) ? input_has_lifetimes : NULL,
                           .take = take,
                           .is_done = has_enough,
                           .context = &search };
    cards_read(&cards);

    output_close(search.output);
    cards_free(&cards);
    schema_free(&result);
    schema_free(&input);
}
