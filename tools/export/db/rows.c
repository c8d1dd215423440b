/* rows.c - one pass over a database's table, and its cells as values. Holds one row. */
#include "connection.h"
#include "database.h"

#include <math.h>

enum { PROGRESS_ROWS = 1 << 14, TYPICAL_ROW_BYTES = 32 };

struct rows {
    struct database *database;
    sqlite3_stmt *statement;
    sqlite3_value **cells; /* under rows_each(); else they are the statement's */
    const char *tables, *columns;
    char *table; /* the one of them that is read */
    uint64_t number, rejected;
    struct buffer escaped;
};

static void add_selected(struct buffer *query, struct database *database, const char *table,
                         struct text names)
{
    const bool optional = text_starts(names, "?");
    char *column = connection_column(database, table, text_after(names, optional));
    buffer_add_string(query, column ? column : "NULL");
    if (!column && !optional && !database->failed) {
        diag_bad("%s: the table %s has no column %.*s", database->name, table, TEXT_ARGS(names));
        database->failed = true;
    }
    free(column);
}

/* NULL if there is no such table. The selected columns go between `before` and `after`. */
static sqlite3_stmt *prepare_scan(struct rows *rows, const char *before, const char *after,
                                  const char *clause)
{
    for (struct text rest = text_of(rows->tables), table;
         !rows->table && text_split(&rest, '|', &table);)
        if (connection_has_table(rows->database, table))
            rows->table = format("%.*s", TEXT_ARGS(table));
    if (!rows->table)
        return NULL;
    struct buffer list = { 0 };
    for (struct text rest = text_of(rows->columns), names; text_split(&rest, ' ', &names);) {
        buffer_add_string(&list, list.length ? ", " : "");
        add_selected(&list, rows->database, rows->table, names);
    }
    char *query = format("SELECT %s%s%s FROM %s NOT INDEXED %s", before, buffer_string(&list),
                         after, rows->table, clause ? clause : "");
    sqlite3_stmt *statement = connection_prepare(rows->database, query);
    free(query);
    buffer_free(&list);
    return statement;
}

struct rows *rows_open(struct database *database, const char *table, const char *columns,
                       const char *clause)
{
    struct rows *rows = allocate(1, sizeof *rows);
    *rows = (struct rows){ .database = database, .tables = table, .columns = columns };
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
    return connection_step(rows->database, rows->statement);
}

struct row_callback {
    struct rows rows;
    void (*take)(void *context, struct rows *rows);
    void *context;
};

static void take_row(sqlite3_context *call, int count, sqlite3_value **cells)
{
    (void)count;
    struct row_callback *callback = sqlite3_user_data(call);
    callback->rows.cells = cells;
    count_row(&callback->rows);
    callback->take(callback->context, &callback->rows);
}

static void take_end(sqlite3_context *call)
{
    sqlite3_result_null(call);
}

/* An aggregate function sees every row without the cost of leaving and entering sqlite3_step(). */
void rows_each(struct database *database, const char *table, const char *columns,
               void (*take)(void *context, struct rows *rows), void *context)
{
    struct row_callback callback = { { .database = database, .tables = table, .columns = columns },
                                     take,
                                     context };
    sqlite3_create_function(database->handle, "take", -1, SQLITE_UTF8, &callback, NULL, take_row,
                            take_end);
    sqlite3_stmt *statement = prepare_scan(&callback.rows, "take(", ")", NULL);
    connection_step(database, statement);
    sqlite3_finalize(statement);
    sqlite3_create_function(database->handle, "take", -1, SQLITE_UTF8, NULL, NULL, NULL, NULL);
    buffer_free(&callback.rows.escaped);
    free(callback.rows.table);
}

void rows_close(struct rows *rows)
{
    if (!rows)
        return;
    sqlite3_finalize(rows->statement);
    buffer_free(&rows->escaped);
    free(rows->table);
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
    if (!bytes || means_unknown(text, false))
        return UNKNOWN;
    if (!utf8_valid(text) || memchr(text.at, '\0', text.length)) {
        rows->escaped.length = 0;
        visible_append(&rows->escaped, text);
        text = buffer_text(&rows->escaped);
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
        /* The whole part is scaled separately: a scaled timestamp is too long for a double. */
        double whole;
        const double fraction = modf(sqlite3_value_double(cell), &whole);
        if (fabs(whole) * (double)unit < 9.2e18)
            return integer_value((int64_t)whole * unit + llround(fraction * (double)unit));
    }
    const struct text text = text_trim(value_text(row_text(rows, column)));
    if (means_unknown(text, true))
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
    if (means_unknown(text, true))
        return UNKNOWN;
    return parse_real(text, &number) ? real_value(number) : reject_number(rows, column);
}

struct value database_sole_integer(struct database *database, const char *table, const char *column)
{
    if (!database_has_column(database, table, column))
        return UNKNOWN;
    struct rows *rows = rows_open(database, table, column, NULL);
    struct value common = rows_next(rows) ? row_integer(rows, 0) : UNKNOWN;
    while (known(common) && rows_next(rows))
        if (value_compare(common, row_integer(rows, 0)) != 0)
            common = UNKNOWN;
    rows_close(rows);
    return common;
}
