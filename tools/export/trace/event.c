/* event.c - the keys of a trace event, and its texts as numbers and times. */
#include "event.h"

const char *const event_keys[EVENT_FIELD_COUNT] = {
    [FIELD_PHASE] = "ph",
    [FIELD_NAME] = "name",
    [FIELD_CATEGORY] = "cat",
    [FIELD_PROCESS] = "pid",
    [FIELD_THREAD] = "tid",
    [FIELD_START] = "ts",
    [FIELD_DURATION] = "dur",
    [FIELD_ID] = "id",

    [ARG_NAME] = "name",
    [ARG_LABELS] = "labels",
    [ARG_LINK] = "connection_id|correlation_id|correlation",
    [ARG_STREAM] = "Physic Stream Id|Stream Id|stream",
    [ARG_BYTES] = "Bytes|bytes|data size(Byte)|size(B)",
    [ARG_SEQUENCE] = "Sequence number",
    [ARG_SHAPES] = "Input Dims|Input dims",
    [ARG_DTYPES] = "Input type",
    [ARG_VALUES] = "Concrete Inputs",
    [ARG_CALL_STACK] = "Call stack",

    [ARG_LEVEL] = "level",
    [ARG_MODE] = "Mode",
    [ARG_TASK_TYPE] = "Task Type",
    [ARG_TASK] = "Task Id",
    [ARG_MODEL] = "Model Id|model id",
    [ARG_SUBTASK_TYPE] = "task type|transport type",

    [ARG_DEVICE] = "device|Device Id",
    [ARG_GRID] = "grid",
    [ARG_COLLECTIVE] = "Collective name",
    [ARG_ELEMENTS] = "In msg nelems",
    [ARG_ELEMENT_TYPE] = "dtype",
    [ARG_GROUP] = "Process Group Description",
    [ARG_GROUP_ID] = "Process Group Name",
    [ARG_GROUP_SIZE] = "Group size",
    [ARG_GROUP_RANKS] = "Process Group Ranks",
    [ARG_DEVICE_TYPE] = "Device Type",
    [ARG_ADDRESS] = "Addr",
    [ARG_ALLOCATED] = "Total Allocated",
    [ARG_RESERVED] = "Total Reserved",
};

struct value event_integer(const struct event *event, enum event_field field)
{
    int64_t number;
    const struct text text = event_text(event, field);
    return text.length && (quick_integer(text.at, text.length, (uint64_t *)&number) ||
                           parse_integer(text, &number) || parse_scaled(text, 1, &number))
               ? integer_value(number)
               : UNKNOWN;
}

struct value event_key(const struct event *event, enum event_field field)
{
    const struct value number = event_integer(event, field);
    return known(number) ? number : text_value(event_text(event, field));
}

/* FNV-1a. CANN's ids have up to 128 bits; two that hash alike would only seem to be repeated. */
int64_t event_flow_id(const struct event *event)
{
    const struct text id = event_text(event, FIELD_ID);
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < id.length; i++)
        hash = (hash ^ (uint8_t)id.at[i]) * 0x100000001b3;
    return (int64_t)(hash >> 1);
}

void event_reject(const struct event *event, enum event_field field, const char *expected)
{
    const struct text found = event_text(event, field);
    diag_bad("%s: the event that ends at byte %llu: %.*s: expected %s, found \"%.*s\"", event->path,
             (unsigned long long)event->end, (int)strcspn(event_keys[field], "|"),
             event_keys[field], expected, (int)MIN(found.length, 40), found.at);
}

static bool read_time(const struct event *event, enum event_field field, int64_t *ns)
{
    const struct text text = event_text(event, field);
    const bool is_number = (text.length && quick_micros(text.at, text.length, (uint64_t *)ns)) ||
                           parse_scaled(text_trim(text), US, ns);
    if (is_number && *ns >= 0 && *ns <= LATEST_TRACE_TIME)
        return true;
    event_reject(event, field, "microseconds");
    return false;
}

bool event_start(const struct event *event, int64_t *start)
{
    return read_time(event, FIELD_START, start);
}

bool event_span(const struct event *event, struct range *time)
{
    int64_t start, duration;
    *time = (struct range){ 0 };
    if (!event_start(event, &start))
        return false;
    time->min = start;
    if (!read_time(event, FIELD_DURATION, &duration))
        return false;
    *time = (struct range){ true, start, start + duration };
    return true;
}
