/* comm.c - operations and links from the main database, by the rules of the profiler's
 * own analysis. Holds the collectives, and each link's totals. */
#include "../sources.h"
#include "../traffic.h"
#include "device.h"

static struct entry entry_of(const struct collective *collective, char id_room[NUMBER_ROOM])
{
    const struct task *task = &collective->task;
    const struct value group = collective->group;
    return (struct entry){
        .step = task->window ? integer_value(task->window->step) : UNKNOWN,
        .name = task->operation->traits[TRAIT_NAME],
        .group_id = known(group) ? group_id_of(value_text(group), id_room) : UNKNOWN,
    };
}

/* Schema 1.0 does not mark the master plane. It was the lowest one that deals with another card. */
static uint32_t lowest_remote_plane(const struct collective *collective)
{
    uint32_t plane = NO_ID;
    for (size_t i = 0; i < collective->subtask_count; i++)
        if (collective->subtasks[i].action != ACTION_LOCAL_COPY &&
            collective->subtasks[i].action != ACTION_OTHER)
            plane = MIN(plane, collective->subtasks[i].plane);
    return plane;
}

/* The time that some spans cover, which are added in the order of their starts. */
struct cover {
    int64_t length, end;
};

static void cover_add(struct cover *cover, int64_t start, int64_t end)
{
    cover->length += MAX(0, end - MAX(start, cover->end));
    cover->end = MAX(cover->end, end);
}

/* Bytes count on every plane, and times on the master plane alone. A moment in which data is in
 * transit is not one of waiting. */
static void measure(const struct collective *collective, bool marks_masters, struct value *record)
{
    const uint32_t master = lowest_remote_plane(collective);
    const struct task *task = &collective->task;
    struct cover transit = { .end = task->start }, busy = transit;
    int64_t bytes = 0, sync = 0;
    bool began = false, untimed = false;

    for (size_t i = 0; i < collective->subtask_count; i++) {
        const struct subtask *subtask = &collective->subtasks[i];
        const bool moves = subtask->action == ACTION_COPY || subtask->action == ACTION_RDMA_SEND;
        const int64_t end = MIN(subtask->end, task->end);
        bytes = checked_add(bytes, moves ? subtask->bytes : 0);
        if ((marks_masters ? !subtask->is_master : subtask->plane != master) ||
            !(moves || subtask->action == ACTION_WAIT))
            continue;
        if (moves && !began)
            sync = busy.length - MIN(busy.length, MAX(0, busy.end - subtask->start));
        if (moves)
            cover_add(&transit, subtask->start, end);
        cover_add(&busy, subtask->start, end);
        began |= moves;
        untimed |= subtask->is_untimed;
    }
    record[COMM_BYTES] = integer_value(bytes);
    if (untimed)
        return;
    record[COMM_VENDOR_TRANSIT] = integer_value(transit.length);
    record[COMM_VENDOR_WAIT] = integer_value(busy.length - transit.length);
    record[COMM_VENDOR_SYNC] = integer_value(began ? sync : busy.length);
    record[COMM_VENDOR_IDLE] = integer_value(task->end - task->start - busy.length);
}

static void emit_operations(const struct collectives *collectives, struct traffic *traffic)
{
    for (size_t i = 0; i < collectives->count; i++) {
        const struct collective *collective = &collectives->items[i];
        const struct task *task = &collective->task;
        char room[NUMBER_ROOM];
        const struct entry entry = entry_of(collective, room);
        struct value *record = traffic_operation(traffic, &entry);

        record[COL_DEVICE] = id_value(task->queue.device);
        record[COMM_START] = integer_value(task->start);
        record[COMM_ELAPSED] = integer_value(task->end - task->start);
        if (known(collective->size))
            record[COMM_GROUP_SIZE] = collective->size;
        if (collective->subtask_count)
            measure(collective, collectives->marks_masters, record);
        job_emit(traffic->job);
    }
}

/* The name under which communication_matrix.json totals an operation: whichever of these words
 * comes first in its name. So reduceScatter goes under reduce. */
static struct value total_name(struct buffer *total, struct text name)
{
    static const char *const words[] = { "send",      "reduce",       "invalid",   "broadcast",
                                         "allreduce", "receive",      "allgather", "scatter",
                                         "alltoall",  "batchsendrecv" };
    struct text word = operation_of(name);
    /* Backwards, so that the leftmost hit is the one that stays. */
    for (size_t at = name.length; at--;)
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (text_is_nocase(
                    (struct text){ name.at + at, MIN(strlen(words[i]), name.length - at) },
                    words[i]))
                word = text_of(words[i]);
    total->length = 0;
    buffer_printf(total, "%.*s-total", TEXT_ARGS(word));
    return text_value(buffer_text(total));
}

