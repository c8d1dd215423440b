/* child.h - prof-export, started by a filter.
 * It searches its operands once, and then answers requests until the filter hangs up. A request
 * comes on a socket, as the members of struct export_request in text, each ending in a NUL.
 * The answer, on its stdout, is a section for each file that it read (see section.h), and then the
 * marker "#end 0", or "#end 1" after a failure. A section that follows the marker
 * "#cached OFFSET NAME" has only its header: its records lie in that file of PROF_CACHE. */
#ifndef PROF_CLI_CHILD_H
#define PROF_CLI_CHILD_H

#include "options.h"

struct export_request {
    const char *kinds;   /* between commas: each capture gives the first of them that it has */
    const char *columns; /* as -c takes them */
    bool may_lack;       /* nothing is said of captures that have none of the kinds */
    struct selection selection;
    struct expectation expected;
};

struct child;

/* Starts the prof-export beside this program, else the one on PATH; ends the program if there is
 * none. `label` is NULL, or the name of the stream that the one path is a copy of. */
struct child *child_start(const struct options *options, const char *const *paths, size_t count,
                          const char *label);
/* Hangs up, waits for it, and makes its failure ours. */
void child_finish(struct child *child);

void child_ask(struct child *child, const struct export_request *request);
/* The next section of the answer, or NULL after the last. */
struct source *child_next(struct child *child);
/* Whether it has reported a fault, or died. */
bool child_failed(const struct child *child);

/* Has a prof-export tell what the paths of files say about their rank, capture and device. Only it
 * looks at directories. Text is kept in `arena`. */
void child_identify(const struct options *options, const char *const *paths, size_t count,
                    struct identity *identities, struct arena *arena);

/* For prof-export: the next request, with its text in `arena`. False once the filter has hung up.
 */
bool request_receive(struct source *requests, struct export_request *request, struct arena *arena);

#endif
