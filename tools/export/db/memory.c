/* memory.c - memory records, tensors and modules from a database, as the text files have
 * them. Holds the database's strings and, for raw events, one block for each address. */
#include "../blocks.h"
#include "../sources.h"
#include "database.h"

struct session {
    struct job *job;
    struct database *database;
    struct names *strings, *modules;
    struct value origin;
    struct buffer name;
    bool has_streams; /* whether the tensors' table has that column */
};

/* Whether any memory table has a time in the span; if none has, `earliest` has seen them all.
 * In a sound database the first row settles it. */
static bool has_time_in(struct database *database, struct range span, struct earliest *earliest)
{
    static const char *const tables[] = { "NPU_MEM", "MEMORY_RECORD", "NPU_MODULE_MEM", "OP_MEMORY",
                                          "NPU_OP_MEM" };
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(tables) && !found; i++) {
        struct rows *rows =
            rows_open(database, tables[i], "?timestamp|timestampNs|allocationTime", NULL);
        /* Read as text, since a bad time is for the reader of its own table to report. */
        for (int64_t time; !found && rows_next(rows);) {
            if (!parse_scaled(value_text(row_text(rows, 0)), NS, &time))
                continue;
            found = span.min <= time && time <= span.max;
            earliest_note(earliest, integer_value(time));
        }
        rows_close(rows);
    }
    return found;
}

/* The start of the session, unless the memory tables come from another run or another clock. */
static struct value find_origin(struct database *database, const char *name)
{
    struct rows *rows = rows_open(database, "SESSION_TIME_INFO", "startTimeNs ?endTimeNs", NULL);
    const bool has_session = rows_next(rows);
    const struct value start = has_session ? row_integer(rows, 0) : UNKNOWN;
    const struct value end = has_session ? row_integer(rows, 1) : UNKNOWN;
    rows_close(rows);

    const struct range session = { .min = start.integer,
                                   .max = end.integer > start.integer ? end.integer : INT64_MAX };
    struct earliest earliest = { 0 };
    if (!known(start) || has_time_in(database, session, &earliest) || !known(earliest.nonzero))
        return start;
    diag_caution("%s: no memory record lies within the profiling session, so they do not line up "
                 "with the kernels; time zero is the first of them",
                 name);
    return earliest.nonzero;
}

static void read_session(struct job *job, void (*read)(struct session *session))
{
    struct session session = { .job = job, .database = database_open(job->file) };
    if (!session.database)
        return;
    session.strings = names_load(session.database, "STRING_IDS");
    session.origin = find_origin(session.database, job->file->name);

    read(&session);
    buffer_free(&session.name);
    names_free(session.strings);
    database_close(session.database);
}

