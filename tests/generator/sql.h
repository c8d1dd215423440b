/* sql.h - writing a new SQLite file. Any failure ends the program. */
#ifndef SQL_H
#define SQL_H

#include "run.h"

#include <sqlite3.h>

/* Opens the file inside a transaction; closing commits it and ends every table. */
sqlite3 *sql_create(const char *path);
void sql_close(sqlite3 *db);

void sql_run(sqlite3 *db, const char *sql);

/* Creates the table and returns the statement that adds a row to it. */
sqlite3_stmt *sql_table(sqlite3 *db, const char *name, const char *columns);

/* Adds a row of integers, with NONE for NULL. */
#define SQL_INTEGERS(table, ...) \
    sql_integers(table, (const int64_t[]){ __VA_ARGS__ }, COUNT(((int64_t[]){ __VA_ARGS__ })))
void sql_integers(sqlite3_stmt *table, const int64_t *values, size_t count);

/* Adds a row of texts, which the columns' affinities turn into numbers. */
#define SQL_TEXTS(table, ...) \
    sql_texts(table, (const char *[]){ __VA_ARGS__ }, COUNT(((const char *[]){ __VA_ARGS__ })))
void sql_texts(sqlite3_stmt *table, const char *const *values, size_t count);

/* Adds the row whose values the caller has bound. */
void sql_add(sqlite3_stmt *table);

#endif
