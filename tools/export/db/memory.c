/* memory.c - memory records, tensors and modules from a database, as the text files have
 * them. Holds the database's strings and, for raw events, one block for each address. */
#include "../sources.h"
#include "database.h"

struct session {
    struct job *job;
    struct database *database;
    struct names *strings;
    struct value origin;
    struct buffer name;
};

static void read_session(struct job *job, void (*read)(struct session *session))
{
    struct session session = { .job = job, .database = database_open(job->file) };
    if (!session.database)
        return;
    session.strings = names_load(session.database, "STRING_IDS");
    struct rows *rows = rows_open(session.database, "SESSION_TIME_INFO", "startTimeNs", NULL);
    if (rows_next(rows))
        session.origin = row_integer(rows, 0);
    rows_close(rows);

    read(&session);
    buffer_free(&session.name);
    names_free(session.strings);
    database_close(session.database);
}

static struct value row_string(const struct session *session, struct rows *rows, int column)
{
    return names_find(session->strings, row_integer(rows, column));
}

/* Sizes are declared NUMERIC, and may be stored as reals. */
static struct value row_bytes(struct rows *rows, int column)
{
    return row_scaled(rows, column, 1);
}

/* The text files put cann:: before the names of the graph engine's blocks. */
static struct value engine_name(struct session *session, struct value name)
{
    if (!known(name) || text_starts(value_text(name), "cann::"))
        return name;
    session->name.length = 0;
    buffer_printf(&session->name, "cann::%.*s", TEXT_ARGS(value_text(name)));
    return text_value(buffer_text(&session->name));
}

/* The names of event types, which early databases keep in ENUM_MEMORY; NULL if in STRING_IDS. */
static struct names *load_event_types(const struct session *session)
{
    const bool apart = database_has(session->database, "ENUM_MEMORY");
    return apart ? names_load(session->database, "ENUM_MEMORY") : NULL;
}

static bool row_is(const struct session *session, const struct names *types, struct rows *rows,
                   int column, const char *type)
{
    const struct value name =
        names_find(types ? types : session->strings, row_integer(rows, column));
    return text_is(value_text(name), type);
}

static void emit_process_samples(struct session *session)
{
    enum { TYPE, HBM, DDR, TIME, DEVICE };
    struct names *types = load_event_types(session);
    struct rows *rows =
        rows_open(session->database, "NPU_MEM", "type hbm ?ddr timestampNs ?deviceId", NULL);
    while (rows_next(rows)) {
        if (!row_is(session, types, rows, TYPE, "app"))
            continue;
        struct value reserved = row_bytes(rows, HBM);
        if (__builtin_add_overflow(reserved.integer, row_bytes(rows, DDR).integer,
                                   &reserved.integer)) {
            row_reject(rows, "hbm and ddr add up to more than 64 bits hold");
            continue;
        }
        struct value *record = job_record(session->job);
        record[COL_DEVICE] = row_integer(rows, DEVICE);
        record[MEMORY_COMPONENT] = string_value("APP");
        record[MEMORY_TIME] = row_integer(rows, TIME);
        record[MEMORY_RESERVED] = known(reserved) ? reserved : UNKNOWN;
        record[MEMORY_ORIGIN] = session->origin;
        job_emit(session->job);
    }
    rows_close(rows);
    names_free(types);
}

