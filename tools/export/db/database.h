/* database.h - a profiler's SQLite file, which may be damaged or hostile: read-only, with nothing
 * left beside it. A database serves one thread. Only its first failure is reported,
 * and after it queries return no rows. */
#ifndef EXPORT_DB_DATABASE_H
#define EXPORT_DB_DATABASE_H

#include "../find/capture.h"

struct database;

/* How many threads each database may use from now on, to read a long table, while `side_by_side`
 * are read at once. At first, one. */
void database_allow_threads(unsigned threads, unsigned side_by_side);

/* NULL if it cannot be read. */
struct database *database_open(const struct file *file);
/* False if anything has failed, or `database` is NULL. */
bool database_close(struct database *database);
/* Whether any row has been reported as bad. */
bool database_has_bad_rows(const struct database *database);
/* The value that a column has in every row of a small table; unknown if they differ. */
struct value database_sole_integer(struct database *database, const char *table,
                                   const char *column);

/* Whether the database has all these tables, separated by spaces; "A|B" means either. */
bool database_has(struct database *database, const char *tables);
bool database_has_column(struct database *database, const char *table, const char *column);

/* One pass over a table:
 *
 *     struct rows *rows = rows_open(database, "TASK", "startNs blockNum|blockDim ?deviceId", NULL);
 *     while (rows_next(rows))
 *         use(row_integer(rows, 0));
 *     rows_close(rows);
 *
 * Of the tables or columns "a|b", the first that is there is read. A column is found whatever its
 * case and underscores. A missing column is a failure, or unknown if it is marked "?". A missing
 * table has no rows. `clause` is NULL, or SQL such as "ORDER BY step". */
struct rows { /* sources use it only through the functions below */
    const struct value *cells;
    size_t width;
    struct database *database;
    const char *columns;
    char *table, *selected; /* as the query has them; NULL if there is no such table */
    struct sqlite3_stmt *statement;
    struct value *own_cells;
    struct arena texts; /* those that row_text() has made for this row */
    uint64_t number, rejected;
};

struct rows *rows_open(struct database *database, const char *table, const char *columns,
                       const char *clause);
bool rows_next(struct rows *rows);
void rows_close(struct rows *rows);

typedef void row_function(void *context, struct rows *rows);

/* The same pass, faster, for long tables. `take` gets one row at a time, in order, but on any
 * thread; it must not use the database. Its messages count as the caller's. It is fastest if the
 * table's last column is named first, as SQLite then finds all the others with it. */
void rows_each(struct database *database, const char *table, const char *columns,
               row_function *take, void *context);

/* NULL, "" and N/A are unknown. A number may be stored as text; other text is reported.
 * This is the number times `unit`, as an integer: MS turns milliseconds into nanoseconds. */
struct value row_scaled(struct rows *rows, int column, int64_t unit);
struct value row_real_from_text(struct rows *rows, int column); /* for row_real() */

static inline struct value row_integer(struct rows *rows, int column)
{
    const struct value cell = rows->cells[column];
    return cell.tag == TAG_INTEGER || !known(cell) ? cell : row_scaled(rows, column, 1);
}

static inline struct value row_real(struct rows *rows, int column)
{
    const struct value cell = rows->cells[column];
    if (cell.tag == TAG_INTEGER || cell.tag == TAG_REAL)
        return real_value(cell.tag == TAG_REAL ? cell.real : (double)cell.integer);
    return row_real_from_text(rows, column);
}

/* The times in `column` and the next; false, reported, unless 0 <= start <= end. */
bool row_span(struct rows *rows, int column, struct range *span);
/* The thread in a globalTid, whose upper 32 bits are the process id. */
static inline struct value row_thread(struct rows *rows, int column)
{
    struct value thread = row_integer(rows, column);
    thread.integer &= UINT32_MAX;
    return thread;
}

/* The text is valid until the next row. */
struct value row_text(struct rows *rows, int column);
/* Reports the current row as bad, with its file, table and number. */
void row_reject(struct rows *rows, const char *problem);

/* Of ENUM_API_TYPE. */
enum { API_TYPE_LAUNCH = 10000, API_TYPE_OPERATOR = 50001 };

/* The texts of STRING_IDS or of an ENUM_ table, by id. They outlast the connection, and any
 * thread may look them up. */
struct names;

struct names *names_load(struct database *database, const char *table);
void names_free(struct names *names);
/* Unknown if the id is, if the table lacks it, or if its text is N/A. */
struct value names_find(const struct names *names, struct value id);

#endif
