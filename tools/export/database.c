/* database.c - SQLite, read without trusting the file. A connection caches 256 KiB of pages. */
#include "database.h"

#include "diag.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

/* The bytes on which SQLite's writers take their locks. */
enum {
    PENDING_BYTE = 0x40000000,
    RESERVED_BYTE = PENDING_BYTE + 1,
    SHARED_BYTE = PENDING_BYTE + 2
};

enum { PROGRESS_ROWS = 1 << 14, TYPICAL_ROW_BYTES = 32 };

struct database {
    sqlite3 *handle;
    const char *name;
    bool failed, has_bad_rows;
};

struct rows {
    struct database *database;
    sqlite3_stmt *statement;
    sqlite3_value **cells; /* under rows_each(); else they are the statement's */
    const char *table, *columns;
    uint64_t number, rejected;
    struct buffer mended;
};

static void fail(struct database *database)
{
    const int code = sqlite3_errcode(database->handle);
    if (code == SQLITE_NOMEM)
        diag_fatal("out of memory");
    if (!database->failed)
        diag_bad("%s: cannot read the database: %s%s", database->name,
                 sqlite3_errmsg(database->handle),
                 code == SQLITE_CORRUPT || code == SQLITE_NOTADB
                     ? "; it is corrupt or cut short: copy it or parse the profile again"
                     : "");
    database->failed = true;
}

static bool is_write_locked(int descriptor, off_t byte)
{
    struct flock lock = { .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1 };
    return fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* A log or a journal that holds nothing is absent, empty, or starts with zeros. */
static bool has_companion(const char *path, const char *suffix)
{
    char *real = realpath(path, NULL);
    char *name = format("%s%s", real ? real : path, suffix), first = 0;
    const int descriptor = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const bool has = descriptor >= 0 ? read(descriptor, &first, 1) == 1 && first : errno == EACCES;
    if (descriptor >= 0)
        close(descriptor);
    free(name);
    free(real);
    return has;
}

/* We take no locks, as they fail on some network file systems, so we look for a writer's. */
static bool is_at_rest(const struct file *file)
{
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    const char *problem = NULL;
    if (descriptor < 0)
        problem = strerror(errno);
    else if (is_write_locked(descriptor, PENDING_BYTE) || is_write_locked(descriptor, SHARED_BYTE))
        problem = "it is locked by a program that is writing it; try again when that has ended";
    else if (!is_write_locked(descriptor, RESERVED_BYTE) && has_companion(file->path, "-journal"))
        problem = "a write was interrupted; opening it once with sqlite3 rolls that back";
    if (problem)
        diag_bad("%s: cannot read the database: %s", file->name, problem);
    if (descriptor >= 0)
        close(descriptor);
    return !problem;
}

/* An immutable file gets no -shm or -wal beside it, but its log would be ignored. With a log,
 * exclusive mode on the VFS without locks keeps the log's index in memory instead. */
static char *uri_of(const char *path, bool has_log)
{
    struct buffer uri = { 0 };
    buffer_add_string(&uri, *path == '/' ? "file://" : "file:./");
    for (; *path; path++)
        if (strchr("%?#", *path))
            buffer_printf(&uri, "%%%02x", (unsigned)*path);
        else
            buffer_add_char(&uri, *path);
    buffer_add_string(&uri, has_log ? "?vfs=unix-none" : "?immutable=1");
    buffer_add_char(&uri, '\0');
    return uri.bytes;
}

/* Counting its memory makes SQLite's threads share a lock. */
static void configure_sqlite(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3_initialize();
}

static bool connect(struct database *database, const char *path)
{
    char *uri = uri_of(path, has_companion(path, "-wal"));
    const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    const int status = sqlite3_open_v2(uri, &database->handle, flags, NULL);
    free(uri);
    if (status != SQLITE_OK)
        return false;
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, MAX_RECORD_BYTES);
    return sqlite3_exec(database->handle,
                        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF;"
                        "PRAGMA cell_size_check = ON; PRAGMA mmap_size = 0;"
                        "PRAGMA cache_size = -256; SELECT 1 FROM sqlite_master LIMIT 1",
                        NULL, NULL, NULL) == SQLITE_OK;
}

struct database *database_open(const struct file *file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_sqlite);
    if (!is_at_rest(file))
        return NULL;
    struct database *database = allocate(1, sizeof *database);
    database->name = file->name;
    if (connect(database, file->path))
        return database;
    fail(database);
    database_close(database);
    return NULL;
}

bool database_close(struct database *database)
{
    if (!database)
        return false;
    const bool sound = !database->failed;
    sqlite3_close(database->handle);
    free(database);
    return sound;
}

bool database_failed(const struct database *database)
{
    return database->failed;
}

bool database_has_bad_rows(const struct database *database)
{
    return database->has_bad_rows;
}

