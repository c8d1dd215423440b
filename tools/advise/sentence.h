/* sentence.h - a rule's finding, remedy and command, from their patterns.
 *
 *     {name}        a fact about the finding, or a column of the records with the largest stake
 *     {name:noun}   a number of things: 1 gap, 2 gaps
 *     {?name}       nothing, but it must be known, and neither 0 nor no
 *     {?name=text}  nothing, but it must contain the text; $name is one of the profile's settings
 *     {part}        the stake of the records that have all the values which the line shows
 *     [ ... ]       left out if something in it is missing
 *
 * The first line of the field in which nothing is missing is used. */
#ifndef ADVISE_SENTENCE_H
#define ADVISE_SENTENCE_H

#include "rules.h"
#include "snapshot.h"
#include "tally.h"

/* From FACT_RUN on, they are words of a command already. */
enum fact {
    FACT_COUNTED,
    FACT_STAKE,
    FACT_COST,
    FACT_PART,
    FACT_UNMATCHED,
    FACT_RANK,
    FACT_GPU,
    FACT_PIPELINE,
    FACT_STAGE,
    FACT_RUN,
    FACT_SELECTION,
    FACT_STEPS,
    FACT_WHERE,
    FACT_KEYS,
    FACT_WHOSE,
    FACT_TOTAL
};

struct facts {
    struct value values[FACT_TOTAL]; /* but for the part */
    const struct total *total;
    const struct value *named; /* indexed like the rule's `named` */
    const struct snapshot *snapshot;
};

/* Refuses a pattern that names what does not exist, and fills in each rule's `named`. */
void sentences_check(struct rules *rules);
/* Unknown if no line fits. */
struct value sentence_make(const struct rule *rule, enum field field, const struct facts *facts,
                           struct arena *arena);

#endif
