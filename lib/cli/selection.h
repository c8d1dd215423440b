/* selection.h - which input records to keep: --rank, --step, --time, --name and --where. */
#ifndef PROF_CLI_SELECTION_H
#define PROF_CLI_SELECTION_H

#include "number_list.h"

/* A zeroed selection keeps everything. A tool that gives one of these its own meaning copies the
 * member, and clears it before reading. */
struct selection {
    const char *ranks, *steps;
    struct range time;
    const char *name;
    const char *where;
};

bool selection_is_empty(const struct selection *selection);
/* Wants the columns that the selection looks at, before the schema is used for reading. */
void selection_want(const struct selection *selection, struct schema *schema);

/* Warns where it looks at a column that the input lacks, and so can keep nothing. `present` has a
 * flag for each column of the schema, and `input` names the input. */
void selection_check(const struct selection *selection, const struct schema *schema,
                     const bool *present, const char *input);
/* The part of the selection whose columns the schema has. */
struct selection selection_within(struct selection selection, const struct schema *schema);
/* Parts of one selection combine as sets of options. */
struct selection selection_union(struct selection a, struct selection b);
struct selection selection_without(struct selection a, struct selection b);
/* The name of one of its options; NULL if it has none. */
const char *selection_first_option(struct selection selection);

/* A selection bound to a schema, for one thread. NULL keeps everything. */
struct selector;

struct selector *selector_new(const struct selection *selection, const struct schema *schema);
void selector_free(struct selector *selector);
/* A record on which the expression fails is not kept, and is reported. */
bool selector_keeps(struct selector *selector, const struct record *record);

#endif