static sqlite3_stmt *prepare(struct database *database, const char *query)
{
    sqlite3_stmt *statement = NULL;
    if (!database->failed &&
        sqlite3_prepare_v2(database->handle, query, -1, &statement, NULL) != SQLITE_OK)
        fail(database);
    return statement;
}

static bool step(struct database *database, sqlite3_stmt *statement)
{
    if (!statement || database->failed)
        return false;
    const int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        fail(database);
    return status == SQLITE_ROW;
}

/* Views and virtual tables do not count: reading one would run the file's own code. */
static bool has_table(struct database *database, struct text table)
{
    sqlite3_stmt *statement =
        prepare(database, "SELECT 1 FROM sqlite_master WHERE type = 'table' AND rootpage > 0 "
                          "AND name = ? COLLATE NOCASE AND sql LIKE 'CREATE TABLE%'");
    if (statement)
        sqlite3_bind_text(statement, 1, table.at, (int)table.length, SQLITE_STATIC);
    const bool found = step(database, statement);
    sqlite3_finalize(statement);
    return found;
}

bool database_has(struct database *database, const char *tables)
{
    for (struct text rest = text_of(tables), choice; text_split(&rest, ' ', &choice);) {
        bool found = false;
        for (struct text table; !found && text_split(&choice, '|', &table);)
            found = has_table(database, table);
        if (!found)
            return false;
    }
    return true;
}

/* The first of the names, between `|`, that the table has; else empty. */
static struct text find_column(struct database *database, const char *table, struct text names)
{
    char *query = format("PRAGMA table_info(%s)", table);
    sqlite3_stmt *statement = prepare(database, query);
    struct text found = { 0 };
    for (struct text name; !found.length && text_split(&names, '|', &name);) {
        while (!found.length && step(database, statement)) {
            const char *column = (const char *)sqlite3_column_text(statement, 1);
            if (column && text_is_nocase(name, column))
                found = name;
        }
        sqlite3_reset(statement);
    }
    sqlite3_finalize(statement);
    free(query);
    return found;
}

bool database_has_column(struct database *database, const char *table, const char *column)
{
    return has_table(database, text_of(table)) &&
           find_column(database, table, text_of(column)).length;
}

static void add_selected(struct buffer *query, struct database *database, const char *table,
                         struct text names)
{
    const bool optional = text_starts(names, "?");
    const struct text column = find_column(database, table, text_after(names, optional));
    if (column.length)
        buffer_printf(query, "\"%.*s\"", TEXT_ARGS(column));
    else
        buffer_add_string(query, "NULL");
    if (!column.length && !optional && !database->failed) {
        diag_bad("%s: the table %s has no column %.*s", database->name, table, TEXT_ARGS(names));
        database->failed = true;
    }
}

/* NULL if there is no such table. The selected columns go between `before` and `after`. */
static sqlite3_stmt *prepare_scan(const struct rows *rows, const char *before, const char *after,
                                  const char *clause)
{
    if (!has_table(rows->database, text_of(rows->table)))
        return NULL;
    struct buffer list = { 0 };
    for (struct text rest = text_of(rows->columns), names; text_split(&rest, ' ', &names);) {
        buffer_add_string(&list, list.length ? ", " : "");
        add_selected(&list, rows->database, rows->table, names);
    }
    char *query = format("SELECT %s%s%s FROM %s NOT INDEXED %s", before, buffer_string(&list),
                         after, rows->table, clause ? clause : "");
    sqlite3_stmt *statement = prepare(rows->database, query);
    free(query);
    buffer_free(&list);
    return statement;
}

struct rows *rows_open(struct database *database, const char *table, const char *columns,
                       const char *clause)
{
    struct rows *rows = allocate(1, sizeof *rows);
    *rows = (struct rows){ .database = database, .table = table, .columns = columns };
    rows->statement = prepare_scan(rows, "", "", clause);
    return rows;
}

static void count_row(struct rows *rows)
{
    if (++rows->number % PROGRESS_ROWS == 0)
        diag_progress(PROGRESS_ROWS * TYPICAL_ROW_BYTES);
}

bool rows_next(struct rows *rows)
{
    count_row(rows);
    return step(rows->database, rows->statement);
}

struct taker {
    struct rows rows;
    void (*take)(void *context, struct rows *rows);
    void *context;
};

static void take_row(sqlite3_context *call, int count, sqlite3_value **cells)
{
    (void)count;
    struct taker *taker = sqlite3_user_data(call);
    taker->rows.cells = cells;
    count_row(&taker->rows);
    taker->take(taker->context, &taker->rows);
}

static void take_end(sqlite3_context *call)
{
    sqlite3_result_null(call);
}

