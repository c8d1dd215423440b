/* event.h - one of Chrome's trace events, as the texts of the members that we use. They come in any
 * order, so an event is read whole before it is looked at. */
#ifndef EXPORT_TRACE_EVENT_H
#define EXPORT_TRACE_EVENT_H

#include "io/io.h"

/* Those from ARG_NAME on are in "args". */
enum event_field {
    FIELD_PHASE,
    FIELD_NAME,
    FIELD_CATEGORY,
    FIELD_PROCESS,
    FIELD_THREAD,
    FIELD_START,
    FIELD_DURATION,
    FIELD_ID,

    ARG_NAME,
    ARG_LABELS,
    ARG_LINK, /* the id that a task shares with its launch, or a dequeue with its enqueue */
    ARG_STREAM,
    ARG_BYTES,
    ARG_SEQUENCE,
    ARG_SHAPES,
    ARG_DTYPES,
    ARG_VALUES,
    ARG_CALL_STACK,

    /* Ascend's */
    ARG_LEVEL,
    ARG_MODE,
    ARG_TASK_TYPE,
    ARG_TASK,
    ARG_MODEL,
    ARG_SUBTASK_TYPE,

    /* A GPU's */
    ARG_DEVICE,
    ARG_GRID,
    ARG_COLLECTIVE,
    ARG_ELEMENTS,
    ARG_ELEMENT_TYPE,
    ARG_GROUP,
    ARG_GROUP_ID,
    ARG_GROUP_SIZE,
    ARG_GROUP_RANKS,
    ARG_DEVICE_TYPE,
    ARG_ADDRESS,
    ARG_ALLOCATED,
    ARG_RESERVED,
    EVENT_FIELD_COUNT
};

/* A field's spellings, between bars. */
extern const char *const event_keys[EVENT_FIELD_COUNT];

struct event {
    const char *path;
    uint64_t end;                         /* its offset in the file */
    uint64_t present;                     /* a bit for each field */
    struct text texts[EVENT_FIELD_COUNT]; /* eight bytes can be read from the start of each */
};

static inline bool event_has(const struct event *event, enum event_field field)
{
    return event->present >> field & 1;
}

/* Empty if it is absent. An array's items are between semicolons, as in 8x16;;16. */
static inline struct text event_text(const struct event *event, enum event_field field)
{
    return event_has(event, field) ? event->texts[field] : text_of("");
}

/* Unknown unless it is a number. */
struct value event_integer(const struct event *event, enum event_field field);
/* A number if it is one, else text. */
struct value event_key(const struct event *event, enum event_field field);
/* The flow's id, which may be any text, as a number. */
int64_t event_flow_id(const struct event *event);

/* These report a time that is missing or bad. It is at most LATEST_TRACE_TIME. */
#define LATEST_TRACE_TIME (INT64_MAX / 3)
bool event_start(const struct event *event, int64_t *start);
/* On failure, `time->min` is the start if that is good, and else 0. */
bool event_span(const struct event *event, struct range *time);
/* Reports that the field is not what was `expected`. */
void event_reject(const struct event *event, enum event_field field, const char *expected);

#endif