static void emit_memory(struct session *session)
{
    enum { COMPONENT, TIME, ALLOCATED, RESERVED, ACTIVE, STREAM, DEVICE };
    emit_process_samples(session);

    /* msprof alone writes only the graph engine's raw events. */
    const bool parsed = database_has(session->database, "MEMORY_RECORD");
    struct rows *rows = rows_open(session->database, parsed ? "MEMORY_RECORD" : "NPU_OP_MEM",
                                  "component timestamp|timestampNs totalAllocated|totalAllocate "
                                  "totalReserved|totalReserve ?totalActive ?streamPtr ?deviceId",
                                  NULL);
    while (rows_next(rows)) {
        struct value *record = job_record(session->job);
        record[COL_DEVICE] = row_integer(rows, DEVICE);
        record[MEMORY_COMPONENT] = row_string(session, rows, COMPONENT);
        record[MEMORY_STREAM] = row_integer(rows, STREAM);
        record[MEMORY_TIME] = row_integer(rows, TIME);
        record[MEMORY_ALLOCATED] = row_bytes(rows, ALLOCATED);
        record[MEMORY_RESERVED] = row_bytes(rows, RESERVED);
        record[MEMORY_ACTIVE] = row_bytes(rows, ACTIVE);
        record[MEMORY_ORIGIN] = session->origin;
        /* The graph engine does not measure it, and the database stores 0. */
        if (text_is(value_text(record[MEMORY_COMPONENT]), "GE") && !record[MEMORY_ACTIVE].integer)
            record[MEMORY_ACTIVE] = UNKNOWN;
        job_emit(session->job);
    }
    rows_close(rows);
}

/* torch_npu 6.0.RC1 stores the two durations in each other's columns, so the times decide. */
static void measure_life(struct value *tensor, size_t duration, size_t end)
{
    int64_t length;
    if (known(tensor[TENSOR_ALLOC]) && known(tensor[end]) &&
        !__builtin_sub_overflow(tensor[end].integer, tensor[TENSOR_ALLOC].integer, &length))
        tensor[duration] = integer_value(length);
}

static void emit_tensors(struct session *session)
{
    /* The figures are selected in the order of the record's columns, from TENSOR_BYTES on. */
    enum { NAME, DEVICE, FIRST_FIGURE };
    const bool has_streams = database_has_column(session->database, "OP_MEMORY", "streamPtr");
    struct rows *rows = rows_open(
        session->database, "OP_MEMORY",
        "name ?deviceId size ?streamPtr allocationTime releaseTime ?activeReleaseTime ?duration "
        "?activeDuration ?allocationTotalAllocated ?allocationTotalReserved ?allocationTotalActive "
        "?releaseTotalAllocated ?releaseTotalReserved ?releaseTotalActive",
        NULL);
    while (rows_next(rows)) {
        struct value *record = job_record(session->job);
        for (int column = TENSOR_BYTES; column <= TENSOR_RELEASE_ACTIVE; column++)
            if (column <= TENSOR_DURATION || column == TENSOR_RELEASE_RESERVED ||
                job_wants(session->job, (size_t)column))
                record[column] = row_scaled(rows, FIRST_FIGURE + column - TENSOR_BYTES, 1);
        measure_life(record, TENSOR_DURATION, TENSOR_RELEASE);
        measure_life(record, TENSOR_ACTIVE_DURATION, TENSOR_ACTIVE_RELEASE);
        record[COL_DEVICE] = row_integer(rows, DEVICE);
        record[TENSOR_NAME] = row_string(session, rows, NAME);
        if (has_streams && !known(record[TENSOR_STREAM]))
            record[TENSOR_NAME] = engine_name(session, record[TENSOR_NAME]);
        record[TENSOR_ORIGIN] = session->origin;
        job_emit(session->job);
    }
    rows_close(rows);
}

/* A row of NPU_OP_MEM. */
struct event {
    enum { NO_EVENT, ALLOCATION, RELEASE } type;
    struct value device, name, bytes, time, allocated, reserved;
};

static void emit_block(struct session *session, struct event alloc, struct event release)
{
    const struct event *first = alloc.type ? &alloc : &release;
    struct value *record = job_record(session->job);
    record[COL_DEVICE] = first->device;
    record[TENSOR_NAME] = engine_name(session, first->name);
    record[TENSOR_BYTES] = first->bytes;
    record[TENSOR_ALLOC] = alloc.time;
    record[TENSOR_ALLOC_ALLOCATED] = alloc.allocated;
    record[TENSOR_ALLOC_RESERVED] = alloc.reserved;
    record[TENSOR_RELEASE] = release.time;
    record[TENSOR_RELEASE_ALLOCATED] = release.allocated;
    record[TENSOR_RELEASE_RESERVED] = release.reserved;
    record[TENSOR_ORIGIN] = session->origin;
    measure_life(record, TENSOR_DURATION, TENSOR_RELEASE);
    job_emit(session->job);
}

