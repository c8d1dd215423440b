/* consumer.h - where a reader sends its records, and which of them. */
#ifndef PROF_IO_CONSUMER_H
#define PROF_IO_CONSUMER_H

#include "layout.h"

/* What a tool does with the records of one schema. Every function is optional. */
struct consumer {
    struct schema *schema;
    void *context;
    /* Before each input's records, once its columns are in the schema; false passes over it. */
    bool (*begin)(void *context, const struct layout *layout);
    /* Each record, on one of several threads; `worker`, below the number of jobs, tells which. */
    void (*work)(void *context, unsigned worker, const struct record *record);
    /* After each chunk that `worker` did: one call at a time, in the order of the input. */
    void (*settle)(void *context, unsigned worker);
    /* Each record: one call at a time, in the order of the input. The simplest to use. */
    void (*take)(void *context, const struct record *record);
    /* Asked between chunks: whether the rest of the input is of no use, and need not be read. */
    bool (*is_done)(void *context);
};

struct read_settings {
    unsigned jobs;
    /* Values for the first columns, where a record lacks them. */
    const struct value *defaults;
    size_t default_count;
    /* Optional. Whether the consumer gets the record; asked on the thread that converted it. */
    bool (*keeps)(void *context, unsigned worker, const struct record *record);
    void *context;
    /* A second, different header ends the input rather than the program. Only for one thread. */
    bool ends_at_other_header;
};

#endif
