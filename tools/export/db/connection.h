/* connection.h - what database.c shares with rows.c and slices.c. Sources use database.h. */
#ifndef EXPORT_DB_CONNECTION_H
#define EXPORT_DB_CONNECTION_H

#include "base/base.h"

#include <sqlite3.h>

/* The rows of a table are taken by one thread at a time, so more would only wait. */
enum { MAX_CONNECTIONS = 6 };

struct database {
    sqlite3 *handles[MAX_CONNECTIONS]; /* the first is the caller's; the others are for slices */
    const char *name;
    char *uri;
    unsigned threads;
    bool failed, has_bad_rows;
};

/* NULL once anything has failed. */
sqlite3_stmt *connection_prepare(struct database *database, const char *query);
/* Whether there is another row. `statement` may be NULL. */
bool connection_step(struct database *database, sqlite3_stmt *statement);
bool connection_has_table(struct database *database, struct text table);
/* The first of the `|`-separated names that is a column of the table, quoted for a query; NULL if
 * none is. The caller frees it. */
char *connection_column(struct database *database, const char *table, struct text names);

/* These two report nothing. The handle is NULL if it cannot be opened. */
sqlite3 *connection_for_worker(struct database *database, unsigned worker);
/* An aggregate function sees every row without the cost of leaving and entering sqlite3_step(). */
bool connection_add_aggregate(sqlite3 *handle, const char *name,
                              void (*step)(sqlite3_context *, int, sqlite3_value **), void *data);

#endif
