/* collectives.c - COMMUNICATION_OP, joined with the timeline and with COMMUNICATION_TASK_INFO. */
#include "collectives.h"

#include "idmap.h"

/* The names that the profiler's analysis gives to the links of ENUM_HCCL_LINK_TYPE. */
static const char *transport_of(struct value link)
{
    static const char *const names[][2] = {
        { "ON_CHIP", "LOCAL" }, { "HCCS", "HCCS" }, { "HCCS_SW", "HCCS" },       { "PCIE", "PCIE" },
        { "SIO", "SIO" },       { "ROCE", "RDMA" }, { "STANDARD_ROCE", "RDMA" },
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(value_text(link), names[i][0]))
            return names[i][1];
    return NULL;
}

/* False for a task that neither waits nor moves data. */
static bool classify(struct subtask *subtask, struct text type, struct value link, struct text rdma)
{
    if (text_is(type, "Notify_Wait")) {
        subtask->action = ACTION_WAIT;
    } else if (text_is(rdma, "RDMA_SEND_PAYLOAD")) {
        subtask->action = ACTION_RDMA_SEND;
        subtask->transport = "RDMA";
    } else if (text_is(type, "Memcpy") || text_is(type, "Reduce_Inline")) {
        subtask->action = text_is(value_text(link), "ON_CHIP") ? ACTION_LOCAL_COPY : ACTION_COPY;
        subtask->transport = transport_of(link);
    } else {
        return false;
    }
    return true;
}

static uint32_t small_id(struct value id)
{
    return known(id) && id.integer >= 0 && id.integer < NO_ID ? (uint32_t)id.integer : NO_ID;
}

static void load_subtasks(struct collectives *collectives, struct database *database)
{
    enum { ID, OPERATION, TYPE, LINK, RDMA, FROM, TO, SIZE, PLANE, MASTER };
    struct names *links = names_load(database, "ENUM_HCCL_LINK_TYPE");
    struct names *rdma_types = names_load(database, "ENUM_HCCL_RDMA_TYPE");
    struct rows *rows = rows_open(database, "COMMUNICATION_TASK_INFO",
                                  "globalTaskId opId taskType linkType ?rdmaType srcRank dstRank "
                                  "size ?planeId ?isMaster",
                                  NULL);
    while (rows_next(rows)) {
        const struct value type =
            names_find(collectives->timeline.strings, row_integer(rows, TYPE));
        const struct value size = row_integer(rows, SIZE), master = row_integer(rows, MASTER);
        struct subtask subtask = {
            .id = row_integer(rows, ID).integer,
            .operation_id = row_integer(rows, OPERATION).integer,
            .duration = -1,
            .bytes = size.integer,
            .from = small_id(row_integer(rows, FROM)),
            .to = small_id(row_integer(rows, TO)),
            .plane = small_id(row_integer(rows, PLANE)),
            .is_master = master.integer == 1,
        };
        collectives->marks_masters |= known(master);
        if (known(size) && size.integer >= 0 &&
            classify(&subtask, value_text(type), names_find(links, row_integer(rows, LINK)),
                     value_text(names_find(rdma_types, row_integer(rows, RDMA)))))
            APPEND(&collectives->subtasks, subtask);
    }
    rows_close(rows);
    names_free(links);
    names_free(rdma_types);
}

static int by_operation_and_start(const void *left, const void *right)
{
    const struct subtask *a = left, *b = right;
    if (a->operation_id != b->operation_id)
        return COMPARE(a->operation_id, b->operation_id);
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->id, b->id);
}

/* Nothing indexes TASK by id, so it is scanned. A subtask that it lacks never ran and is
 * dropped. */
