/* collectives.c - COMMUNICATION_OP, joined with the timeline. */
#include "collectives.h"

/* The positions of the timeline's collectives, which know their device and step, by name, start and
 * end. */
static struct groups *index_tasks(const struct timeline *timeline)
{
    struct groups *index = groups_new(3, sizeof(size_t));
    for (size_t i = 0; i < timeline->tasks.count; i++) {
        if (!is_collective(timeline_operation(timeline, i)))
            continue;
        const struct task task = timeline_task(timeline, i);
        const struct value key[] = { task.operation->traits[TRAIT_NAME], integer_value(task.start),
                                     integer_value(task.end) };
        *(size_t *)groups_get(index, key, NULL) = i;
    }
    return index;
}

void collectives_load(struct collectives *collectives, struct database *database,
                      const struct timeline *timeline)
{
    enum { NAME, START, END, ID, GROUP, SIZE };
    const struct names *strings = collectives->strings = timeline->strings;
    struct groups *tasks = index_tasks(timeline);
    struct rows *rows = rows_open(database, "COMMUNICATION_OP",
                                  "opName startNs endNs opId groupName ?rankSize", NULL);
    while (rows_next(rows)) {
        const struct value key[] = { names_find(strings, row_integer(rows, NAME)),
                                     row_integer(rows, START), row_integer(rows, END) };
        const size_t *task = groups_find(tasks, key, NULL);
        if (!task)
            continue; /* a bad row, which the timeline has reported */
        const struct value size = row_integer(rows, SIZE);
        APPEND(collectives,
               (struct collective){ timeline_task(timeline, *task), row_integer(rows, ID).integer,
                                    names_find(strings, row_integer(rows, GROUP)),
                                    size.integer > 0 && size.integer < NO_ID ? size : UNKNOWN });
    }
    rows_close(rows);
    groups_free(tasks);
}

void collectives_free(struct collectives *collectives)
{
    free(collectives->items);
    free(collectives->subtasks.items);
    *collectives = (struct collectives){ 0 };
}
