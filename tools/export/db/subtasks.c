/* subtasks.c - COMMUNICATION_TASK_INFO, timed by TASK: the small tasks of each collective. */
#include "collectives.h"

#include "idmap.h"

/* A row of TASK. */
struct run {
    int64_t id, start, end;
};

struct runs {
    struct run *items;
    size_t count, capacity;
};

/* The collectives by id, and then by start. */
struct index {
    struct collective **items;
    size_t count, capacity;
};

/* The names that the profiler's analysis gives to the links of ENUM_HCCL_LINK_TYPE. */
static const char *transport_of(struct text link)
{
    static const char *const names[][2] = {
        { "ON_CHIP", "LOCAL" },      { "HCCS", "HCCS" }, { "HCCS_SW", "HCCS" },
        { "PCIE", "PCIE" },          { "SIO", "SIO" },   { "ROCE", "RDMA" },
        { "STANDARD_ROCE", "RDMA" }, { "UB", "UB" },     { "UBoE", "UB" },
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is_nocase(link, names[i][0]))
            return names[i][1];
    return NULL;
}

static void classify(struct subtask *subtask, struct text type, struct text link, struct text rdma)
{
    if (text_is(type, "Notify_Wait")) {
        subtask->action = ACTION_WAIT;
    } else if (!subtask->is_sized) {
        subtask->action = ACTION_OTHER;
    } else if (text_is(rdma, "RDMA_SEND_PAYLOAD")) {
        subtask->action = ACTION_RDMA_SEND;
        subtask->transport = "RDMA";
    } else if (text_is(type, "Memcpy") || text_is(type, "Reduce_Inline") ||
               (text_starts(link, "UB") &&
                (text_is(type, "Ub_Write_Or_Read") || text_is(type, "Ub_Inline_Write")))) {
        subtask->action = text_is(link, "ON_CHIP") ? ACTION_LOCAL_COPY : ACTION_COPY;
        subtask->transport = transport_of(link);
    }
}

static int by_id_and_start(const void *left, const void *right)
{
    const struct collective *a = *(struct collective *const *)left,
                            *b = *(struct collective *const *)right;
    if (a->id != b->id)
        return COMPARE(a->id, b->id);
    return a->task.start != b->task.start ? COMPARE(a->task.start, b->task.start) : COMPARE(a, b);
}

/* The first collective with the id that has not ended before `time`, or NULL. */
static struct collective *find_collective(const struct index *index, int64_t id, int64_t time)
{
    size_t first = 0;
    for (size_t end = index->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        const struct collective *at = index->items[middle];
        if (at->id < id || (at->id == id && at->task.end < time))
            first = middle + 1;
        else
            end = middle;
    }
    return first < index->count && index->items[first]->id == id ? index->items[first] : NULL;
}

struct loader {
    struct collectives *collectives;
    const struct index *index;
    struct names *links, *rdma_types;
    struct idmap ids; /* the globalTaskIds that are described */
    struct runs runs;
};

static void take_description(void *context, struct rows *rows)
{
    enum { ID, OPERATION, TYPE, LINK, RDMA, FROM, TO, SIZE, PLANE, MASTER };
    struct loader *loader = context;
    struct collectives *collectives = loader->collectives;
    const struct value size = row_integer(rows, SIZE), master = row_integer(rows, MASTER);
    struct subtask subtask = {
        .id = row_integer(rows, ID).integer,
        .collective = find_collective(loader->index, row_integer(rows, OPERATION).integer, 0),
        .bytes = size.integer,
        .from = row_id(rows, FROM),
        .to = row_id(rows, TO),
        .plane = row_id(rows, PLANE),
        .order = (uint32_t)collectives->subtasks.count,
        .is_master = master.integer == 1,
        .is_sized = known(size) && size.integer >= 0,
    };
    collectives->marks_masters |= known(master);
    classify(&subtask, value_text(names_find(collectives->strings, row_integer(rows, TYPE))),
             value_text(names_find(loader->links, row_integer(rows, LINK))),
             value_text(names_find(loader->rdma_types, row_integer(rows, RDMA))));
    if (subtask.collective) {
        APPEND(&collectives->subtasks, subtask);
        idmap_add(&loader->ids, subtask.id, 0);
    }
}

static void take_run(void *context, struct rows *rows)
{
    struct loader *loader = context;
    const int64_t id = row_integer(rows, 0).integer;
    struct range span;
    if (idmap_find(&loader->ids, id) != NOT_FOUND && row_span(rows, 1, &span))
        APPEND(&loader->runs, (struct run){ id, span.min, span.max });
}

/* Adds the descriptions to the collectives, and returns their runs. */
static struct runs read_tables(struct collectives *collectives, struct database *database,
                               const struct index *index)
{
    struct loader loader = { collectives, index };
    loader.links = names_load(database, "ENUM_HCCL_LINK_TYPE");
    loader.rdma_types = names_load(database, "ENUM_HCCL_RDMA_TYPE");
    rows_each(
        database, "COMMUNICATION_TASK_INFO",
        "globalTaskId opId taskType linkType ?rdmaType srcRank dstRank size ?planeId ?isMaster",
        take_description, &loader);
    /* Nothing indexes TASK by id, so it is scanned. */
    if (loader.ids.count)
        rows_each(database, "TASK", "globalTaskId startNs endNs", take_run, &loader);
    names_free(loader.links);
    names_free(loader.rdma_types);
    idmap_free(&loader.ids);
    return loader.runs;
}

static int compare_runs(const void *left, const void *right, void *context)
{
    (void)context;
    const struct run *a = left, *b = right;
    if (a->id != b->id)
        return COMPARE(a->id, b->id);
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->end, b->end);
}

