/* events.c - holds two or three events for each task. */
#include "events.h"

/* A task of no length ends right after it starts. */
static enum event_kind turn_of(const struct event *event)
{
    return event->kind == EMPTY_END ? START : event->kind;
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    if (a->at != b->at)
        return COMPARE(a->at, b->at);
    if (turn_of(a) != turn_of(b))
        return COMPARE(turn_of(a), turn_of(b));
    return a->index != b->index ? COMPARE(a->index, b->index) : COMPARE(a->kind, b->kind);
}

struct events events_of(const struct replay_rank *rank, struct arena *arena)
{
    const bool has_launches = rank->basis == BASIS_LAUNCHES;
    const size_t most = (2 + has_launches) * rank->tasks.count + rank->syncs.count + 1;
    struct event *const first = arena_allocate(arena, most * sizeof *first), *event = first;

    for (uint32_t i = 0; has_launches && i < rank->tasks.count; i++)
        *event++ = (struct event){ launch_of(rank, &rank->tasks.items[i]), i, LAUNCH };
    for (uint32_t i = 0; has_launches && i < rank->syncs.count; i++)
        *event++ = (struct event){ rank->syncs.items[i].end, i, SYNC_RETURN };
    for (uint32_t i = 0; i < rank->tasks.count; i++) {
        const struct replay_task *task = &rank->tasks.items[i];
        *event++ = (struct event){ task->start, i, START };
        *event++ = (struct event){ task->end, i, task->end > task->start ? END : EMPTY_END };
    }
    *event++ = (struct event){ rank->close, 0, CLOSE };
    sort_array(first, (size_t)(event - first), sizeof *event, compare_events);
    /* If this fits, so does the difference of any two measured times. */
    checked_subtract(event[-1].at, rank->open);
    return (struct events){ first, event };
}