static struct value row_string(const struct session *session, struct rows *rows, int column)
{
    return names_find(session->strings, row_integer(rows, column));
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
        struct value reserved = row_integer(rows, HBM);
        if (__builtin_add_overflow(reserved.integer, row_integer(rows, DDR).integer,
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

static void emit_record(void *context, struct rows *rows)
{
    enum { COMPONENT, TIME, ALLOCATED, RESERVED, ACTIVE, STREAM, DEVICE };
    const struct session *session = context;
    struct value *record = job_record(session->job);
    record[COL_DEVICE] = row_integer(rows, DEVICE);
    record[MEMORY_COMPONENT] = row_string(session, rows, COMPONENT);
    record[MEMORY_STREAM] = row_integer(rows, STREAM);
    record[MEMORY_TIME] = row_integer(rows, TIME);
    record[MEMORY_ALLOCATED] = row_integer(rows, ALLOCATED);
    record[MEMORY_RESERVED] = row_integer(rows, RESERVED);
    record[MEMORY_ACTIVE] = row_integer(rows, ACTIVE);
    record[MEMORY_ORIGIN] = session->origin;
    /* The graph engine does not measure it, and the database stores 0. */
    if (text_is(value_text(record[MEMORY_COMPONENT]), "GE") && !record[MEMORY_ACTIVE].integer)
        record[MEMORY_ACTIVE] = UNKNOWN;
    job_emit(session->job);
}

static void emit_memory(struct session *session)
{
    emit_process_samples(session);
    /* msprof alone writes only the graph engine's raw events. */
    rows_each(session->database, "MEMORY_RECORD|NPU_OP_MEM",
              "component timestamp|timestampNs totalAllocated|totalAllocate "
              "totalReserved|totalReserve ?totalActive ?streamPtr ?deviceId",
              emit_record, session);
}

static void emit_tensor(void *context, struct rows *rows)
{
    /* The figures are selected in the order of the record's columns, from TENSOR_BYTES on. */
    enum { NAME, DEVICE, FIRST_FIGURE };
    struct session *session = context;
    struct value *record = job_record(session->job);
    for (int column = TENSOR_BYTES; column <= TENSOR_RELEASE_ACTIVE; column++)
        if (column <= TENSOR_DURATION || column == TENSOR_RELEASE_RESERVED ||
            job_wants(session->job, (size_t)column))
            record[column] = row_integer(rows, FIRST_FIGURE + column - TENSOR_BYTES);
    /* torch_npu 6.0.RC1 stores the two durations in each other's columns, so the times decide. */
    measure_life(record, TENSOR_DURATION, TENSOR_RELEASE);
    measure_life(record, TENSOR_ACTIVE_DURATION, TENSOR_ACTIVE_RELEASE);
    record[COL_DEVICE] = row_integer(rows, DEVICE);
    record[TENSOR_NAME] = row_string(session, rows, NAME);
    if (session->has_streams && !known(record[TENSOR_STREAM]))
        record[TENSOR_NAME] = engine_name(session, record[TENSOR_NAME]);
    record[TENSOR_ORIGIN] = session->origin;
    job_emit(session->job);
}

static void emit_tensors(struct session *session)
{
    session->has_streams = database_has_column(session->database, "OP_MEMORY", "streamPtr");
    rows_each(
        session->database, "OP_MEMORY",
        "name ?deviceId size ?streamPtr allocationTime releaseTime ?activeReleaseTime ?duration "
        "?activeDuration ?allocationTotalAllocated ?allocationTotalReserved ?allocationTotalActive "
        "?releaseTotalAllocated ?releaseTotalReserved ?releaseTotalActive",
        emit_tensor, session);
}

static void complete_block(void *context, struct value *tensor)
{
    struct session *session = context;
    tensor[TENSOR_NAME] = engine_name(session, tensor[TENSOR_NAME]);
    tensor[TENSOR_ORIGIN] = session->origin;
}

static void emit_paired_events(struct session *session)
{
    enum { NAME, ADDRESS, TYPE, SIZE, TIME, ALLOCATED, RESERVED, DEVICE };
    struct names *types = load_event_types(session);
    struct blocks blocks = { session->job, complete_block, session };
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
        const struct block_event event = { .type = releases ? RELEASE : ALLOCATION,
                                           .device = row_integer(rows, DEVICE),
                                           .name = row_string(session, rows, NAME),
                                           .bytes = row_integer(rows, SIZE),
                                           .time = row_integer(rows, TIME),
                                           .allocated = row_integer(rows, ALLOCATED),
                                           .reserved = row_integer(rows, RESERVED) };
        blocks_add(&blocks, row_integer(rows, ADDRESS), event);
    }
    rows_close(rows);
    blocks_finish(&blocks);
    names_free(types);
}

static void emit_module(void *context, struct rows *rows)
{
    enum { MODULE, TIME, RESERVED, DEVICE };
    const struct session *session = context;
    const struct value id = row_integer(rows, MODULE);
    struct value name = names_find(session->modules, id);
    char digits[NUMBER_ROOM];
    if (!known(name) && known(id)) /* a module newer than the table of names */
        name = text_value(
            (struct text){ digits, (size_t)(print_integer(digits, id.integer) - digits) });

    struct value *record = job_record(session->job);
    record[COL_DEVICE] = row_integer(rows, DEVICE);
    record[MODULE_COMPONENT] = name;
    record[MODULE_TIME] = row_integer(rows, TIME);
    record[MODULE_RESERVED] = row_integer(rows, RESERVED);
    record[MODULE_ORIGIN] = session->origin;
    job_emit(session->job);
}

static void emit_modules(struct session *session)
{
    session->modules = names_load(session->database, "ENUM_MODULE");
    rows_each(session->database, "NPU_MODULE_MEM", "moduleId timestampNs totalReserved ?deviceId",
              emit_module, session);
    names_free(session->modules);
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
