/* admission.h - which records reach a tool. Every filter judges them here, and so alike: the user's
 * selection, then the rules of the column tables. */
#ifndef PROF_CLI_ADMISSION_H
#define PROF_CLI_ADMISSION_H

#include "audit.h"

/* Zeroed but for the first four members, it is ready for the inputs of one consumer. */
struct admission {
    const struct consumer *consumer;
    const struct selection *selection; /* NULL if prof-export has applied it */
    struct audit *audit;               /* NULL if prof-export does that too */
    unsigned jobs;
    /* Optional, in a stream whose kinds stand in for each other: the captures that a better kind
     * gave. Their records are passed over, and admission_close() adds the others. */
    struct groups *captures_read;

    struct selection applied; /* the options that some input had the columns for */
    struct {
        struct selector *selector;
        struct probe *probe;
        struct groups *captures;          /* those that it met, and whether they are passed over */
        const struct value *last_capture; /* the key of one of those */
        bool last_was_new;
    } workers[MAX_JOBS];
    struct {
        size_t *items;
        size_t count, capacity;
    } never_negative;
};

/* Reads one input. `identity` fills in what its records lack. False if it failed before its end. */
bool admission_read(struct admission *admission, struct reader *reader, struct identity identity);
void admission_close(struct admission *admission);

/* An empty set for `captures_read`. Free it with groups_free(). */
struct groups *captures_new(void);

#endif
