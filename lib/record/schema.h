/* schema.h - the columns of one stream, and the kinds of record that supply them. */
#ifndef PROF_RECORD_SCHEMA_H
#define PROF_RECORD_SCHEMA_H

#include "value.h"

/* Turns a header that no column table knows into a column name, such as aic_mac_ratio or
 * cube_utilization_pct. */
const char *tidy_name(struct arena *arena, struct text header);

struct layout;

/* A sort of record. Its table serves reading, writing and --list-columns. */
struct kind {
    const char *name;
    const char *help;
    const struct column *columns;
    size_t count;
    /* The columns that a header must have, between spaces; "a|b" is either. */
    const char *required;
    /* The columns that --time and --name look at, where there are any. */
    const char *time_column, *name_column;
    /* Every record has one of these columns, between spaces, and a spreadsheet's row of totals has
     * none. NULL stands for the name_column. */
    const char *labels;
    /* A kind of statistics can also be one of our tools' summaries, recognised by this added
     * column. That tool has filtered the rows already, so all of them are merged. */
    const char *summary_column;
    /* Optional. Corrects the units and cells that a header was matched to, for a vendor's quirks.
     * False if the table is of another kind after all. */
    bool (*adapt)(struct layout *layout);
    /* Optional. Corrects each record of a vendor's file, and fills in derived columns.
     * False if the row is no record of the kind. */
    bool (*mend)(struct value *record, const struct layout *layout);
};

/* A kind's columns at their own indexes, followed by any that were added by name. */
struct schema {
    const struct kind *kind;
    struct column *columns;
    bool *wanted; /* a reader converts only these, and leaves the others unknown */
    size_t count;
    bool takes_all; /* every column of each input is added and wanted */
    struct arena names;
};

/* With a NULL kind, the schema starts empty: for results, or for records of any kind. */
void schema_init(struct schema *schema, const struct kind *kind);
void schema_free(struct schema *schema);
/* Adds a copy of the column, name included, and returns its index. */
size_t schema_add(struct schema *schema, struct column column);
void schema_add_all(struct schema *schema, const struct column *columns, size_t count);
/* The index, or NOT_FOUND. Duration(us) and duration_us find each other. */
size_t schema_find(const struct schema *schema, struct text name);
size_t schema_find_exact(const struct schema *schema, struct text name);
void schema_want_list(struct schema *schema, const size_t *columns, size_t count);

#define SCHEMA_WANT(schema, ...)                              \
    schema_want_list(schema, (const size_t[]){ __VA_ARGS__ }, \
                     sizeof((const size_t[]){ __VA_ARGS__ }) / sizeof(size_t))

#endif
