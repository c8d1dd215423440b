/* slices.c - reads a long table on several threads. Most of a scan's time is SQLite's, so each
 * thread has SQLite decode a slice of the rows, on a connection of its own, and then takes them in
 * its turn. Each holds one slice of 512 KiB, which stays in its core's cache.
 *
 * A slice starts at a rowid, and reads one row too many. The next slice counts only if it starts
 * with that row, since a search can go astray in a damaged table.
 *
 * Fetching each row's rowid costs a sixth more. So at first the rowids are assumed to have no gaps,
 * and a slice is a number of rows. A gap would make the next slice start with one of those, and
 * shows as long as none of them looks like the extra row. Then the rest is cut by its rowids. */
#include "connection.h"

enum { SLICE_BYTES = 512 << 10 };

struct scan {
    struct rows *rows;
    row_function *take;
    void *context;
    bool has_rowids;        /* as a last cell in each row */
    size_t width, capacity; /* a row's cells, and a slice's rows before the extra one */
    char *query;
    struct buffer *messages; /* where the caller holds its own */

    pthread_mutex_t lock;
    struct range unclaimed; /* rowids */
    uint64_t next_ticket;

    struct turn turn;
    struct value *expected; /* the next row to take */
    bool is_complete;
    atomic_bool is_over;
};

struct slice {
    uint64_t ticket;
    int64_t start, limit; /* its rowids; the next slice starts at the limit */
    size_t taken;         /* rows */

    struct value *cells, *end, *full;
    struct arena texts;
    bool has_rowids, has_extra_row;
};

/* Asking SQLite for a function's data would be one more call for each row. */
static _Thread_local struct slice *filling;

/* Only an error can stop an aggregate function. */
static void keep_row(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    struct slice *slice = filling;
    struct value *cell = slice->end;
    for (int i = 0; i < count; i++, cell++) {
        read_cell(cell, arguments[i]);
        if (cell->tag == TAG_TEXT)
            *cell = value_copy(&slice->texts, *cell);
    }
    slice->end = cell;
    if (cell == slice->full || (slice->has_rowids && cell[-1].integer >= slice->limit)) {
        slice->has_extra_row = true;
        sqlite3_result_error_code(call, SQLITE_ABORT);
    }
}

static bool fill(struct slice *slice, sqlite3_stmt *statement, int64_t rowid)
{
    slice->end = slice->cells;
    slice->has_extra_row = false;
    arena_reset(&slice->texts);
    sqlite3_bind_int64(statement, 1, rowid);
    const bool is_read = sqlite3_step(statement) == SQLITE_ROW || slice->has_extra_row;
    sqlite3_reset(statement);
    return is_read && slice->end > slice->cells;
}

/* All texts look alike. */
static bool look_alike(const struct value *a, const struct value *b, size_t width)
{
    for (size_t i = 0; i < width; i++)
        if (a[i].tag != b[i].tag || (a[i].tag != TAG_TEXT && a[i].integer != b[i].integer))
            return false;
    return true;
}

/* Whether the extra row, if there is one, can be told from the others. */
static bool ends_plainly(const struct slice *slice, size_t width)
{
    const struct value *extra = slice->end - width;
    for (const struct value *row = slice->cells; slice->has_extra_row && row < extra; row += width)
        if (look_alike(row, extra, width))
            return false;
    return true;
}

static void take_rows(struct scan *scan, struct slice *slice)
{
    const struct value *end = slice->end - (slice->has_extra_row ? scan->width : 0);
    struct buffer *before = diag_hold(scan->messages);
    for (const struct value *row = slice->cells; row < end; row += scan->width) {
        rows_advance(scan->rows, row);
        scan->take(scan->context, scan->rows);
    }
    diag_hold(before);
    slice->taken += (size_t)(end - slice->cells) / scan->width;
    if (slice->has_extra_row)
        memcpy(scan->expected, end, scan->width * sizeof *end);
    else
        scan->is_over = scan->is_complete = true;
}

