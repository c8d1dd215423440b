/* slices.c - reads a long table on several threads. Most of a scan's time is SQLite's, so each
 * thread has SQLite decode a slice of the rows, on a connection of its own, and then takes them in
 * its turn. Each holds one slice of 512 KiB, which stays in its core's cache.
 *
 * A slice starts at a rowid, and reads one row too many. The next slice counts only if it starts
 * with that row, since a search can go astray in a damaged table.
 *
 * Fetching each row's rowid costs a sixth more. So the first attempt assumes that the rowids have
 * no gaps, and ends a slice after a number of rows. After a gap, the next slice starts too early,
 * with one of those rows. That is noticed, provided that none of them looks like the extra row. If
 * it happens, or one does, a second attempt fetches the rowids. */
#include "pass.h"

/* A long table has numbers. One that has much text instead is left to the plain scan. */
enum { SLICE_BYTES = 512 * KIB, MAX_TEXT_BYTES = 2 * MIB };

struct scan {
    struct pass *pass;
    bool has_rowids;        /* as a last cell in each row */
    size_t width, capacity; /* a row's cells, and a slice's rows before the extra one */
    char *query;
    struct buffer *messages; /* where the caller holds its own */

    pthread_mutex_t lock;
    struct range unclaimed; /* rowids */
    uint64_t next_ticket;

    struct turn turn;
    struct value *expected; /* the next row to take, once there has been a first */
    bool has_begun, is_complete;
    atomic_bool is_over;
};

struct slice {
    struct scan *scan;
    uint64_t ticket;
    int64_t start, limit; /* its rowids; the next slice starts at the limit */
    size_t taken;         /* rows */

    struct value *cells, *end, *full; /* the rows so far, and the end of their room */
    struct arena texts;
    size_t text_bytes;
    bool has_rowids; /* a copy of the scan's, whose cache line the other threads write */
    bool has_extra_row;
};

/* All texts look alike, since the expected row outlasts its own. */
static bool look_alike(const struct value *a, const struct value *b, size_t width)
{
    for (size_t i = width; i--;)
        if ((a[i].integer != b[i].integer && a[i].tag != TAG_TEXT) || a[i].tag != b[i].tag)
            return false;
    return true;
}

static bool is_unique(const struct slice *slice, const struct value *extra, size_t width)
{
    for (const struct value *row = slice->cells; row < extra; row += width)
        if (look_alike(row, extra, width))
            return false;
    return true;
}

/* Waits for the slice's turn, and ends the scan if its rows cannot be trusted. */
static void take_rows(struct slice *slice, bool is_read)
{
    struct scan *scan = slice->scan;
    const size_t width = scan->width;
    const struct value *end = slice->end - (slice->has_extra_row ? width : 0);
    is_read &= slice->end > slice->cells && (!slice->has_extra_row || is_unique(slice, end, width));
    turn_wait(&scan->turn, slice->ticket);
    if (!is_read || scan->is_over ||
        (scan->has_begun && !look_alike(slice->cells, scan->expected, width))) {
        scan->is_over = true;
        return;
    }
    struct buffer *before = diag_hold(scan->messages);
    for (const struct value *row = slice->cells; row < end; row += width)
        pass_on(scan->pass, row);
    diag_hold(before);
    slice->taken += (size_t)(end - slice->cells) / width;
    scan->has_begun = true;
    if (slice->has_extra_row)
        memcpy(scan->expected, end, width * sizeof *end);
    else
        scan->is_over = scan->is_complete = true;
}

/* Where the rowids lie closer than was thought, the slice keeps its turn and fills up again. Only
 * an error can stop an aggregate function. */
RARE void take_full_slice(struct slice *slice, sqlite3_context *call)
{
    const size_t width = slice->scan->width;
    slice->has_extra_row = true;
    take_rows(slice, true);
    if (slice->scan->is_over || !slice->has_rowids || slice->end[-1].integer >= slice->limit) {
        sqlite3_result_error_code(call, SQLITE_ABORT);
        return;
    }
    memmove(slice->cells, slice->end - width, width * sizeof *slice->cells);
    slice->end = slice->cells + width;
    slice->has_extra_row = false;
}

RARE void keep_text(struct slice *slice, struct value *cell, sqlite3_context *call)
{
    *cell = value_copy(&slice->texts, *cell);
    slice->text_bytes += cell->length;
    if (slice->text_bytes > MAX_TEXT_BYTES)
        sqlite3_result_error_code(call, SQLITE_ABORT);
}

/* Asking SQLite for a function's data would be one more call for each row. */
static _Thread_local struct slice *filling;

static void keep_row(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    struct slice *slice = filling;
    struct value *cell = slice->end;
    for (int i = 0; i < count; i++, cell++) {
        read_cell(cell, arguments[i]);
        if (cell->tag == TAG_TEXT)
            keep_text(slice, cell, call);
    }
    slice->end = cell;
    if (cell == slice->full || (slice->has_rowids && cell[-1].integer >= slice->limit))
        take_full_slice(slice, call);
}

