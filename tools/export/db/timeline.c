/* timeline.c - puts a timeline together from its tasks, texts and counters. */
#include "timeline.h"

/* In the order of their messages. Each has a connection of its own. */
enum part { PART_COUNTERS, PART_TASKS, PART_STRINGS, PART_COUNT };

struct loader {
    struct timeline *timeline;
    const struct file *file;
    struct timeline_request request;
    struct buffer messages[PART_COUNT];
    bool failed[PART_COUNT];
};

static void load_part(struct loader *loader, enum part part)
{
    struct timeline *timeline = loader->timeline;
    const struct timeline_request *request = &loader->request;
    struct buffer *before = diag_hold(&loader->messages[part]);
    struct database *database = database_open(loader->file);
    struct calls steps_only = { .keeping = KEEP_NOTHING };
    if (database && part == PART_COUNTERS)
        timeline->counters = counters_load(database, timeline, request->choice);
    else if (database && part == PART_STRINGS)
        timeline->strings = names_load(database, "STRING_IDS");
    else if (database)
        timeline_load_tasks(timeline, database,
                            request->calls || !request->steps ? request->calls : &steps_only);
    calls_free(&steps_only);
    timeline->lacks_rows |= database && database_has_bad_rows(database);
    loader->failed[part] = !database_close(database);
    diag_hold(before);
}

/* Messages after the first failed part are dropped, or each would report the same damage. */
static bool report(struct loader *loader)
{
    bool ok = true;
    for (enum part part = 0; part < PART_COUNT; part++) {
        if (ok)
            diag_release(&loader->messages[part]);
        buffer_free(&loader->messages[part]);
        ok &= !loader->failed[part];
    }
    return ok;
}

bool timeline_load(struct timeline *timeline, const struct file *file,
                   struct timeline_request request)
{
    struct loader loader = { timeline, file, request };
    *timeline = (struct timeline){ .operations =
                                       groups_new(OPERATION_KEY_COUNT, sizeof(struct operation)) };
    load_part(&loader, PART_TASKS);
    load_part(&loader, PART_STRINGS);
    if (timeline->strings) {
        timeline_resolve(timeline);
        if (request.calls)
            calls_resolve(request.calls, timeline->strings);
        if (request.counters)
            load_part(&loader, PART_COUNTERS);
    }
    return report(&loader);
}

struct task timeline_task(const struct timeline *timeline, size_t position)
{
    const struct packed_task *task = &timeline->tasks.items[position];
    return (struct task){ task->start,
                          task->end,
                          task->id,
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
    counters_free(timeline->counters);
    groups_free(timeline->operations);
    arena_free(&timeline->arena);
}
