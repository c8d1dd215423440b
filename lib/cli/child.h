/* child.h - prof-export, started by a filter. */
#ifndef PROF_CLI_CHILD_H
#define PROF_CLI_CHILD_H

#include "io/file.h"
#include "options.h"

struct request {
    const char *kind, *columns;
    const char *among; /* or NULL */
    bool if_any;
    const char *const *paths;
    size_t path_count;
    const char *label; /* if the path is a copy of a stream, that stream's name */
};

struct child {
    pid_t process;
    struct source *output; /* NULL if it could not be read */
};

/* Starts the prof-export beside this program, else the one on PATH, with the options' selection.
 * Ends the program if there is none. */
struct child child_start(const struct options *options, const struct request *request);
/* Closes its output, waits for it, and makes its failure ours. Returns whether it succeeded. */
bool child_finish(struct child *child);

#endif