static void read_slice(struct slice *slice, sqlite3_stmt *statement)
{
    slice->taken = slice->text_bytes = 0;
    slice->end = slice->cells;
    slice->has_extra_row = false;
    arena_reset(&slice->texts);
    sqlite3_bind_int64(statement, 1, slice->ticket ? slice->start : INT64_MIN);
    const bool is_read = sqlite3_step(statement) == SQLITE_ROW;
    sqlite3_reset(statement);
    if (!slice->has_extra_row)
        take_rows(slice, is_read);
    turn_pass(&slice->scan->turn);
}

/* Where rowids have gaps, a thread's next slice is as wide as would have filled two thirds of its
 * last, but at most twice as wide. */
static double next_width(const struct scan *scan, const struct slice *last)
{
    const double aim = (double)scan->capacity * 2 / 3, width = (double)(last->limit - last->start);
    if (!scan->has_rowids || width == 0)
        return (double)scan->capacity;
    return 1 + width * aim / MAX((double)last->taken, aim / 2);
}

static bool claim_next(struct scan *scan, struct slice *slice)
{
    const double width = next_width(scan, slice);
    pthread_mutex_lock(&scan->lock);
    const int64_t left = scan->unclaimed.max + 1 - scan->unclaimed.min;
    slice->ticket = scan->next_ticket++;
    slice->start = scan->unclaimed.min;
    slice->limit = slice->start + (width < (double)left ? MIN((int64_t)width, left) : left);
    scan->unclaimed.min = slice->limit;
    pthread_mutex_unlock(&scan->lock);
    return left > 0;
}

/* SQLite finds fault with a page only as it enters the cache, and the plain scan that follows
 * damage must find it again to report it. */
static void finish(sqlite3 *handle, sqlite3_stmt *statement)
{
    sqlite3_finalize(statement);
    if (handle)
        sqlite3_db_release_memory(handle);
}

static void work(void *context, unsigned worker)
{
    struct scan *scan = context;
    const size_t room = (scan->capacity + 1) * scan->width;
    struct slice slice = { scan, .has_rowids = scan->has_rowids,
                           .cells = reallocate(NULL, room, sizeof *slice.cells) };
    slice.full = slice.cells + room;
    sqlite3 *handle = connection_for_worker(scan->pass->rows->database, worker);
    sqlite3_stmt *statement = NULL;
    if (handle && connection_add_aggregate(handle, "keep", keep_row, NULL))
        sqlite3_prepare_v2(handle, scan->query, -1, &statement, NULL);
    filling = &slice;
    while (statement && !scan->is_over && claim_next(scan, &slice))
        read_slice(&slice, statement);
    filling = NULL;
    finish(handle, statement);
    arena_free(&slice.texts);
    free(slice.cells);
}

/* Not given if the table has no rowids or is damaged, or if they are too large to reckon with. */
static struct range rowids_of(const struct rows *rows)
{
    struct range rowids = { 0 };
    /* A column of that name would hide them. */
    if (database_has_column(rows->database, rows->table, "rowid"))
        return rowids;
    char *query = format("SELECT (SELECT min(_rowid_) FROM %s NOT INDEXED), "
                         "(SELECT max(_rowid_) FROM %s NOT INDEXED)",
                         rows->table, rows->table);
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(rows->database->handles[0], query, -1, &statement, NULL) == SQLITE_OK &&
        sqlite3_step(statement) == SQLITE_ROW) {
        rowids.min = sqlite3_column_int64(statement, 0);
        rowids.max = sqlite3_column_int64(statement, 1);
        rowids.given =
            INT64_MIN / 4 < rowids.min && rowids.min <= rowids.max && rowids.max < INT64_MAX / 4;
    }
    finish(rows->database->handles[0], statement);
    free(query);
    return rowids;
}

static bool read_table(struct pass *pass, struct range rowids, bool has_rowids)
{
    const struct rows *rows = pass->rows;
    const size_t width = rows->width + has_rowids;
    const size_t capacity = MAX(1, chunk_bytes_or(SLICE_BYTES) / sizeof(struct value) / width);
    if (rowids.max - rowids.min <= (int64_t)capacity)
        return false;
    char *query = format("SELECT keep(%s%s) FROM %s NOT INDEXED WHERE _rowid_ >= ?", rows->selected,
                         has_rowids ? ", _rowid_" : "", rows->table);
    struct scan scan = { .pass = pass,
                         .has_rowids = has_rowids,
                         .width = width,
                         .capacity = capacity,
                         .query = query,
                         .messages = diag_held(),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .unclaimed = rowids,
                         .turn = TURN_INIT,
                         .expected = allocate(width, sizeof *scan.expected) };
    pass->taken_before = rows->number;
    threads_run(rows->database->threads, work, &scan);
    free(scan.expected);
    free(query);
    return scan.is_complete;
}

bool slices_read(struct pass *pass)
{
    if (pass->rows->database->threads == 1)
        return false;
    const struct range rowids = rowids_of(pass->rows);
    return rowids.given && (read_table(pass, rowids, false) || read_table(pass, rowids, true));
}