static void time_subtasks(struct collectives *collectives, struct database *database)
{
    struct subtask *subtasks = collectives->subtasks.items;
    const size_t count = collectives->subtasks.count;
    size_t timed = 0;
    if (!count)
        return;

    struct idmap positions = { 0 };
    for (size_t i = 0; i < count; i++)
        idmap_add(&positions, subtasks[i].id, i);
    struct rows *rows = rows_open(database, "TASK", "globalTaskId startNs endNs", NULL);
    while (rows_next(rows)) {
        const size_t i = idmap_find(&positions, row_integer(rows, 0).integer);
        struct range span;
        if (i != NOT_FOUND && row_span(rows, 1, &span)) {
            subtasks[i].start = span.min;
            subtasks[i].duration = span.max - span.min;
        }
    }
    rows_close(rows);
    idmap_free(&positions);

    for (size_t i = 0; i < count; i++)
        if (subtasks[i].duration >= 0)
            subtasks[timed++] = subtasks[i];
    collectives->subtasks.count = timed;
    qsort(subtasks, timed, sizeof *subtasks, by_operation_and_start);
}

/* Maps an operation's id to a collective in which only the subtasks are filled in. */
static struct groups *index_subtasks(const struct collectives *collectives)
{
    struct groups *index = groups_new(1, sizeof(struct collective));
    for (size_t i = 0; i < collectives->subtasks.count; i++) {
        const struct subtask *subtask = &collectives->subtasks.items[i];
        const struct value id = integer_value(subtask->operation_id);
        struct collective *collective = groups_get(index, &id, NULL);
        if (!collective->subtask_count++)
            collective->subtasks = subtask;
    }
    return index;
}

/* The timeline's operations, which know their device and step, by name, start and end. */
static struct groups *index_tasks(const struct timeline *timeline)
{
    struct groups *index = groups_new(3, sizeof(const struct task *));
    for (size_t i = 0; i < timeline->tasks.count; i++) {
        const struct task *task = &timeline->tasks.items[i];
        const struct value key[] = { task->operation->traits[TRAIT_NAME],
                                     integer_value(task->start), integer_value(task->end) };
        if (task->id < 0)
            *(const struct task **)groups_get(index, key, NULL) = task;
    }
    return index;
}

static void load_operations(struct collectives *collectives, struct database *database)
{
    enum { NAME, START, END, ID, GROUP, SIZE };
    const struct names *strings = collectives->timeline.strings;
    struct groups *tasks = index_tasks(&collectives->timeline),
                  *subtasks = index_subtasks(collectives);
    struct rows *rows = rows_open(database, "COMMUNICATION_OP",
                                  "opName startNs endNs opId groupName ?rankSize", NULL);
    while (rows_next(rows)) {
        const struct value key[] = { names_find(strings, row_integer(rows, NAME)),
                                     row_integer(rows, START), row_integer(rows, END) };
        const struct task *const *task = groups_find(tasks, key, NULL);
        if (!task)
            continue; /* a bad row, which the timeline has reported */
        const struct value id = row_integer(rows, ID), size = row_integer(rows, SIZE);
        const struct collective *found = groups_find(subtasks, &id, NULL);
        struct collective collective = found ? *found : (struct collective){ 0 };
        collective.task = *task;
        collective.group = names_find(strings, row_integer(rows, GROUP));
        collective.size = size.integer > 0 && size.integer < NO_ID ? size : UNKNOWN;
        APPEND(collectives, collective);
    }
    rows_close(rows);
    groups_free(tasks);
    groups_free(subtasks);
}

bool collectives_load(struct collectives *collectives, const struct file *file, unsigned threads,
                      bool with_subtasks)
{
    *collectives = (struct collectives){ 0 };
    if (!timeline_load(&collectives->timeline, file,
                       (struct timeline_request){ .steps = true, .threads = threads }))
        return false;
    struct database *database = database_open(file);
    if (!database)
        return false;
    if (with_subtasks) {
        load_subtasks(collectives, database);
        time_subtasks(collectives, database);
    }
    load_operations(collectives, database);
    return database_close(database);
}

void collectives_free(struct collectives *collectives)
{
    free(collectives->items);
    free(collectives->subtasks.items);
    timeline_free(&collectives->timeline);
}
