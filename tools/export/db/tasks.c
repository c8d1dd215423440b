/* tasks.c - joins a database's task tables. None has an index that a join could use, so each is
 * scanned once, and its ids are kept in a map. */
#include "timeline.h"

/* A communication operation, whose device and graph may be known only to its tasks. */
struct collective_row {
    struct range span;
    uint32_t operation, device, model;
    size_t first; /* of those that share its connection */
};

struct loader {
    struct timeline *timeline;
    const struct marked_steps *steps;
    struct {
        struct collective_row *items;
        size_t count, capacity;
    } collective_rows;

    struct idmap kernels;      /* from globalTaskId to an operation */
    struct idmap collectives;  /* from connectionId to a collective's row */
    struct idmap launches;     /* from connectionId to a host's step */
    uint32_t last_queue;       /* which the next task mostly shares */
    struct groups *queues;     /* of positions, counted from 1 */
    struct groups *graph_runs; /* of struct launched, by a task's id and connection */
    struct idmap step_windows; /* from device and host's step to a window */
};

static uint32_t queue_number(struct loader *loader, struct queue queue)
{
    const struct queue *queues = loader->timeline->queues.items;
    if (queues && memcmp(&queues[loader->last_queue], &queue, sizeof queue) == 0)
        return loader->last_queue;
    const struct value key[] = {
        integer_value((int64_t)((uint64_t)queue.device << 32 | queue.stream)),
        integer_value((int64_t)((uint64_t)queue.model << 32 | queue.context)),
    };
    uint32_t *after = groups_get(loader->queues, key, NULL);
    if (!*after) {
        APPEND(&loader->timeline->queues, queue);
        *after = (uint32_t)loader->timeline->queues.count;
    }
    return loader->last_queue = *after - 1;
}

/* Finds or adds an operation. Its key holds string ids, which timeline_resolve() looks up. */
static struct operation *operation_of(struct loader *loader, const struct value *key)
{
    struct groups *operations = loader->timeline->operations;
    const size_t next = groups_count(operations);
    struct operation *operation = groups_get(operations, key, NULL);
    if (groups_count(operations) > next)
        operation->number = (uint32_t)next;
    return operation;
}

/* The row has globalTaskId, then the first `count` traits. */
static void take_traits(struct loader *loader, struct rows *rows, int count, enum listing listing)
{
    struct value key[OPERATION_KEY_COUNT] = { [OPERATION_LISTING] = integer_value(listing) };
    const struct value id = row_integer(rows, 0);
    for (int trait = 0; trait < count; trait++)
        key[trait] = row_integer(rows, 1 + trait);
    if (known(id))
        idmap_add(&loader->kernels, id.integer, operation_of(loader, key)->number);
}

static void take_kernel(void *loader, struct rows *rows)
{
    take_traits(loader, rows, TRAIT_COUNT, LISTED_AS_COMPUTE);
}

/* A kernel on the AI CPU that carries out a collective. It may have been described already. */
static void take_scheduler(void *context, struct rows *rows)
{
    struct loader *loader = context;
    const struct value id = row_integer(rows, 0);
    const size_t described = idmap_look_up(&loader->kernels, id);
    if (described == NOT_FOUND) {
        take_traits(loader, rows, TRAIT_CORE + 1, LISTED_AS_SCHEDULE);
        return;
    }
    const struct groups *operations = loader->timeline->operations;
    struct value key[OPERATION_KEY_COUNT];
    memcpy(key, groups_key(operations, groups_block(operations, described)), sizeof key);
    key[OPERATION_LISTING] = integer_value(LISTED_AS_SCHEDULE);
    idmap_move(&loader->kernels, id.integer, operation_of(loader, key)->number);
}

static void take_collective(void *context, struct rows *rows)
{
    enum { START, END, NAME, TYPE, CONNECTION, DEVICE };
    struct loader *loader = context;
    struct range span;
    if (!row_span(rows, START, &span))
        return;
    const struct value key[OPERATION_KEY_COUNT] = {
        [TRAIT_NAME] = row_integer(rows, NAME),
        [TRAIT_TYPE] = row_integer(rows, TYPE),
        [TRAIT_CORE] = string_value("COMMUNICATION"),
        [TRAIT_BLOCK_DIM] = integer_value(0),
        [OPERATION_LISTING] = integer_value(LISTED_AS_COLLECTIVE),
    };
    const struct value connection = row_integer(rows, CONNECTION);
    size_t first = loader->collective_rows.count;
    if (known(connection))
        first = idmap_add(&loader->collectives, connection.integer, first);
    APPEND(&loader->collective_rows,
           (struct collective_row){ span, operation_of(loader, key)->number, row_id(rows, DEVICE),
                                    NO_ID, first });
}

