/* floor-scan DATABASE - steps through the four tables that an export must read, on one thread,
 * and looks at no value. Prints how many rows each has. */
#include <err.h>
#include <sqlite3.h>
#include <stdio.h>

static void scan(sqlite3 *db, const char *table)
{
    char sql[64];
    snprintf(sql, sizeof sql, "SELECT * FROM %s", table);
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) != SQLITE_OK)
        errx(1, "%s", sqlite3_errmsg(db));
    size_t rows = 0;
    while (sqlite3_step(statement) == SQLITE_ROW)
        rows++;
    if (sqlite3_finalize(statement) != SQLITE_OK)
        errx(1, "%s: %s", table, sqlite3_errmsg(db));
    printf("%s %zu\n", table, rows);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: floor-scan DATABASE");
    sqlite3 *db;
    if (sqlite3_open_v2(argv[1], &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL))
        errx(1, "%s: %s", argv[1], sqlite3_errmsg(db));
    scan(db, "TASK");
    scan(db, "COMPUTE_TASK_INFO");
    scan(db, "TASK_PMU_INFO");
    scan(db, "CANN_API");
    sqlite3_close(db);
    return 0;
}
