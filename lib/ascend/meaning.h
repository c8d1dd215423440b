/* meaning.h - what a column means, going by its name. A stream carries only names, so this is how
 * prof-table, prof-plot and prof-diff understand any tool's result. */
#ifndef PROF_ASCEND_MEANING_H
#define PROF_ASCEND_MEANING_H

#include "io/io.h"

enum usage {
    USAGE_UNKNOWN, /* a name that none of the tools writes */
    USAGE_KEY,     /* says what a row is about */
    USAGE_REMARK,  /* describes a row, but differs between two runs of the same work */
    USAGE_FIGURE
};

/* How the values of several rows become one. */
enum merge { MERGE_SUM, MERGE_MEAN, MERGE_MIN, MERGE_MAX, MERGE_NEVER };

struct meaning {
    const char *names; /* patterns for fnmatch(3), between spaces */
    enum usage usage;
    enum type type;     /* of a figure: a duration, a stamp, bytes, or TYPE_ANY for a number */
    enum merge exactly; /* never the mean, as a mean of means is not exact */
    enum merge roughly; /* good enough for a picture, and so never MERGE_NEVER */
};

const struct meaning *meaning_of(const char *name);

/* The unit of a column's numbers, from the last word of its name. */
enum measure {
    MEASURE_LABEL, /* ranks, steps and ids: never added up, rounded or given separators */
    MEASURE_NUMBER,
    MEASURE_TIME, /* microseconds */
    MEASURE_BYTES,
    MEASURE_PERCENT
};

enum measure measure_of(const char *column);
/* The name without its unit, for a heading above figures that carry their own. */
struct text measure_heading(const char *column);

/* The first column of that name in any kind, or NULL. */
const struct column *column_named(struct text name);
/* A column that keeps its cells' text, but knows from its name whether that is a number. */
struct column untyped_column(const char *name);

/* Wants the column of that name, added as untyped if it is new, and returns its index. */
size_t schema_want_name(struct schema *schema, struct text name);
/* The same, but a new column is `optional`: an input may lack it. */
void schema_want_if_any(struct schema *schema, struct text name);
/* Adds the header's cells that the schema has no column for; beside a kind's, as optional. */
void schema_add_spare_columns(struct schema *schema, const struct layout *layout);

/* The names of the columns that --time and --name look at. The schema may lack them. */
const char *time_column_of(const struct schema *schema);
const char *name_column_of(const struct schema *schema);

#endif