/* NO_ID if there are several, or none. */
static uint32_t only_device(const struct loader *loader)
{
    const struct queue *queues = loader->timeline->queues.items;
    const size_t count = loader->timeline->queues.count;
    uint32_t only = NO_ID;
    for (size_t i = 0; i < count + loader->collective_rows.count; i++) {
        const uint32_t device =
            i < count ? queues[i].device : loader->collective_rows.items[i - count].device;
        if (only != NO_ID && device != NO_ID && device != only)
            return NO_ID;
        only = MIN(only, device);
    }
    return only;
}

static void add_collectives(struct loader *loader)
{
    const uint32_t only = only_device(loader);
    for (size_t i = 0; i < loader->collective_rows.count; i++) {
        const struct collective_row *row = &loader->collective_rows.items[i];
        const struct collective_row *first = &loader->collective_rows.items[row->first];
        const uint32_t device = row->device != NO_ID     ? row->device
                                : first->device != NO_ID ? first->device
                                                         : only;
        const struct queue queue = { device, NO_ID, first->model, NO_ID };
        APPEND(&loader->timeline->tasks,
               (struct packed_task){ row->span.min, row->span.max, -1, row->operation, NO_ID,
                                     queue_number(loader, queue), NO_ID });
    }
    free(loader->collective_rows.items);
}

/* The step's window on the device, which is made if this is its first task. */
static struct window *window_of(struct loader *loader, uint32_t device, size_t step, int64_t start)
{
    struct timeline *timeline = loader->timeline;
    const struct marked_step *host = &loader->steps->items[step];
    const size_t next = timeline->windows.count;
    const size_t position =
        idmap_add(&loader->step_windows, (int64_t)((uint64_t)device << 32 | step), next);
    if (position == next)
        APPEND(&timeline->windows,
               (struct window){ device, host->step, host->start, start, host->end });
    return &timeline->windows.items[position];
}

enum task_cell {
    TASK_MODEL,
    TASK_START,
    TASK_END,
    TASK_ID,
    TASK_CONNECTION,
    TASK_DEVICE,
    TASK_STREAM,
    TASK_NUMBER,
    TASK_CONTEXT
};

/* A task that the host launched during a step. */
struct launched {
    struct range span;
    uint32_t device;
    size_t step, runs;
};

static void widen_window(struct loader *loader, const struct launched *task)
{
    struct window *window = window_of(loader, task->device, task->step, task->span.min);
    window->open = MIN(window->open, task->span.min);
    window->close = MAX(window->close, task->span.max);
}

/* A graph's tasks keep the launch by which they were captured, which says nothing about the steps
 * of their replays. So such a task counts for its launch's step only if it turns out to run once.
 */
static void note_launched(struct loader *loader, struct launched task, bool in_graph,
                          const struct value key[2])
{
    struct launched *kept = in_graph ? groups_get(loader->graph_runs, key, NULL) : NULL;
    if (!kept) {
        widen_window(loader, &task);
        return;
    }
    task.runs = kept->runs + 1;
    *kept = task;
}

static void widen_windows_by_graphs(struct loader *loader)
{
    for (size_t i = 0; i < groups_count(loader->graph_runs); i++) {
        const struct launched *task = groups_block(loader->graph_runs, i);
        if (task->runs == 1)
            widen_window(loader, task);
    }
    groups_free(loader->graph_runs);
}

static void take_task(void *context, struct rows *rows)
{
    struct loader *loader = context;
    struct timeline *timeline = loader->timeline;
    const struct value id = row_integer(rows, TASK_ID);
    const struct value connection = row_integer(rows, TASK_CONNECTION);
    const size_t kernel = idmap_look_up(&loader->kernels, id);
    const size_t collective = idmap_look_up(&loader->collectives, connection);
    const size_t step = idmap_look_up(&loader->launches, connection);
    const uint32_t device = row_id(rows, TASK_DEVICE);

    if (collective != NOT_FOUND) {
        struct collective_row *row = &loader->collective_rows.items[collective];
        row->device = row->device == NO_ID ? device : row->device;
        row->model = row_id(rows, TASK_MODEL);
    }
    struct range span;
    if ((kernel == NOT_FOUND && step == NOT_FOUND) || !row_span(rows, TASK_START, &span))
        return;
    if (step != NOT_FOUND)
        note_launched(loader, (struct launched){ span, device, step },
                      row_id(rows, TASK_MODEL) != NO_ID, (struct value[]){ id, connection });
    if (kernel == NOT_FOUND)
        return;
    const uint32_t stream = row_id(rows, TASK_STREAM), number = row_id(rows, TASK_NUMBER);
    const uint32_t model = row_id(rows, TASK_MODEL);
    const struct queue queue = { device, stream, model, row_id(rows, TASK_CONTEXT) };
    APPEND(&timeline->tasks, (struct packed_task){ span.min, span.max, id.integer, (uint32_t)kernel,
                                                   NO_ID, queue_number(loader, queue), number });
}

