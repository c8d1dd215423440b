/* slices.c - reads a long table on several threads. Most of a scan's time is SQLite's, so each
 * thread has SQLite decode a range of rowids, on a connection of its own, and the caller's thread
 * takes the rows in order. Holds three slices of 256 KiB for each thread. */
#include "connection.h"

enum { SLICE_BYTES = 256 << 10, SLICES_PER_THREAD = 3, LEAST_ROW_BYTES = 8 };

struct slice {
    int64_t limit; /* the rowid at which the next slice starts */
    struct value *cells;
    size_t count, capacity; /* of rows */
    struct arena texts;
    /* The rowids of the first row that was met, and of the first at or past the limit. */
    struct value first, following;
    bool is_read, failed;
};

struct scan {
    struct rows *rows;
    row_function *take;
    void *context;
    char *query;
    int64_t least_rowid;
    size_t slice_rows, slice_count;
    struct value expected; /* the rowid of the next row to take; unknown after the last */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct slice ring[MAX_CONNECTIONS * SLICES_PER_THREAD];
    size_t ring_size, claimed, taken;
    bool is_over;
};

static _Thread_local struct slice *filling;

/* The first argument is the rowid. Only an error can stop an aggregate function. */
static void keep_row(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    struct slice *slice = filling;
    const int64_t rowid = sqlite3_value_int64(arguments[0]);
    if (!slice->count)
        slice->first = integer_value(rowid);
    if (rowid >= slice->limit || slice->count == slice->capacity) {
        slice->following = integer_value(rowid);
        sqlite3_result_error_code(call, SQLITE_ABORT);
        return;
    }
    struct value *cell = slice->cells + slice->count++ * (size_t)(count - 1);
    for (int i = 1; i < count; i++, cell++) {
        read_cell(cell, arguments[i]);
        if (cell->tag == TAG_TEXT)
            *cell = value_copy(&slice->texts, *cell);
    }
}

static void read_slice(const struct scan *scan, sqlite3_stmt *statement, size_t number,
                       struct slice *slice)
{
    const int64_t start = scan->least_rowid + (int64_t)(number * scan->slice_rows);
    slice->limit = start + (int64_t)scan->slice_rows;
    slice->count = 0;
    slice->first = slice->following = UNKNOWN;
    arena_reset(&slice->texts);
    filling = slice;
    sqlite3_bind_int64(statement, 1, number ? start : INT64_MIN);
    slice->failed = sqlite3_step(statement) != SQLITE_ROW && !known(slice->following);
    sqlite3_reset(statement);
}

/* In a damaged table a search for a rowid can go astray, so a slice counts only if it starts with
 * the row at which the one before it stopped. Returns whether to go on. */
static bool take_slice(struct scan *scan, const struct slice *slice)
{
    if (slice->failed || !value_is(slice->first, scan->expected.integer))
        return false;
    for (size_t i = 0; i < slice->count; i++) {
        rows_advance(scan->rows, slice->cells + i * scan->rows->width);
        scan->take(scan->context, scan->rows);
    }
    scan->expected = slice->following;
    return known(scan->expected) && scan->taken + 1 < scan->slice_count;
}

/* Every thread reads slices, but the caller's prefers to take the next one that is read. */
static void work(void *context, unsigned worker)
{
    struct scan *scan = context;
    sqlite3 *handle = connection_for_worker(scan->rows->database, worker);
    sqlite3_stmt *statement = NULL;
    if (handle && connection_add_aggregate(handle, "keep", keep_row, NULL))
        sqlite3_prepare_v2(handle, scan->query, -1, &statement, NULL);

    pthread_mutex_lock(&scan->lock);
    scan->is_over |= !statement && worker == 0;
    while (statement && !scan->is_over) {
        struct slice *slice = &scan->ring[scan->taken % scan->ring_size];
        if (worker == 0 && slice->is_read) {
            pthread_mutex_unlock(&scan->lock);
            const bool goes_on = take_slice(scan, slice);
            pthread_mutex_lock(&scan->lock);
            slice->is_read = false;
            scan->taken++;
            scan->is_over = !goes_on;
        } else if (scan->claimed < MIN(scan->taken + scan->ring_size, scan->slice_count)) {
            const size_t number = scan->claimed++;
            slice = &scan->ring[number % scan->ring_size];
            pthread_mutex_unlock(&scan->lock);
            read_slice(scan, statement, number, slice);
            pthread_mutex_lock(&scan->lock);
            slice->is_read = true;
        } else {
            pthread_cond_wait(&scan->changed, &scan->lock);
            continue;
        }
        pthread_cond_broadcast(&scan->changed);
    }
    pthread_cond_broadcast(&scan->changed);
    pthread_mutex_unlock(&scan->lock);
    sqlite3_finalize(statement);
}

