/* steps.h - choosing the step, and what the step trace and the links say about it. */
#ifndef PREDICT_STEPS_H
#define PREDICT_STEPS_H

#include "cli/cli.h"

/* Where the records of one kind come from. `input` is NULL if there are none. read_records() adds
 * the consumer to `request`. */
struct record_source {
    struct input *input;
    struct input_request request;
};

static inline void read_records(struct record_source from, const struct consumer *consumer)
{
    from.request.consumers = consumer;
    from.request.count = 1;
    if (from.input)
        input_ask(from.input, from.request);
}

/* The least and greatest step numbers seen. Zeroed, it has seen none. */
struct step_span {
    struct value first, last;
};

static inline bool same_number(struct value a, struct value b)
{
    return known(a) == known(b) && a.integer == b.integer;
}

/* Steps are preferred in this order: the wanted one, then later before earlier, then unknown. */
static inline bool step_is_better(struct value step, struct value than, struct value wanted)
{
    if (!known(step) || same_number(step, than))
        return false;
    return !known(than) || same_number(step, wanted) ||
           (!same_number(than, wanted) && step.integer > than.integer);
}

static inline void span_add(struct step_span *span, struct value step)
{
    if (known(step) && (!known(span->first) || step.integer < span->first.integer))
        span->first = step;
    if (known(step) && (!known(span->last) || step.integer > span->last.integer))
        span->last = step;
}

static inline void span_merge(struct step_span *into, struct step_span from)
{
    span_add(into, from.first);
    span_add(into, from.last);
}

/* For messages: "has steps 3 to 7". The caller frees it. */
char *span_describe(struct step_span span);

/* Figures of one step, for each identity. */
struct step_table {
    struct groups *identities; /* in order; those that lack the step are among them */
    struct step_span seen;
    struct value step;
};

/* Each reads the step `wanted`, or the last one if that is unknown. */
struct step_table step_table_of_steps(struct record_source from, struct value wanted);
/* With `between_cards`, every transfer between two cards counts. Without it, only collectives
 * count, including their copies within a card. */
struct step_table step_table_of_links(struct record_source from, struct value wanted,
                                      bool between_cards);
void step_table_free(struct step_table *step_table);

/* The number of identities in which no step is marked. */
size_t step_table_unmarked(const struct step_table *step_table);
/* The lowest rank; unknown unless there are several identities. */
struct value step_table_first_rank(const struct step_table *step_table);

/* In nanoseconds. */
struct step_times {
    double computing, exposed, free;
};

/* The means over the rows that may belong to `identity`, or all if it is NULL; false if none. */
bool step_table_times(const struct step_table *steps, const struct value *identity,
                      struct step_times *times);
/* The transfer time of `identity`, or if that is NULL of the first with the step; false if none. */
bool step_table_transfer(const struct step_table *links, const struct value *identity, double *ns);

#endif