static int compare_tasks(const void *left, const void *right, void *context)
{
    const struct packed_task *a = left, *b = right;
    const struct queue *queues = context;
    if (queues[a->queue].device != queues[b->queue].device)
        return COMPARE(queues[a->queue].device, queues[b->queue].device);
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    if (a->id != b->id)
        return COMPARE(a->id, b->id);
    return a->end != b->end ? COMPARE(a->end, b->end) : COMPARE(a->operation, b->operation);
}

static int compare_windows(const void *left, const void *right)
{
    const struct window *a = left, *b = right;
    if (a->device != b->device)
        return COMPARE(a->device, b->device);
    return a->open != b->open ? COMPARE(a->open, b->open) : COMPARE(a->step, b->step);
}

/* A step that launched nothing on a device has the host's span there. */
static void complete_windows(struct loader *loader)
{
    struct timeline *timeline = loader->timeline;
    for (size_t i = 0; i < timeline->tasks.count; i++) {
        const uint32_t device = timeline_device(timeline, i);
        if (!i || device != timeline_device(timeline, i - 1))
            for (size_t step = 0; step < loader->steps->count; step++)
                window_of(loader, device, step, loader->steps->items[step].start);
    }
    sort_array(timeline->windows.items, timeline->windows.count, sizeof *timeline->windows.items,
               compare_windows);
}

static bool opens_by(const struct window *window, uint32_t device, int64_t time)
{
    return window->device == device && window->open <= time;
}

/* A task goes to the first window that holds its start; on the boundary of two, to the later. */
static void assign_windows(struct timeline *timeline)
{
    const struct window *windows = timeline->windows.items;
    const size_t count = timeline->windows.count;
    for (size_t i = 0, at = 0; i < timeline->tasks.count; i++) {
        struct packed_task *task = &timeline->tasks.items[i];
        const uint32_t device = timeline_device(timeline, i);
        while (at < count && (windows[at].device < device ||
                              (windows[at].device == device && windows[at].close < task->start)))
            at++;
        if (at == count || !opens_by(&windows[at], device, task->start))
            continue;
        const bool on_edge = windows[at].close == task->start && at + 1 < count &&
                             opens_by(&windows[at + 1], device, task->start) &&
                             windows[at + 1].close > task->start;
        task->window = (uint32_t)(at + on_edge);
    }
}

static void read_tables(struct loader *loader, struct database *database)
{
    /* The newest files have a blockDim beside blockNum, which is a text's id. */
    rows_each(database, "COMPUTE_TASK_INFO",
              "globalTaskId name ?opType ?taskType ?inputShapes ?inputDataTypes ?inputFormats "
              "?outputShapes ?outputDataTypes ?outputFormats ?opState ?hf32Eligible "
              "?blockNum|blockDim ?mixBlockNum|mixBlockDim",
              take_kernel, loader);
    rows_each(database, "COMMUNICATION_SCHEDULE_TASK_INFO", "globalTaskId name ?opType ?taskType",
              take_scheduler, loader);
    rows_each(database, "COMMUNICATION_OP", "startNs endNs opName ?opType ?connectionId ?deviceId",
              take_collective, loader);
    rows_each(database, "TASK",
              "?modelId startNs endNs globalTaskId ?connectionId ?deviceId ?streamId "
              "?taskId ?contextId",
              take_task, loader);
    idmap_free(&loader->kernels);
    idmap_free(&loader->collectives);
    idmap_free(&loader->launches);
}

void timeline_load_tasks(struct timeline *timeline, struct database *database, struct calls *calls)
{
    static const struct marked_steps no_steps;
    struct loader loader = { timeline, calls ? &calls->steps : &no_steps,
                             .queues = groups_new(2, sizeof(uint32_t)),
                             .graph_runs = groups_new(2, sizeof(struct launched)) };
    timeline->operations = groups_new(OPERATION_KEY_COUNT, sizeof(struct operation));
    if (calls)
        calls_load_cann(calls, database, &loader.launches);
    read_tables(&loader, database);
    widen_windows_by_graphs(&loader);
    add_collectives(&loader);
    groups_free(loader.queues);
    merge_sort(
        timeline->tasks.items, timeline->tasks.count,
        (struct ordering){ sizeof *timeline->tasks.items, compare_tasks, timeline->queues.items });
    complete_windows(&loader);
    assign_windows(timeline);
    idmap_free(&loader.step_windows);
}
