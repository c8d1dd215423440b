/* analysis.c - analysis.db: the step times and the communication files as tables. */
#include "files.h"
#include "sql.h"

static struct digits step_key(int64_t step)
{
    struct digits key;
    snprintf(key.text, sizeof key.text, "step%" PRId64, step);
    return key;
}

static struct digits group_key(const struct rank *rank, const struct collective *op)
{
    struct digits key;
    snprintf(key.text, sizeof key.text, "%" PRIu64, group_of(rank, op->team).id);
    return key;
}

static void add_steps(sqlite3 *db, const struct rank *rank)
{
    sqlite3_stmt *table = sql_table(
        db, "StepTraceTime",
        "deviceId INTEGER, step TEXT, computing NUMERIC, communication_not_overlapped NUMERIC, "
        "overlapped NUMERIC, communication NUMERIC, free NUMERIC, stage NUMERIC, bubble NUMERIC, "
        "communication_not_overlapped_and_exclude_receive NUMERIC, preparing NUMERIC");
    struct timeline timeline = timeline_of(rank);
    for (struct step step; next_step(&timeline, &step);) {
        sqlite3_bind_int(table, 1, rank->device);
        sqlite3_bind_int64(table, 2, step.id);
        for (int i = 0; i < STEP_FIGURES; i++)
            sqlite3_bind_double(table, 3 + i, (double)step.figures[i] / 1000);
        sql_add(table);
    }
}

static void add_operations(sqlite3 *db, const struct rank *rank)
{
    sqlite3_stmt *times =
        sql_table(db, "CommAnalyzerTime",
                  "hccl_op_name TEXT, group_name TEXT, start_timestamp NUMERIC, "
                  "elapse_time NUMERIC, transit_time NUMERIC, wait_time NUMERIC, "
                  "synchronization_time NUMERIC, idle_time NUMERIC, step TEXT, type TEXT");
    sqlite3_stmt *bandwidths = sql_table(
        db, "CommAnalyzerBandwidth",
        "hccl_op_name TEXT, group_name TEXT, transport_type TEXT, transit_size NUMERIC, "
        "transit_time NUMERIC, bandwidth NUMERIC, large_packet_ratio NUMERIC, "
        "package_size NUMERIC, count NUMERIC, total_duration NUMERIC, step TEXT, type TEXT");
    struct timeline timeline = timeline_of(rank);
    for (struct task task; next_task(&timeline, &task);) {
        if (!task.collective)
            continue;
        struct digits group = group_key(rank, task.collective), step = step_key(task.step);
        struct digits wait = fixed(task.peer_wait, 6);
        int64_t elapsed = task.end - task.start;
        SQL_TEXTS(times, task.name, group.text, trimmed(task.start, 3).text, fixed(elapsed, 6).text,
                  fixed(elapsed - task.peer_wait, 6).text, wait.text, wait.text, "0", step.text,
                  "collective");
        struct traffic by[TRANSPORTS];
        traffic_of(rank, &task, by);
        for (const struct traffic *t = by; t < by + TRANSPORTS; t++)
            if (t->bytes)
                SQL_TEXTS(bandwidths, task.name, group.text, t->transport, fixed(t->bytes, 6).text,
                          fixed(t->transit, 6).text, quotient(t->bytes, t->transit).text, "0",
                          fixed(t->packets ? t->bytes / t->packets : 0, 6).text,
                          fixed(t->packets, 0).text, fixed(t->packets ? t->transit : 0, 6).text,
                          step.text, "collective");
    }
}

static void add_links(sqlite3_stmt *table, const struct rank *rank, const struct matrix *matrix,
                      int op, int pick)
{
    char name[64];
    snprintf(name, sizeof name, "%s-%s", collectives[op].matrix_name, pick_names[pick]);
    for (int i = 0; i < matrix->links[op]; i++) {
        const struct matrix_cell *cell = &matrix->cells[op][pick][i];
        const struct link *link = &cell->link;
        SQL_TEXTS(table, name, group_key(rank, &collectives[op]).text, fixed(link->src, 0).text,
                  fixed(link->dst, 0).text, link->transport, fixed(link->bytes, 6).text,
                  fixed(link->transit, 6).text, quotient(link->bytes, link->transit).text,
                  step_key(matrix->step).text, "collective", cell->op_name);
    }
}

static void add_matrix(sqlite3 *db, const struct rank *rank)
{
    sqlite3_stmt *table = sql_table(
        db, "CommAnalyzerMatrix",
        "hccl_op_name TEXT, group_name TEXT, src_rank TEXT, dst_rank TEXT, transport_type TEXT, "
        "transit_size NUMERIC, transit_time NUMERIC, bandwidth NUMERIC, step TEXT, type TEXT, "
        "op_name TEXT");
    struct timeline timeline = timeline_of(rank);
    for (struct matrix matrix; next_matrix(&timeline, &matrix);)
        for (int op = 0; op < COLLECTIVES; op++)
            for (int pick = 0; pick < PICKS; pick++)
                add_links(table, rank, &matrix, op, pick);
}

void write_analysis_database(const char *path, const struct rank *rank)
{
    sqlite3 *db = sql_create(path);
    add_steps(db, rank);
    add_operations(db, rank);
    add_matrix(db, rank);
    sql_close(db);
}
