/* analysis.c - analysis.db; communication_analyzer.db, which lacks steps and kinds; and
 * cluster_analysis.db, which adds ranks. Steps and links stream; operations hold the bytes of each,
 * from the table of bandwidths. */
#include "analysis.h"
#include "../sources.h"
#include "../traffic.h"
#include "database.h"

void read_analysis_steps(struct job *job)
{
    struct database *database = database_open(job->file);
    if (!database)
        return;
    /* The times are selected in the order of the record's. A cluster's other rows are of stages. */
    enum { RANK, DEVICE, STEP, FIRST_TIME };
    const bool is_cluster = role_is_cluster(job->provider->role);
    struct rows *rows = rows_open(database, is_cluster ? CLUSTER_STEPS : "StepTraceTime",
                                  "?index ?deviceId ?step computing communication_not_overlapped "
                                  "overlapped communication free ?stage ?bubble ?preparing",
                                  is_cluster ? "WHERE type = 'rank'" : NULL);
    while (rows_next(rows)) {
        struct value *record = job_record(job);
        record[COL_RANK] = row_integer(rows, RANK);
        record[COL_DEVICE] = row_integer(rows, DEVICE);
        record[STEP_STEP] = step_number(value_text(row_text(rows, STEP)));
        for (int column = STEP_COMPUTING; column < STEP_COLUMN_COUNT; column++)
            record[column] = row_scaled(rows, FIRST_TIME + column - STEP_COMPUTING, US);
        job_emit(job);
    }
    rows_close(rows);
    database_close(database);
}

#define SIZES "CommAnalyzerBandwidth|" CLUSTER_SIZES

/* Every communication table is read with these first. */
#define ENTRY_COLUMNS "?step ?type hccl_op_name group_name ?rank_id ?rank_set "
enum { AFTER_ENTRY = 6 };

static struct entry entry_of(struct rows *rows)
{
    return (struct entry){ step_number(value_text(row_text(rows, 0))),
                           row_text(rows, 1),
                           row_text(rows, 2),
                           row_text(rows, 3),
                           row_integer(rows, 4),
                           size_of_tuple(value_text(row_text(rows, 5))) };
}

/* The table has a row for each size of packet, and each repeats its transport's totals. */
static struct groups *load_volumes(struct database *database)
{
    struct groups *volumes = groups_new(4, sizeof(struct volume));
    struct groups *seen = groups_new(5, sizeof(bool));
    struct rows *rows =
        rows_open(database, SIZES, ENTRY_COLUMNS "transport_type|band_type transit_size", NULL);
    while (rows_next(rows)) {
        const struct entry entry = entry_of(rows);
        const struct value transport = row_text(rows, AFTER_ENTRY);
        const struct value size = row_scaled(rows, AFTER_ENTRY + 1, MEGABYTE);
        const struct value key[] = { entry.rank, entry.step, entry.name, entry.group_id,
                                     transport };
        bool *counted = groups_get(seen, key, NULL);
        if (!*counted)
            volume_add(groups_get(volumes, key, NULL), value_text(transport), size.integer);
        *counted = true;
    }
    rows_close(rows);
    groups_free(seen);
    return volumes;
}

/* An operation that moved nothing has no rows of bandwidth. */
static struct value bytes_of(const struct groups *volumes, const struct entry *entry)
{
    const struct value key[] = { entry->rank, entry->step, entry->name, entry->group_id };
    const struct volume *volume = groups_find(volumes, key, NULL);
    return volume ? volume_bytes(volume) : integer_value(0);
}

static void emit_operations(struct database *database, struct traffic *traffic)
{
    const bool sized = job_wants(traffic->job, COMM_BYTES) && database_has(database, SIZES);
    struct groups *volumes = sized ? load_volumes(database) : NULL;
    struct rows *rows =
        rows_open(database, "CommAnalyzerTime|" CLUSTER_TIMES,
                  ENTRY_COLUMNS "?start_timestamp elapse_time|elapsed_time ?transit_time "
                                "?wait_time ?synchronization_time ?idle_time",
                  NULL);
    while (rows_next(rows)) {
        const struct entry entry = entry_of(rows);
        if (entry_repeats(&entry))
            continue;
        struct value *record = traffic_operation(traffic, &entry);
        record[COMM_START] = row_scaled(rows, AFTER_ENTRY, US);
        record[COMM_ELAPSED] = row_scaled(rows, AFTER_ENTRY + 1, MS);
        record[COMM_VENDOR_TRANSIT] = row_scaled(rows, AFTER_ENTRY + 2, MS);
        record[COMM_VENDOR_WAIT] = row_scaled(rows, AFTER_ENTRY + 3, MS);
        record[COMM_VENDOR_SYNC] = row_scaled(rows, AFTER_ENTRY + 4, MS);
        record[COMM_VENDOR_IDLE] = row_scaled(rows, AFTER_ENTRY + 5, MS);
        record[COMM_BYTES] = sized ? bytes_of(volumes, &entry) : UNKNOWN;
        job_emit(traffic->job);
    }
    rows_close(rows);
    groups_free(volumes);
}

static void emit_links(struct database *database, struct traffic *traffic)
{
    struct rows *rows =
        rows_open(database, "CommAnalyzerMatrix|" CLUSTER_MATRIX,
                  ENTRY_COLUMNS "src_rank dst_rank transport_type transit_size transit_time", NULL);
    while (rows_next(rows)) {
        const struct entry entry = entry_of(rows);
        if (entry_repeats(&entry))
            continue;
        const struct value from = row_integer(rows, AFTER_ENTRY);
        const struct value to = row_integer(rows, AFTER_ENTRY + 1);
        struct value *record = traffic_link(traffic, &entry, from, to);
        record[LINK_TRANSPORT] = row_text(rows, AFTER_ENTRY + 2);
        record[LINK_BYTES] = row_scaled(rows, AFTER_ENTRY + 3, MEGABYTE);
        record[LINK_TRANSIT] = row_scaled(rows, AFTER_ENTRY + 4, MS);
        job_emit(traffic->job);
    }
    rows_close(rows);
}

static void read_analysis(struct job *job, void (*emit)(struct database *, struct traffic *))
{
    struct database *database = database_open(job->file);
    struct traffic traffic;
    if (!database)
        return;
    traffic_init(&traffic, job);
    emit(database, &traffic);
    traffic_free(&traffic);
    database_close(database);
}

void read_analysis_comm(struct job *job)
{
    read_analysis(job, emit_operations);
}

void read_analysis_links(struct job *job)
{
    read_analysis(job, emit_links);
}
