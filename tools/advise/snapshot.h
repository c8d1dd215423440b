/* snapshot.h - the input, read once and saved as a stream of several kinds in a temporary file.
 * A trace takes far longer to parse than that file does, and several tools read it. */
#ifndef ADVISE_SNAPSHOT_H
#define ADVISE_SNAPSHOT_H

#include "ranks.h"

enum saved {
    SAVED_KERNELS,
    SAVED_STEPS,
    SAVED_COMM,
    SAVED_CALLS,
    SAVED_API,
    SAVED_LINKS,
    SAVED_COUNT
};

struct snapshot {
    char *path;
    struct ranks ranks;
    struct groups *settings; /* from a name to its value, on the first rank that has it */
    struct arena arena;
    bool has[SAVED_COUNT];
    bool has_steps[SAVED_COUNT]; /* some record of the kind has a step's number */
};

/* `kernels` wants the columns to save besides those that the other tools need. */
struct snapshot snapshot_take(const struct options *options, struct schema *kernels,
                              bool with_launches);
void snapshot_free(struct snapshot *snapshot);
/* Empty if no rank has it. */
struct text snapshot_setting(const struct snapshot *snapshot, struct text name);
/* The saved stream, for input_ask(). */
struct input *snapshot_open(const struct snapshot *snapshot, const struct options *options);

#endif
