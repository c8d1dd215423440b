/* timeline.c - unpacks a timeline's tasks. */
#include "timeline.h"

struct task timeline_task(const struct timeline *timeline, size_t position)
{
    const struct packed_task *task = &timeline->tasks.items[position];
    return (struct task){ task->start,
                          task->end,
                          timeline_operation(timeline, position),
                          task->window == NO_ID ? NULL : &timeline->windows.items[task->window],
                          timeline->queues.items[task->queue],
                          task->number };
}

int64_t timeline_wait(const struct timeline *timeline, size_t position)
{
    const struct packed_task *task = &timeline->tasks.items[position];
    const bool follows =
        position && timeline_device(timeline, position - 1) == timeline_device(timeline, position);
    return follows ? MAX(0, task->start - task[-1].end) : 0;
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->tasks.items);
    free(timeline->queues.items);
    free(timeline->windows.items);
    names_free(timeline->strings);
    groups_free(timeline->operations);
    arena_free(&timeline->arena);
}
