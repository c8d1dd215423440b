/* sql.c - writing a new SQLite file, without a journal. */
#include "sql.h"

#include <stdio.h>

static _Noreturn void fail(sqlite3 *db)
{
    die("%s: %s", sqlite3_db_filename(db, "main"), sqlite3_errmsg(db));
}

void sql_run(sqlite3 *db, const char *sql)
{
    if (sqlite3_exec(db, sql, NULL, NULL, NULL) != SQLITE_OK)
        fail(db);
}

sqlite3 *sql_create(const char *path)
{
    sqlite3 *db;
    remove(path);
    if (sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK)
        die("%s: %s", path, sqlite3_errmsg(db));
    sql_run(db, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    return db;
}

void sql_close(sqlite3 *db)
{
    for (sqlite3_stmt *table; (table = sqlite3_next_stmt(db, NULL));)
        sqlite3_finalize(table);
    sql_run(db, "COMMIT");
    if (sqlite3_close(db) != SQLITE_OK)
        fail(db);
}

sqlite3_stmt *sql_table(sqlite3 *db, const char *name, const char *columns)
{
    char sql[1024];
    snprintf(sql, sizeof sql, "CREATE TABLE %s (%s)", name, columns);
    sql_run(db, sql);

    sqlite3_str *text = sqlite3_str_new(db);
    sqlite3_str_appendf(text, "INSERT INTO %s VALUES (?", name);
    for (const char *c = columns; *c; c++)
        if (*c == ',')
            sqlite3_str_appendall(text, ", ?");
    sqlite3_str_appendall(text, ")");
    char *insert = sqlite3_str_finish(text);
    sqlite3_stmt *table;
    if (sqlite3_prepare_v2(db, insert, -1, &table, NULL) != SQLITE_OK)
        fail(db);
    sqlite3_free(insert);
    return table;
}

void sql_add(sqlite3_stmt *table)
{
    if (sqlite3_step(table) != SQLITE_DONE)
        fail(sqlite3_db_handle(table));
    sqlite3_reset(table);
}

void sql_integers(sqlite3_stmt *table, const int64_t *values, size_t count)
{
    for (int i = 0; i < (int)count; i++)
        if (values[i] == NONE)
            sqlite3_bind_null(table, i + 1);
        else
            sqlite3_bind_int64(table, i + 1, values[i]);
    sql_add(table);
}

void sql_texts(sqlite3_stmt *table, const char *const *values, size_t count)
{
    for (int i = 0; i < (int)count; i++)
        sqlite3_bind_text(table, i + 1, values[i], -1, SQLITE_TRANSIENT);
    sql_add(table);
}
