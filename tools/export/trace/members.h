/* members.h - the wanted members of a run of events, as one list. */
#ifndef EXPORT_TRACE_MEMBERS_H
#define EXPORT_TRACE_MEMBERS_H

#include "event.h"

/* What the keys mean. `wanted` has a bit for each field. */
struct groups *member_keys_new(uint64_t wanted);

/* Each event's members are followed by one with this as its `field`, and its end as `at`. */
#define END_OF_EVENT EVENT_FIELD_COUNT

struct event_member {
    const char *at;
    uint32_t length;
    enum event_field field;
};

/* Zeroed but for `keys`, it is empty. */
struct members {
    const struct groups *keys;
    struct event_member *items;
    size_t count, capacity;
    uint64_t mended; /* see json.h */

    struct arena arena; /* for the texts that do not stand so in the trace */
    struct buffer text; /* room for making one of those */
    struct json json;   /* for what cannot be skimmed */
    struct leads {      /* see members.c */
        struct lead *first;
        struct arena arena;
        size_t bytes;
    } leads;
};

void members_clear(struct members *members);
void members_free(struct members *members);

/* Adds the event whose brace the tokenizer has just read; false on an error. */
bool members_read(struct members *members, struct json *json);

/* Adds the events that `text` starts with, each after a comma, and returns the length of that part.
 * The text has SKIM_PADDING. `levels` of containers may yet be opened, and `mends` is as in json.h.
 */
size_t members_read_text(struct members *members, struct text text, unsigned levels, bool mends);

#endif