static int by_id_and_collective(const void *left, const void *right, void *context)
{
    (void)context;
    const struct subtask *a = left, *b = right;
    const int64_t first = a->collective->task.start, second = b->collective->task.start;
    if (a->id != b->id)
        return COMPARE(a->id, b->id);
    return first != second ? COMPARE(first, second) : COMPARE(a->order, b->order);
}

static int64_t middle_of(struct run run)
{
    return run.start + (run.end - run.start) / 2;
}

/* Of two rows that describe one task, whether the second is about this run. Where the replays share
 * an id too, the rows are taken in turn. */
static bool is_about_later_run(const struct subtask *row, struct run run, bool is_taken)
{
    const struct task *own = &row[0].collective->task, *next = &row[1].collective->task;
    const bool is_same =
        own->operation == next->operation && own->start == next->start && own->end == next->end;
    return is_same ? is_taken : own->end < middle_of(run) && next->start <= run.end;
}

/* A subtask for each run. Every replay of a graph repeats the ids of its tasks, and a run then
 * belongs to the collective within which it lies. A task that TASK lacks never ran. */
static struct subtasks join_runs(struct subtasks described, struct runs runs,
                                 const struct index *index)
{
    struct subtasks joined = { 0 };
    merge_sort(described.items, described.count,
               (struct ordering){ sizeof *described.items, by_id_and_collective });
    merge_sort(runs.items, runs.count, (struct ordering){ sizeof *runs.items, compare_runs });
    for (size_t i = 0, at = 0, taken = NOT_FOUND; i < runs.count; i++) {
        const struct run run = runs.items[i];
        while (described.items[at].id < run.id ||
               (at + 1 < described.count && described.items[at + 1].id == run.id &&
                is_about_later_run(&described.items[at], run, at == taken)))
            at++;
        struct subtask subtask = described.items[at];
        const bool repeats = (i && runs.items[i - 1].id == run.id) ||
                             (i + 1 < runs.count && runs.items[i + 1].id == run.id);
        if (repeats)
            subtask.collective = find_collective(index, subtask.collective->id, middle_of(run));
        if (repeats && (!subtask.collective || subtask.collective->task.start > run.end))
            continue;
        subtask.start = run.start;
        subtask.end = run.end;
        subtask.transit = run.end - run.start;
        APPEND(&joined, subtask);
        taken = at;
    }
    free(described.items);
    free(runs.items);
    return joined;
}

static int by_start(const void *left, const void *right)
{
    const struct subtask *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->order, b->order);
}

static int by_collective_and_plane(const void *left, const void *right, void *context)
{
    (void)context;
    const struct subtask *a = left, *b = right;
    if (a->collective != b->collective)
        return COMPARE(a->collective, b->collective);
    return a->plane != b->plane ? COMPARE(a->plane, b->plane) : by_start(a, b);
}

/* How long a link of a plane has been busy with a collective's sends. */
struct link {
    const struct collective *collective;
    int64_t end;
};

/* Sends that are under way together count once in their link's time. */
static void extend_send(struct subtask *send, int64_t arrival, struct groups *links)
{
    struct link *link =
        groups_get(links, (struct value[]){ id_value(send->plane), id_value(send->to) }, NULL);
    const int64_t start =
        link->collective == send->collective ? MAX(link->end, send->start) : send->start;
    send->end = MAX(send->end, arrival);
    send->transit = MAX(0, send->end - start);
    *link = (struct link){ send->collective, start + send->transit };
}

/* A send only posts its data. That has arrived when the notifications and waits which follow a row
 * of sends on their plane have ended: two after a send or a receive, and four with a collective's
 * barrier. */
static void time_rdma_sends(struct subtask *subtasks, size_t count, struct groups *links)
{
    const struct text name = value_text(subtasks->collective->task.operation->traits[TRAIT_NAME]);
    const size_t closing =
        text_contains_nocase(name, "send") || text_contains_nocase(name, "receive") ? 2 : 4;
    for (size_t first = 0, end; first < count; first = MAX(end, first + 1)) {
        const uint32_t plane = subtasks[first].plane;
        for (end = first; end < count && subtasks[end].action == ACTION_RDMA_SEND &&
                          subtasks[end].plane == plane;)
            end++;
        const size_t last = end + closing - 1;
        for (struct subtask *send = subtasks + first; send < subtasks + end; send++) {
            send->is_untimed = last >= count || subtasks[last].plane != plane;
            if (!send->is_untimed)
                extend_send(send, subtasks[last].end, links);
        }
    }
}

void subtasks_load(struct collectives *collectives, struct database *database)
{
    struct index index = { 0 };
    for (size_t i = 0; i < collectives->count; i++)
        APPEND(&index, &collectives->items[i]);
    sort_array(index.items, index.count, sizeof *index.items, by_id_and_start);
    const struct runs runs = read_tables(collectives, database, &index);
    struct subtasks *all = &collectives->subtasks;
    *all = join_runs(*all, runs, &index);
    free(index.items);

    merge_sort(all->items, all->count,
               (struct ordering){ sizeof *all->items, by_collective_and_plane });
    struct groups *links = groups_new(2, sizeof(struct link));
    for (size_t first = 0, count; first < all->count; first += count) {
        struct subtask *own = &all->items[first];
        bool is_sized = false;
        for (count = 0; first + count < all->count && own[count].collective == own->collective;
             count++)
            is_sized |= own[count].is_sized && own[count].action != ACTION_OTHER;
        time_rdma_sends(own, count, links);
        sort_array(own, count, sizeof *own, by_start);
        own->collective->subtasks = own;
        own->collective->subtask_count = is_sized ? count : 0;
    }
    groups_free(links);
}
