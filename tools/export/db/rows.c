/* rows.c - one pass over a database's table, and its cells as values. Holds one row. */
#include "pass.h"

#include <math.h>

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

/* Finds the table and its columns. */
static struct rows *rows_new(struct database *database, const char *tables, const char *columns)
{
    struct rows *rows = allocate(1, sizeof *rows);
    *rows = (struct rows){ .database = database, .columns = columns };
    for (struct text rest = text_of(tables), table; !rows->table && text_split(&rest, '|', &table);)
        if (connection_has_table(database, table))
            rows->table = format("%.*s", TEXT_ARGS(table));
    if (!rows->table)
        return rows;
    struct buffer list = { 0 };
    for (struct text rest = text_of(columns), names; text_split(&rest, ' ', &names);) {
        buffer_add_string(&list, rows->width++ ? ", " : "");
        add_selected(&list, database, rows->table, names);
    }
    buffer_add_char(&list, '\0');
    rows->selected = list.bytes;
    rows->own_cells = allocate(rows->width, sizeof *rows->own_cells);
    return rows;
}

/* Frees the query. */
static void prepare_scan(struct rows *rows, char *query)
{
    rows->statement = connection_prepare(rows->database, query);
    free(query);
}

struct rows *rows_open(struct database *database, const char *table, const char *columns,
                       const char *clause)
{
    struct rows *rows = rows_new(database, table, columns);
    if (rows->table)
        prepare_scan(rows, format("SELECT %s FROM %s NOT INDEXED %s", rows->selected, rows->table,
                                  clause ? clause : ""));
    return rows;
}

bool rows_next(struct rows *rows)
{
    if (!rows->table || !connection_step(rows->database, rows->statement))
        return false;
    for (size_t i = 0; i < rows->width; i++)
        read_cell(&rows->own_cells[i], sqlite3_column_value(rows->statement, (int)i));
    rows_advance(rows, rows->own_cells);
    return true;
}

static void take_row(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    struct pass *pass = sqlite3_user_data(call);
    for (int i = 0; i < count; i++)
        read_cell(&pass->rows->own_cells[i], arguments[i]);
    pass_on(pass, pass->rows->own_cells);
}

void rows_each(struct database *database, const char *table, const char *columns,
               row_function *take, void *context)
{
    struct rows *rows = rows_new(database, table, columns);
    struct pass pass = { rows, take, context };
    if (rows->table && !database->failed && !slices_read(&pass)) {
        pass.taken_before = rows->number;
        connection_add_aggregate(database->handles[0], "take", take_row, &pass);
        prepare_scan(rows,
                     format("SELECT take(%s) FROM %s NOT INDEXED", rows->selected, rows->table));
        connection_step(database, rows->statement);
    }
    rows_close(rows);
}

void rows_close(struct rows *rows)
{
    if (!rows)
        return;
    sqlite3_finalize(rows->statement);
    arena_free(&rows->texts);
    free(rows->own_cells);
    free(rows->selected);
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

/* torch_npu stores its timestamps as text. Such a cell becomes the integer that prints the same. */
struct value text_cell(sqlite3_value *stored)
{
    enum { TAIL = 16, LARGEST_HEAD = 921 }; /* INT64_MAX is 922 and 16 more digits */
    const char *at = (const char *)sqlite3_value_text(stored);
    const size_t length = at ? (size_t)sqlite3_value_bytes(stored) : 0;
    uint64_t head, tail;
    if (length > TAIL && *at != '0' && quick_integer(at, length - TAIL, &head) &&
        head <= LARGEST_HEAD && quick_integer(at + length - TAIL, TAIL, &tail))
        return integer_value((int64_t)(head * 10000000000000000 + tail));
    return text_value((struct text){ at, length });
}

/* A number is written as SQLite would write it. */
static struct text cell_as_text(struct rows *rows, struct value cell)
{
    if (cell.tag != TAG_INTEGER && cell.tag != TAG_REAL)
        return value_text(cell);
    char *room = arena_allocate(&rows->texts, NUMBER_ROOM);
    if (cell.tag == TAG_REAL)
        return text_of(sqlite3_snprintf(NUMBER_ROOM, room, "%!.15g", cell.real));
    return (struct text){ room, (size_t)(print_integer(room, cell.integer) - room) };
}

struct value row_text(struct rows *rows, int column)
{
    struct text text = cell_as_text(rows, rows->cells[column]);
    if (means_unknown(text, false))
        return UNKNOWN;
    if (!utf8_valid(text) || memchr(text.at, '\0', text.length)) {
        struct buffer escaped = { 0 };
        visible_append(&escaped, text);
        text = text_copy(&rows->texts, buffer_text(&escaped));
        buffer_free(&escaped);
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
    const struct value cell = rows->cells[column];
    int64_t number;
    if (cell.tag == TAG_INTEGER && !__builtin_mul_overflow(cell.integer, unit, &number))
        return integer_value(number);
    if (cell.tag == TAG_REAL) {
        /* The whole part is scaled separately: a scaled timestamp is too long for a double. */
        double whole;
        const double fraction = modf(cell.real, &whole);
        if (fabs(whole) * (double)unit < 9.2e18)
            return integer_value((int64_t)whole * unit + llround(fraction * (double)unit));
    }
    const struct text text = text_trim(value_text(row_text(rows, column)));
    if (means_unknown(text, true))
        return UNKNOWN;
    return parse_scaled(text, unit, &number) ? integer_value(number) : reject_number(rows, column);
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

struct value row_real_from_text(struct rows *rows, int column)
{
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
