/* side.h - one operand, read: a row for each key of a summary, or for each event. */
#ifndef PROF_DIFF_SIDE_H
#define PROF_DIFF_SIDE_H

#include "basis.h"

struct row {
    struct row *next;
    const struct value *key; /* indexed like the basis's keys */
    struct value figures[];  /* and like its figures */
};

/* One step on one card: the unit of --per-step. */
enum { UNIT_RANK, UNIT_DEVICE, UNIT_CAPTURE, UNIT_STEP, UNIT_PARTS };

extern const struct column unit_columns[UNIT_PARTS];

struct side {
    const char *name;
    struct row *rows;     /* in the order of the input */
    struct row **end;     /* of that list */
    struct groups *keys;  /* every key that was read */
    struct groups *units; /* and every unit */
    /* While it is read: the figures in no step, by capture and key, if --per-step may drop them. */
    struct groups *stepless;
    /* Of the kernels that were added up: some had a type; some had none, and gave their name. */
    bool has_types, lacks_types;
    bool omits_ranks;    /* it has no such column, and so may add up any number of them */
    bool has_statistics; /* some ranks of a profile gave those, which have no shapes */
    struct arena arena;
};

/* False if the operand could not be read to its end. Free it either way. */
bool side_read(struct side *side, struct operand *operand, const struct basis *basis,
               const struct options *options);
void side_free(struct side *side);

/* The units' first parts, for each capture that has a marked step. The caller frees them. */
struct groups *side_marked_captures(const struct side *side);

/* Ends the program if some figure cannot be merged. */
void side_merge(const struct side *side, const struct basis *basis, struct value *into,
                const struct value *from);

#endif
