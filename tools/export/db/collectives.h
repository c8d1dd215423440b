/* collectives.h - the main database's communication operations, each with its subtasks: the waits
 * and copies that carried it out. Holds about 100 bytes for each subtask, and the timeline. */
#ifndef EXPORT_DB_COLLECTIVES_H
#define EXPORT_DB_COLLECTIVES_H

#include "timeline.h"

enum action {
    ACTION_WAIT,
    ACTION_LOCAL_COPY,
    ACTION_COPY,
    ACTION_RDMA_SEND /* only posts the data, so its duration is not the transit time */
};

struct subtask {
    int64_t id, operation_id;
    int64_t start, duration, bytes;
    const char *transport; /* NULL for a wait */
    uint32_t from, to, plane;
    enum action action;
    bool is_master;
};

struct collective {
    const struct task *task;
    struct value group, size;       /* the group's name, and its number of ranks */
    const struct subtask *subtasks; /* by start; none at level 0 */
    size_t subtask_count;
};

struct collectives {
    struct collective *items; /* in the database's order */
    size_t count, capacity;
    struct {
        struct subtask *items;
        size_t count, capacity;
    } subtasks;
    bool marks_masters; /* whether `is_master` means anything */
    struct timeline timeline;
};

/* False, reported, if the database cannot be read. Free them in either case. */
bool collectives_load(struct collectives *collectives, const struct file *file, unsigned threads,
                      bool with_subtasks);
void collectives_free(struct collectives *collectives);

#endif
