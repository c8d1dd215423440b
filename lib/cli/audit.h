/* audit.h - checking that the input has what a question rests on, so that an empty or partial
 * answer says why. Whoever applies the selection does it, on the records before they are selected.
 * Holds a few words for each capture, and the numbers of the ranks and steps. */
#ifndef PROF_CLI_AUDIT_H
#define PROF_CLI_AUDIT_H

#include "selection.h"

/* Zeroed, it expects nothing. */
struct expectation {
    const char *ranks, *steps; /* as the user chose them, even where a tool selects by itself */
    unsigned facts;            /* a bit for each that the profiler records only on request */
    unsigned launch_columns;   /* a set of them; see unlinked.h */
    bool is_partial; /* other inputs, which are audited apart, may have the ranks and steps */
};

/* The answer rests on these columns, between commas. Most names ask for nothing, nor does NULL. */
void expect_columns(struct expectation *expectation, const char *list);
struct expectation expectation_of(const struct selection *selection);

/* What a message calls a column of kernels, and what records it; RECORDS_NONE if all have it. */
const char *describe_column(const char *column, enum recording *recording);

struct audit;

/* NULL if nothing is expected, which every function here accepts. */
struct audit *audit_new(struct expectation expectation);
bool audit_expects_launches(const struct audit *audit);
/* Wants the columns that it looks at. */
void audit_want(const struct audit *audit, struct schema *schema);
/* For a rank that exists, though none of its records may be read. */
void audit_note_rank(struct audit *audit, struct value rank);

/* What to do about the input that was given to probe_open() as `origin`. */
typedef const char *remedy_function(const void *origin, enum recording recording);

/* Warns, and frees the audit. Ranks and steps, marked or chosen, can be missed only if all was
 * `read_to_the_end`. Without `remedy`, the advice suits the profiler that the name suggests. */
void audit_close(struct audit *audit, bool read_to_the_end, remedy_function *remedy);

/* One thread's view of one input. */
struct probe;

struct probe *probe_open(struct audit *audit, const struct schema *schema, const char *name,
                         const void *origin);
void probe_note(struct probe *probe, const struct value *record);
void probe_close(struct probe *probe);

#endif
