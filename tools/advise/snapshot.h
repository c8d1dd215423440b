/* snapshot.h - the input, read once. What other tools and the replay need of it is saved as a
 * stream of several kinds in a temporary file, which is far quicker to read than a trace or a
 * database. */
#ifndef ADVISE_SNAPSHOT_H
#define ADVISE_SNAPSHOT_H

#include "calls.h"
#include "kernels.h"
#include "ranks.h"

enum saved { SAVED_KERNELS, SAVED_STEPS, SAVED_COMM, SAVED_LINKS, SAVED_CALLS, SAVED_COUNT };

/* A saved kernel has its serial number in this column, which no reader of the snapshot needs. */
enum { KERNEL_SERIAL = KERNEL_TASK };

struct snapshot {
    char *path;
    struct ranks ranks;
    struct kernels *kernels;
    struct calls calls;
    struct groups *settings; /* from a name to its value, on the first rank that has it */
    struct arena arena;
    bool has[SAVED_COUNT];
    bool has_steps[SAVED_COUNT]; /* some record of the kind has a step's number */
};

struct snapshot snapshot_take(const struct options *options, const struct rules *rules,
                              struct formulas *formulas, bool with_launches);
void snapshot_free(struct snapshot *snapshot);
/* Empty if no rank has it. */
struct text snapshot_setting(const struct snapshot *snapshot, struct text name);
/* The saved stream, for input_ask(). */
struct input *snapshot_open(const struct snapshot *snapshot, const struct options *options);

#endif
