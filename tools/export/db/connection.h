/* connection.h - what database.c shares with rows.c. Sources use database.h. */
#ifndef EXPORT_DB_CONNECTION_H
#define EXPORT_DB_CONNECTION_H

#include "base/base.h"

#include <sqlite3.h>

struct database {
    sqlite3 *handle;
    const char *name;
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

#endif