/* A slice with more rows than it has room for keeps its turn until all are taken. */
static void read_slice(struct scan *scan, struct slice *slice, sqlite3_stmt *statement)
{
    for (int64_t rowid = slice->start; rowid < slice->limit && !scan->is_over;) {
        const bool is_read = fill(slice, statement, rowid) && ends_plainly(slice, scan->width);
        turn_wait(&scan->turn, slice->ticket);
        if (!is_read || scan->is_over || !look_alike(slice->cells, scan->expected, scan->width)) {
            scan->is_over = true;
            break;
        }
        take_rows(scan, slice);
        rowid = scan->has_rowids ? MAX(slice->end[-1].integer, rowid + 1) : slice->limit;
    }
    turn_forgo(&scan->turn, slice->ticket);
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
    slice->limit = scan->unclaimed.min += width < (double)left ? MIN((int64_t)width, left) : left;
    slice->taken = 0;
    pthread_mutex_unlock(&scan->lock);
    return left > 0;
}

static void work(void *context, unsigned worker)
{
    struct scan *scan = context;
    const size_t room = (scan->capacity + 1) * scan->width;
    struct slice slice = { .has_rowids = scan->has_rowids,
                           .cells = reallocate(NULL, room, sizeof *slice.cells) };
    slice.full = slice.cells + room;
    sqlite3 *handle = connection_for_worker(scan->rows->database, worker);
    sqlite3_stmt *statement = NULL;
    if (handle && connection_add_aggregate(handle, "keep", keep_row, NULL))
        sqlite3_prepare_v2(handle, scan->query, -1, &statement, NULL);
    filling = &slice;
    while (statement && !scan->is_over && claim_next(scan, &slice))
        read_slice(scan, &slice, statement);
    filling = NULL;
    sqlite3_finalize(statement);
    arena_free(&slice.texts);
    free(slice.cells);
}

/* Finds the first row that has not been taken, and the rowids from there on. False if the table has
 * no rowids or is damaged, or if the rest is short. */
static bool find_rest(struct scan *scan)
{
    const struct rows *rows = scan->rows;
    char *query =
        format("SELECT %s, _rowid_, (SELECT max(_rowid_) FROM %s NOT INDEXED) "
               "FROM %s NOT INDEXED LIMIT 1 OFFSET %llu",
               rows->selected, rows->table, rows->table, (unsigned long long)rows->number);
    sqlite3_stmt *statement = NULL;
    struct range *rest = &scan->unclaimed;
    if (sqlite3_prepare_v2(rows->database->handles[0], query, -1, &statement, NULL) == SQLITE_OK &&
        sqlite3_step(statement) == SQLITE_ROW) {
        for (size_t i = 0; i < scan->width; i++)
            read_cell(&scan->expected[i], sqlite3_column_value(statement, (int)i));
        *rest = (struct range){ true, sqlite3_column_int64(statement, (int)rows->width),
                                sqlite3_column_int64(statement, (int)rows->width + 1) };
    }
    sqlite3_finalize(statement);
    free(query);
    return rest->given && rest->min > INT64_MIN / 4 && rest->max < INT64_MAX / 4 &&
           rest->min < rest->max && rest->max - rest->min > (int64_t)scan->capacity;
}

/* The tests make slices tiny, to put their ends everywhere. */
static size_t slice_bytes(void)
{
    const char *setting = getenv("PROF_CHUNK_BYTES");
    int64_t size;
    const bool is_set = setting && parse_integer(text_of(setting), &size) && size > 0;
    return is_set ? (size_t)MIN(size, SLICE_BYTES) : SLICE_BYTES;
}

static bool read_rest(struct rows *rows, row_function *take, void *context, bool has_rowids)
{
    const size_t width = rows->width + has_rowids;
    struct scan scan = { rows,
                         take,
                         context,
                         has_rowids,
                         width,
                         MAX(1, slice_bytes() / sizeof(struct value) / width),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .turn = TURN_INIT,
                         .expected = allocate(width, sizeof *scan.expected) };
    if (find_rest(&scan)) {
        scan.query = format("SELECT keep(%s%s) FROM %s NOT INDEXED WHERE _rowid_ >= ?",
                            rows->selected, has_rowids ? ", _rowid_" : "", rows->table);
        scan.messages = diag_hold(NULL);
        threads_run(rows->database->threads, work, &scan);
        diag_hold(scan.messages);
    }
    free(scan.query);
    free(scan.expected);
    return scan.is_complete;
}

bool slices_read(struct rows *rows, row_function *take, void *context)
{
    /* A column of that name would hide the real rowid. */
    if (rows->database->threads == 1 || database_has_column(rows->database, rows->table, "rowid"))
        return false;
    return read_rest(rows, take, context, false) || read_rest(rows, take, context, true);
}