enum { KEY_DEVICE, KEY_STEP, KEY_GROUP_ID, KEY_NAME, KEY_FROM, KEY_TO, KEY_TRANSPORT, KEY_COUNT };

struct total {
    int64_t bytes, transit;
    bool untimed;
};

static void add_to_totals(struct groups *totals, const struct collective *collective,
                          struct buffer *name)
{
    char room[NUMBER_ROOM];
    const struct entry entry = entry_of(collective, room);
    struct value key[KEY_COUNT] = { id_value(collective->task.queue.device), entry.step,
                                    entry.group_id, total_name(name, value_text(entry.name)) };

    for (size_t i = 0; i < collective->subtask_count; i++) {
        const struct subtask *subtask = &collective->subtasks[i];
        if (subtask->action == ACTION_WAIT || subtask->action == ACTION_OTHER)
            continue;
        key[KEY_FROM] = id_value(subtask->from);
        key[KEY_TO] = id_value(subtask->action == ACTION_LOCAL_COPY ? subtask->from : subtask->to);
        key[KEY_TRANSPORT] = string_value(subtask->transport);
        struct total *total = groups_get(totals, key, NULL);
        total->bytes = checked_add(total->bytes, subtask->bytes);
        total->transit = checked_add(total->transit, subtask->transit);
        total->untimed |= subtask->is_untimed;
    }
}

static void emit_links(const struct collectives *collectives, struct traffic *traffic)
{
    struct groups *totals = groups_new(KEY_COUNT, sizeof(struct total));
    struct buffer name = { 0 };
    bool untimed = false;

    for (size_t i = 0; i < collectives->count; i++)
        add_to_totals(totals, &collectives->items[i], &name);
    groups_sort(totals, NULL);
    for (size_t i = 0; i < groups_count(totals); i++) {
        const struct total *total = groups_block(totals, i);
        const struct value *key = groups_key(totals, total);
        const struct entry entry = { key[KEY_STEP], UNKNOWN, key[KEY_NAME], key[KEY_GROUP_ID] };
        struct value *record = traffic_link(traffic, &entry, key[KEY_FROM], key[KEY_TO]);
        record[COL_DEVICE] = key[KEY_DEVICE];
        record[LINK_TRANSPORT] = key[KEY_TRANSPORT];
        record[LINK_BYTES] = integer_value(total->bytes);
        record[LINK_TRANSIT] = total->untimed ? UNKNOWN : integer_value(total->transit);
        job_emit(traffic->job);
        untimed |= total->untimed;
    }
    if (untimed && job_wants(traffic->job, LINK_TRANSIT))
        diag_warn(
            "%s: some sends over RDMA have no end in the capture, so their links have no time",
            traffic->job->file->name);
    buffer_free(&name);
    groups_free(totals);
}

static void read_collectives(struct job *job, enum detail detail,
                             void (*emit)(const struct collectives *, struct traffic *))
{
    struct traffic traffic;
    traffic_init(&traffic, job);
    struct device_tables *tables =
        device_tables_fetch(job->file, (struct device_request){ detail });
    if (tables)
        emit(&tables->collectives, &traffic);
    device_tables_give_back(tables);
    traffic_free(&traffic);
}

void read_database_comm(struct job *job)
{
    bool with_subtasks = false;
    for (size_t column = COMM_BYTES; column <= COMM_VENDOR_IDLE; column++)
        with_subtasks |= job_wants(job, column);
    read_collectives(job, with_subtasks ? DETAIL_SUBTASKS : DETAIL_COLLECTIVES, emit_operations);
}

void read_database_links(struct job *job)
{
    read_collectives(job, DETAIL_SUBTASKS, emit_links);
}

/* At level 0 the subtasks are listed, but with a size of -1 and no link. */
enum coverage if_transfers_are_sized(const struct capture *capture)
{
    struct database *database = database_open(capture->files[ROLE_DATABASE]);
    bool sized = false;
    if (database) {
        struct rows *rows =
            rows_open(database, "COMMUNICATION_TASK_INFO", "size", "WHERE size > 0");
        sized = rows_next(rows);
        rows_close(rows);
    }
    return !database_close(database) || sized ? COVERS_ALL : COVERS_NOTHING;
}