/* An aggregate function sees every row without the cost of leaving and entering sqlite3_step(). */
void rows_each(struct database *database, const char *table, const char *columns,
               void (*take)(void *context, struct rows *rows), void *context)
{
    struct taker taker = { { .database = database, .table = table, .columns = columns },
                           take,
                           context };
    sqlite3_create_function(database->handle, "take", -1, SQLITE_UTF8, &taker, NULL, take_row,
                            take_end);
    sqlite3_stmt *statement = prepare_scan(&taker.rows, "take(", ")", NULL);
    step(database, statement);
    sqlite3_finalize(statement);
    sqlite3_create_function(database->handle, "take", -1, SQLITE_UTF8, NULL, NULL, NULL, NULL);
    buffer_free(&taker.rows.mended);
}

void rows_close(struct rows *rows)
{
    if (!rows)
        return;
    sqlite3_finalize(rows->statement);
    buffer_free(&rows->mended);
    free(rows);
}

void row_reject(struct rows *rows, const char *problem)
{
    diag_bad("%s: %s, row %llu: %s", rows->database->name, rows->table,
             (unsigned long long)rows->number, problem);
    rows->rejected++;
    rows->database->has_bad_rows = true;
}

static sqlite3_value *cell_of(const struct rows *rows, int column)
{
    return rows->cells ? rows->cells[column] : sqlite3_column_value(rows->statement, column);
}

struct value row_text(struct rows *rows, int column)
{
    sqlite3_value *cell = cell_of(rows, column);
    const char *bytes = (const char *)sqlite3_value_text(cell);
    struct text text = { bytes, (size_t)sqlite3_value_bytes(cell) };
    if (!bytes || text_is(text, "N/A"))
        return UNKNOWN;
    if (!utf8_valid(text) || memchr(text.at, '\0', text.length)) {
        rows->mended.length = 0;
        visible_append(&rows->mended, text);
        text = buffer_text(&rows->mended);
    }
    return text_value(text);
}

static struct value reject_number(struct rows *rows, int column)
{
    const struct text found = value_text(row_text(rows, column));
    struct text rest = text_of(rows->columns), name = { 0 };
    for (int i = 0; i <= column; i++)
        text_split(&rest, ' ', &name);
    char *problem = format("%.*s: expected a number within 64 bits, found \"%.*s\"",
                           TEXT_ARGS(text_after(name, text_starts(name, "?"))),
                           (int)MIN(found.length, 40), found.at);
    row_reject(rows, problem);
    free(problem);
    return UNKNOWN;
}

struct value row_scaled(struct rows *rows, int column, int64_t unit)
{
    sqlite3_value *cell = cell_of(rows, column);
    const int type = sqlite3_value_type(cell);
    int64_t number;
    if (type == SQLITE_INTEGER && !__builtin_mul_overflow(sqlite3_value_int64(cell), unit, &number))
        return integer_value(number);
    if (type == SQLITE_FLOAT) {
        /* Whole and fraction apart, since a timestamp times its unit has too many digits. */
        double whole;
        const double fraction = modf(sqlite3_value_double(cell), &whole);
        if (fabs(whole) * (double)unit < 9.2e18)
            return integer_value((int64_t)whole * unit + llround(fraction * (double)unit));
    }
    const struct text text = text_trim(value_text(row_text(rows, column)));
    if (!text.length)
        return UNKNOWN;
    return parse_scaled(text, unit, &number) ? integer_value(number) : reject_number(rows, column);
}

struct value row_integer(struct rows *rows, int column)
{
    sqlite3_value *cell = cell_of(rows, column);
    if (sqlite3_value_type(cell) == SQLITE_INTEGER)
        return integer_value(sqlite3_value_int64(cell));
    return row_scaled(rows, column, 1);
}

bool row_span(struct rows *rows, int column, struct range *span)
{
    const uint64_t rejected = rows->rejected;
    const struct value start = row_integer(rows, column), end = row_integer(rows, column + 1);
    *span = (struct range){ true, start.integer, end.integer };
    if (known(start) && known(end) && span->min >= 0 && span->min <= span->max)
        return true;
    if (rejected == rows->rejected)
        row_reject(rows, "expected a start, and an end that is not before it");
    return false;
}

struct value row_real(struct rows *rows, int column)
{
    sqlite3_value *cell = cell_of(rows, column);
    const int type = sqlite3_value_type(cell);
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
        return real_value(sqlite3_value_double(cell));
    const struct text text = text_trim(value_text(row_text(rows, column)));
    double number;
    if (!text.length)
        return UNKNOWN;
    return parse_real(text, &number) ? real_value(number) : reject_number(rows, column);
}

struct value database_sole_integer(struct database *database, const char *table, const char *column)
{
    if (!database_has_column(database, table, column))
        return UNKNOWN;
    struct rows *rows = rows_open(database, table, column, NULL);
    struct value sole = rows_next(rows) ? row_integer(rows, 0) : UNKNOWN;
    while (known(sole) && rows_next(rows))
        if (value_compare(sole, row_integer(rows, 0)) != 0)
            sole = UNKNOWN;
    rows_close(rows);
    return sole;
}
