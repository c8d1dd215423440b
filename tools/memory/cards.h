/* cards.h - reads records card by card, and finds each card's zero: the time its times count
 * from. */
#ifndef PROF_MEMORY_CARDS_H
#define PROF_MEMORY_CARDS_H

#include "views.h"

/* One device in one capture of one rank. */
struct card {
    const struct value *identity;
    struct value origin;      /* the first origin_us among its records */
    struct earliest earliest; /* stands in for a missing origin */
    void *state;              /* the view's own, zeroed at first */
};

struct cards {
    const struct request *request;
    struct schema *schema; /* of memory records, tensors or modules */
    size_t state_size;
    /* Whether take() needs the card's zero. Records that lack an origin then wait in a temporary
     * file until the earliest time is known. */
    bool needs_zero;
    /* Set if no time is shown or given in an option. origin_us is then not asked for, which saves
     * prof-export reading three tables. */
    bool skips_origin;
    bool (*begin)(void *context, const struct layout *layout); /* optional, as a consumer's */
    void (*take)(void *context, struct card *card, const struct record *record);
    bool (*is_done)(void *context); /* optional, as a consumer's */
    void *context;

    struct groups *all; /* of struct card, once they are read */
};

/* Passes the records to take() in the order of the input. Adds the consumer to `request`. */
void cards_read_from(struct cards *cards, struct input *input, struct input_request request);
/* The same for all the operands. */
void cards_read(struct cards *cards);
void cards_free(struct cards *cards);

/* Orders records by their cards. */
int identity_compare(const struct value *a, const struct value *b);

/* The card's origin, or else its earliest time; unknown if it has no time at all. */
struct value card_zero(const struct card *card);
/* A recorded time as the user sees and types it: from the card's zero, unless --absolute. */
struct value shown_time(const struct request *request, const struct card *card, struct value time);
/* A column of such times. */
struct column time_column(const struct request *request, const char *name, const char *help);

/* Whether the record has the value; if not, it is reported as a bad row. */
bool record_has(const struct record *record, const struct kind *kind, size_t column);

#endif
