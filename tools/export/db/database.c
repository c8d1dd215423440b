/* database.c - SQLite, read without trusting the file. A connection caches 256 KiB of pages. */
#include "database.h"

#include "connection.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

/* The bytes on which SQLite's writers take their locks. */
enum {
    PENDING_BYTE = 0x40000000,
    RESERVED_BYTE = PENDING_BYTE + 1,
    SHARED_BYTE = PENDING_BYTE + 2
};

#define DAMAGED "it is corrupt or cut short: copy it or parse the profile again"

static unsigned allowed_threads = 1;

/* Each thread opens the file, and most descriptors must stay free for what cannot do without. */
void database_allow_threads(unsigned threads, unsigned side_by_side)
{
    const long descriptors = sysconf(_SC_OPEN_MAX) / 4 / side_by_side;
    allowed_threads = (unsigned)MAX(1, MIN(descriptors, (long)MIN(threads, MAX_CONNECTIONS)));
}

static void fail(struct database *database)
{
    const int code = sqlite3_errcode(database->handles[0]);
    if (code == SQLITE_NOMEM)
        diag_fatal("out of memory");
    if (!database->failed)
        diag_bad("%s: cannot read the database: %s%s", database->name,
                 sqlite3_errmsg(database->handles[0]),
                 code == SQLITE_CORRUPT || code == SQLITE_NOTADB ? "; " DAMAGED : "");
    database->failed = true;
}

static bool is_write_locked(int descriptor, off_t byte)
{
    struct flock lock = { .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1 };
    return fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* Whether there is a -wal or -journal file in use. An unused one is empty or starts with zeros. */
static bool has_side_file(const char *path, const char *suffix)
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

/* We take no locks, as they fail on some network file systems, but check for a writer's locks. */
static bool is_safe_to_read(const struct file *file)
{
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    const char *problem = NULL;
    if (descriptor < 0)
        problem = strerror(errno);
    else if (is_write_locked(descriptor, PENDING_BYTE) || is_write_locked(descriptor, SHARED_BYTE))
        problem = "it is locked by a program that is writing it; try again when that has ended";
    else if (!is_write_locked(descriptor, RESERVED_BYTE) && has_side_file(file->path, "-journal"))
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

static bool open_handle(sqlite3 **handle, const char *uri)
{
    const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(uri, handle, flags, NULL) != SQLITE_OK)
        return false;
    sqlite3_db_config(*handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_limit(*handle, SQLITE_LIMIT_LENGTH, MAX_RECORD_BYTES);
    return sqlite3_exec(*handle,
                        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF;"
                        "PRAGMA cell_size_check = ON; PRAGMA mmap_size = 0;"
                        "PRAGMA cache_size = -256; SELECT 1 FROM sqlite_master LIMIT 1",
                        NULL, NULL, NULL) == SQLITE_OK;
}

/* SQLite must be able to seek, so a gzipped database is unpacked, once. NULL if that fails. */
static const char *seekable_path(const struct file *file)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!file_is_gzipped(file->path))
        return file->path;
    pthread_mutex_lock(&lock);
    struct source *source = file->unpacked ? NULL : file_open(file);
    if (source)
        ((struct file *)file)->unpacked = source_save(source);
    const char *path = file->unpacked;
    pthread_mutex_unlock(&lock);
    source_close(source);
    return path;
}

static int64_t pragma(struct database *database, const char *query)
{
    sqlite3_stmt *statement = connection_prepare(database, query);
    const int64_t value =
        connection_step(database, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return value;
}

/* SQLite notices a page that is missing, but fills up a page that is cut short with zeros. */
static void check_last_page(struct database *database, const char *path)
{
    const int64_t page = pragma(database, "PRAGMA page_size");
    struct stat status;
    if (!page || stat(path, &status) != 0 || status.st_size % page == 0 ||
        status.st_size / page >= pragma(database, "PRAGMA page_count"))
        return;
    diag_bad("%s: cannot read the database: it ends inside a page; " DAMAGED, database->name);
    database->failed = true;
}

struct database *database_open(const struct file *file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_sqlite);
    const char *path = is_safe_to_read(file) ? seekable_path(file) : NULL;
    if (!path)
        return NULL;
    struct database *database = allocate(1, sizeof *database);
    /* A log may grow between two connections, which would then see different rows. */
    const bool has_log = has_side_file(path, "-wal");
    *database = (struct database){ .name = file->name,
                                   .uri = uri_of(path, has_log),
                                   .threads = has_log ? 1 : allowed_threads };
    if (open_handle(&database->handles[0], database->uri))
        check_last_page(database, path);
    else
        fail(database);
    if (!database->failed)
        return database;
    database_close(database);
    return NULL;
}