static void emit_unpaired(struct session *session, struct event event)
{
    const struct event none = { .type = NO_EVENT };
    if (event.type == ALLOCATION)
        emit_block(session, event, none);
    else if (event.type == RELEASE)
        emit_block(session, none, event);
}

/* Pairs `next` with the event that is waiting at its address, and returns the event left waiting.
 * Within one tick of the clock, a block's release may be stored before its allocation. */
static struct event pair(struct session *session, struct event waiting, struct event next)
{
    if (waiting.type == ALLOCATION && next.type == RELEASE) {
        emit_block(session, waiting, next);
    } else if (waiting.type == RELEASE && next.type == ALLOCATION &&
               value_compare(waiting.time, next.time) == 0) {
        emit_block(session, next, waiting);
    } else {
        emit_unpaired(session, waiting);
        return next;
    }
    return (struct event){ .type = NO_EVENT };
}

static void emit_paired_events(struct session *session)
{
    enum { NAME, ADDRESS, TYPE, SIZE, TIME, ALLOCATED, RESERVED, DEVICE };
    struct names *types = load_event_types(session);
    struct groups *by_address = groups_new(2, sizeof(struct event));
    struct rows *rows =
        rows_open(session->database, "NPU_OP_MEM",
                  "operatorName addr type size timestampNs totalAllocate totalReserve ?deviceId",
                  "ORDER BY timestampNs");
    while (rows_next(rows)) {
        const bool releases = row_is(session, types, rows, TYPE, "release");
        if (!releases && !row_is(session, types, rows, TYPE, "allocate")) {
            row_reject(rows, "type: expected allocate or release");
            continue;
        }
        const struct event event = { .type = releases ? RELEASE : ALLOCATION,
                                     .device = row_integer(rows, DEVICE),
                                     .name = row_string(session, rows, NAME),
                                     .bytes = row_bytes(rows, SIZE),
                                     .time = row_integer(rows, TIME),
                                     .allocated = row_bytes(rows, ALLOCATED),
                                     .reserved = row_bytes(rows, RESERVED) };
        const struct value address[] = { event.device, row_integer(rows, ADDRESS) };
        struct event *waiting = groups_get(by_address, address, NULL);
        *waiting = pair(session, *waiting, event);
    }
    rows_close(rows);

    for (size_t i = 0; i < groups_count(by_address); i++)
        emit_unpaired(session, *(const struct event *)groups_block(by_address, i));
    groups_free(by_address);
    names_free(types);
}

static void emit_modules(struct session *session)
{
    enum { MODULE, TIME, RESERVED, DEVICE };
    struct names *modules = names_load(session->database, "ENUM_MODULE");
    struct rows *rows = rows_open(session->database, "NPU_MODULE_MEM",
                                  "moduleId timestampNs totalReserved ?deviceId", NULL);
    while (rows_next(rows)) {
        const struct value id = row_integer(rows, MODULE);
        struct value name = names_find(modules, id);
        char digits[NUMBER_ROOM];
        if (!known(name) && known(id)) /* a module newer than the table of names */
            name = text_value(
                (struct text){ digits, (size_t)(print_integer(digits, id.integer) - digits) });

        struct value *record = job_record(session->job);
        record[COL_DEVICE] = row_integer(rows, DEVICE);
        record[MODULE_COMPONENT] = name;
        record[MODULE_TIME] = row_integer(rows, TIME);
        record[MODULE_RESERVED] = row_bytes(rows, RESERVED);
        record[MODULE_ORIGIN] = session->origin;
        job_emit(session->job);
    }
    rows_close(rows);
    names_free(modules);
}

void read_database_memory(struct job *job)
{
    read_session(job, emit_memory);
}

void read_database_tensors(struct job *job)
{
    read_session(job, emit_tensors);
}

void read_database_memory_events(struct job *job)
{
    read_session(job, emit_paired_events);
}

void read_database_modules(struct job *job)
{
    read_session(job, emit_modules);
}
