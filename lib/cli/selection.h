/* selection.h - which input records to keep: --rank, --step, --time, --name and --where. */
#ifndef PROF_CLI_SELECTION_H
#define PROF_CLI_SELECTION_H

#include "base/number.h"
#include "record/value.h"

/* A list such as 0,2,4-7, kept as it was typed. NULL holds everything, unknown included. */
bool number_list_valid(const char *list);
bool number_list_holds(const char *list, struct value number);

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

/* A selection bound to a schema, for one thread. NULL keeps everything. */
struct selector;

struct selector *selector_new(const struct selection *selection, const struct schema *schema);
void selector_free(struct selector *selector);
/* A record on which the expression fails is not kept, and is reported at `path` and `line`. */
bool selector_keeps(struct selector *selector, const struct value *record, const char *path,
                    uint64_t line);

#endif
