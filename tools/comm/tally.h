/* tally.h - what the views share: input grouped by --by, and written as keys and figures. */
#ifndef COMM_TALLY_H
#define COMM_TALLY_H

#include "cli/output.h"
#include "io/reader.h"
#include "record/groups.h"

/* A sum that is unknown once any of its terms is. */
struct sum {
    int64_t total;
    bool lacks;
};

void sum_add(struct sum *sum, struct value term);
struct value sum_value(struct sum sum);

struct tally {
    struct schema input, result;
    struct keys keys;               /* in `input`; they are the first columns of `result` */
    struct value *record, *figures; /* a row of the result, and its part after the keys */
};

void tally_init(struct tally *tally, const struct options *options, const struct kind *kind,
                const char *default_keys, const struct column *figures, size_t figure_count);
void tally_free(struct tally *tally);

/* Whether the record's time or size in that column is below zero, which is then reported. */
bool tally_is_negative(const struct tally *tally, const struct record *record, size_t column);

/* Writes the figures that the caller has set, after the first values of `key`. */
void tally_put(struct tally *tally, struct output *output, const struct value *key);

#endif
