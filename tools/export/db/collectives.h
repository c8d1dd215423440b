/* collectives.h - the main database's communication operations, each with its subtasks: the waits
 * and copies that carried it out. Holds up to 200 bytes for each subtask. */
#ifndef EXPORT_DB_COLLECTIVES_H
#define EXPORT_DB_COLLECTIVES_H

#include "timeline.h"

enum action {
    ACTION_OTHER,
    ACTION_WAIT,
    ACTION_LOCAL_COPY,
    ACTION_COPY,
    ACTION_RDMA_SEND /* once loaded, it lasts until its data has arrived */
};

struct subtask {
    int64_t id;
    int64_t start, end, bytes;
    int64_t transit;       /* what it adds to its link's time */
    const char *transport; /* NULL unless it moves data */
    uint32_t from, to, plane;
    uint32_t order; /* of its row */
    enum action action;
    bool is_master, is_sized;
    bool is_untimed; /* data was sent, and the capture does not show its arrival */
    struct collective *collective;
};

struct subtasks {
    struct subtask *items;
    size_t count, capacity;
};

struct collective {
    struct task task;
    int64_t id;
    struct value group, size;       /* the group's name, and its number of ranks */
    const struct subtask *subtasks; /* by start; none at level 0 */
    size_t subtask_count;
};

struct collectives {
    struct collective *items; /* in the database's order */
    size_t count, capacity;
    struct subtasks subtasks;
    bool marks_masters; /* whether `is_master` means anything */
    const struct names *strings;
};

/* subtasks.c: adds the subtasks to the collectives. */
void subtasks_load(struct collectives *collectives, struct database *database);

/* Fills zeroed collectives, which borrow from the timeline. */
void collectives_load(struct collectives *collectives, struct database *database,
                      const struct timeline *timeline);
void collectives_free(struct collectives *collectives);

#endif
