/* document.c - the members of a trace. */
#include "document.h"

#include "pieces.h"

bool skip_events(void *context, struct json *json)
{
    (void)context;
    enum json_token token = events_read(json, &(struct event_taker){ 0 }, 1);
    /* After an item that is no event there may be many, and each would waste a piece. */
    while (token != JSON_ARRAY_END && json_skip(json, token))
        token = json_next(json);
    return token == JSON_ARRAY_END;
}

/* PyTorch writes the options that were on as 1, where torch_npu writes true. */
static void take_setting(const struct document *document, struct text name, struct text value)
{
    const bool is_switch =
        text_starts(name, "with_") || list_has("record_shapes profile_memory", ' ', name);
    if (document->take_setting &&
        !list_has("schemaVersion displayTimeUnit traceName trace_id pg_count", ' ', name))
        document->take_setting(document->context, name,
                               is_switch && text_is(value, "1") ? text_of("true") : value);
}

static void take_scalar(struct document *document, struct text name, const struct json *json)
{
    int64_t number = -1;
    const bool is_natural = parse_scaled(json->text, 1, &number) && number >= 0;
    if (text_is(name, "rank"))
        document->rank = is_natural ? integer_value(number) : UNKNOWN;
    else if (!text_is(name, "baseTimeNanoseconds"))
        take_setting(document, name, json->text);
    else if (is_natural && number <= LATEST_TRACE_TIME)
        document->epoch = number;
    else
        diag_bad("%s: baseTimeNanoseconds: expected nanoseconds, found \"%.*s\"",
                 json->source->name, (int)MIN(json->text.length, 40), json->text.at);
}

/* It lists all the cards of the host, which are alike. */
static bool read_chips(const struct document *document, struct json *json)
{
    for (const unsigned inside = json->depth; json->depth >= inside;) {
        const enum json_token token = json_next(json);
        if (token == JSON_ERROR)
            return false;
        if (token == JSON_KEY && text_is(json->text, "name") && json_next(json) == JSON_STRING)
            take_setting(document, text_of("chip"), json->text);
    }
    return true;
}

enum outcome { DAMAGED, WITHOUT_EVENTS, WITH_EVENTS, STOPPED };

static enum outcome read_events(const struct document *document, struct json *json)
{
    if (!document->read_events)
        return STOPPED;
    return document->read_events(document->context, json) ? WITH_EVENTS : DAMAGED;
}

static enum outcome read_members(struct document *document, struct json *json);

static enum outcome read_member(struct document *document, struct json *json, struct text key)
{
    const enum json_token token = json_next(json);
    if (text_is(key, "traceEvents"))
        return token == JSON_ARRAY ? read_events(document, json) : DAMAGED;
    if (token == JSON_OBJECT && text_is(key, "distributedInfo"))
        return read_members(document, json);
    if (token == JSON_ARRAY && text_is(key, "deviceProperties"))
        return read_chips(document, json) ? WITHOUT_EVENTS : DAMAGED;
    if (token == JSON_STRING || token == JSON_NUMBER)
        take_scalar(document, key, json);
    return json_skip(json, token) ? WITHOUT_EVENTS : DAMAGED;
}

static enum outcome read_members(struct document *document, struct json *json)
{
    enum outcome outcome = WITHOUT_EVENTS;
    struct buffer key = { 0 };
    enum json_token token;
    while (outcome != DAMAGED && outcome != STOPPED &&
           (token = json_next(json)) != JSON_OBJECT_END) {
        key.length = 0;
        if (token == JSON_KEY)
            buffer_add(&key, json->text.at, json->text.length);
        const enum outcome own =
            token == JSON_KEY ? read_member(document, json, buffer_text(&key)) : DAMAGED;
        outcome = own == WITHOUT_EVENTS ? outcome : own;
    }
    buffer_free(&key);
    return outcome;
}

bool document_read(struct document *document, struct source *source)
{
    struct json json;
    json_open(&json, source);
    json.mends = document->is_pytorchs;
    const enum json_token first = json_next(&json);
    const enum outcome outcome = first == JSON_OBJECT  ? read_members(document, &json)
                                 : first == JSON_ARRAY ? read_events(document, &json)
                                                       : DAMAGED;
    const char *expected = NULL;
    if (outcome == DAMAGED || outcome == WITHOUT_EVENTS)
        expected = "an array of trace events";
    else if (outcome == WITH_EVENTS && json_next(&json) != JSON_END)
        expected = "the end of the file";
    if (expected)
        json_report(&json, expected);
    else if (json.mended)
        diag_warn("%s: names or values that are not valid JSON, as PyTorch writes some: %llu; each "
                  "name is taken as it stands, and each value for unknown",
                  source->name, (unsigned long long)json.mended);
    json_close(&json);
    return !expected && !source->failed;
}