/* Not given if the table has no rowids or no rows, or is damaged. */
static struct range rowids_of(const struct rows *rows)
{
    struct range rowids = { 0 };
    char *namesake = connection_column(rows->database, rows->table, text_of("rowid"));
    char *query = format("SELECT (SELECT min(_rowid_) FROM %s NOT INDEXED), "
                         "(SELECT max(_rowid_) FROM %s NOT INDEXED)",
                         rows->table, rows->table);
    sqlite3_stmt *statement = NULL;
    if (!namesake && !sqlite3_prepare_v2(rows->database->handles[0], query, -1, &statement, NULL) &&
        sqlite3_step(statement) == SQLITE_ROW)
        rowids = (struct range){ sqlite3_column_type(statement, 0) == SQLITE_INTEGER,
                                 sqlite3_column_int64(statement, 0),
                                 sqlite3_column_int64(statement, 1) };
    sqlite3_finalize(statement);
    free(query);
    free(namesake);
    return rowids;
}

/* Not if the table is short, or its rowids lie so far apart that most slices would be empty. */
static bool is_worth_slicing(const struct scan *scan, struct range rowids)
{
    const int128 span = (int128)rowids.max - rowids.min;
    return rowids.given && span >= 2 * (int128)scan->slice_rows &&
           span <= scan->rows->database->size / LEAST_ROW_BYTES && rowids.max < INT64_MAX / 2;
}

/* The tests make slices tiny, to put their ends everywhere. */
static size_t slice_bytes(void)
{
    const char *setting = getenv("PROF_CHUNK_BYTES");
    int64_t size;
    return setting && parse_integer(text_of(setting), &size) && size > 0
               ? (size_t)MIN(size, SLICE_BYTES)
               : SLICE_BYTES;
}

bool slices_read(struct rows *rows, row_function *take, void *context)
{
    const unsigned threads = rows->database->threads;
    const size_t row_bytes = rows->width * sizeof(struct value);
    const struct range rowids = threads > 1 ? rowids_of(rows) : (struct range){ 0 };
    struct scan scan = { rows,
                         take,
                         context,
                         .least_rowid = rowids.min,
                         .slice_rows = MAX(1, slice_bytes() / row_bytes),
                         .expected = integer_value(rowids.min),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER,
                         .ring_size = (size_t)threads * SLICES_PER_THREAD };
    if (!is_worth_slicing(&scan, rowids))
        return false;
    scan.slice_count = (size_t)(rowids.max - rowids.min) / scan.slice_rows + 1;
    scan.query = format("SELECT keep(_rowid_, %s) FROM %s NOT INDEXED WHERE _rowid_ >= ?",
                        rows->selected, rows->table);
    for (struct slice *slice = scan.ring; slice < scan.ring + scan.ring_size; slice++)
        *slice = (struct slice){ .cells = reallocate(NULL, scan.slice_rows, row_bytes),
                                 .capacity = scan.slice_rows };
    threads_run(threads, work, &scan);
    for (struct slice *slice = scan.ring; slice < scan.ring + scan.ring_size; slice++) {
        free(slice->cells);
        arena_free(&slice->texts);
    }
    free(scan.query);
    return !known(scan.expected);
}