bool database_close(struct database *database)
{
    if (!database)
        return false;
    const bool ok = !database->failed;
    for (size_t i = 0; i < MAX_CONNECTIONS; i++)
        sqlite3_close(database->handles[i]);
    free(database->uri);
    free(database);
    return ok;
}

bool database_has_bad_rows(const struct database *database)
{
    return database->has_bad_rows;
}

sqlite3_stmt *connection_prepare(struct database *database, const char *query)
{
    sqlite3_stmt *statement = NULL;
    if (!database->failed &&
        sqlite3_prepare_v2(database->handles[0], query, -1, &statement, NULL) != SQLITE_OK)
        fail(database);
    return statement;
}

bool connection_step(struct database *database, sqlite3_stmt *statement)
{
    if (!statement || database->failed)
        return false;
    const int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        fail(database);
    return status == SQLITE_ROW;
}

sqlite3 *connection_for_worker(struct database *database, unsigned worker)
{
    sqlite3 **handle = &database->handles[worker];
    if (!*handle && !open_handle(handle, database->uri)) {
        sqlite3_close(*handle);
        *handle = NULL;
    }
    return *handle;
}

static void give_null(sqlite3_context *call)
{
    sqlite3_result_null(call);
}

bool connection_add_aggregate(sqlite3 *handle, const char *name,
                              void (*step)(sqlite3_context *, int, sqlite3_value **), void *data)
{
    return sqlite3_create_function(handle, name, -1, SQLITE_UTF8, data, NULL, step, give_null) ==
           SQLITE_OK;
}

/* Views and virtual tables do not count: reading one would run the file's own code. */
bool connection_has_table(struct database *database, struct text table)
{
    sqlite3_stmt *statement = connection_prepare(
        database, "SELECT 1 FROM sqlite_master WHERE type = 'table' AND rootpage > 0 "
                  "AND name = ? COLLATE NOCASE AND sql LIKE 'CREATE TABLE%'");
    if (statement)
        sqlite3_bind_text(statement, 1, table.at, (int)table.length, SQLITE_STATIC);
    const bool found = connection_step(database, statement);
    sqlite3_finalize(statement);
    return found;
}

bool database_has(struct database *database, const char *tables)
{
    for (struct text rest = text_of(tables), choice; text_split(&rest, ' ', &choice);) {
        bool found = false;
        for (struct text table; !found && text_split(&choice, '|', &table);)
            found = connection_has_table(database, table);
        if (!found)
            return false;
    }
    return true;
}

/* The first release with a database wrote rank_id and time_stamp for rankId and timestamp. */
static bool is_spelling_of(struct text name, const char *column)
{
    for (size_t at = 0;; at++, column++) {
        at += at < name.length && name.at[at] == '_';
        column += *column == '_';
        if (at == name.length || to_lower(name.at[at]) != to_lower(*column))
            return at == name.length && !*column;
    }
}

char *connection_column(struct database *database, const char *table, struct text names)
{
    char *query = format("PRAGMA table_info(%s)", table), *found = NULL;
    sqlite3_stmt *statement = connection_prepare(database, query);
    for (struct text name; !found && text_split(&names, '|', &name);) {
        while (!found && connection_step(database, statement)) {
            const char *column = (const char *)sqlite3_column_text(statement, 1);
            if (column && is_spelling_of(name, column))
                found = format("\"%s\"", column);
        }
        sqlite3_reset(statement);
    }
    sqlite3_finalize(statement);
    free(query);
    return found;
}

bool database_has_column(struct database *database, const char *table, const char *column)
{
    char *found = connection_has_table(database, text_of(table))
                      ? connection_column(database, table, text_of(column))
                      : NULL;
    const bool has = found;
    free(found);
    return has;
}
