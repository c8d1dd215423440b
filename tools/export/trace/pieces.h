/* pieces.h - reading a trace's array of events on several threads. Each holds under 1 MB. */
#ifndef EXPORT_TRACE_PIECES_H
#define EXPORT_TRACE_PIECES_H

#include "event.h"

/* Zeroed, it passes over the events. */
struct event_taker {
    uint64_t wanted;     /* a bit for each field */
    struct event *event; /* is filled in before each call */
    /* Is called for one event at a time, in the order of the file, but on any of the threads. */
    void (*take)(void *context);
    void *context;
};

/* Reads an array's items for as long as they are objects, and returns the token that follows. The
 * events and the messages are the same for any number of threads. */
enum json_token events_read(struct json *json, const struct event_taker *taker, unsigned threads);

#endif
