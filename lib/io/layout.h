/* layout.h - how the cells of one file map to the columns of a kind. */
#ifndef PROF_IO_LAYOUT_H
#define PROF_IO_LAYOUT_H

#include "record/record.h"

/* What has happened to a column's numbers. */
enum damage {
    DAMAGE_NONE,
    DAMAGE_ROUNDED, /* timestamps that have lost their last digits; they count as unknown */
    DAMAGE_WRAPPED  /* some sizes are -1, divided or made unsigned on their way; they read as -1 */
};

struct binding {
    size_t cell;  /* or NOT_FOUND */
    int64_t unit; /* nanoseconds or bytes in 1 of the file's numbers */
    bool needed;  /* converted even if the tool does not want it */
    bool derived; /* the file has no cell for it, and mend() fills it in */
    enum damage damage;
};

struct layout {
    const char *path;
    const char *section; /* the kind that its section names, in a stream of several; else NULL */
    const struct kind *kind;  /* NULL for records of no known kind */
    const struct text *names; /* the header's cells */
    size_t width;
    const struct text *sample; /* the first rows' cells, `width` to a row */
    size_t sample_rows;
    struct binding *bindings; /* for each of the kind's columns */
    bool vendor;              /* some header is not spelled as we write it */
    bool is_summary;          /* see the kind's summary_column */
    unsigned quirks;          /* for a kind's adapt() to tell its mend() */
    const char *warning;      /* adapt() may leave one, to be shown if the file is read */
    /* adapt() may leave these: rows with this text in that cell are not records of the kind. */
    const char *skipped_text;
    size_t skipped_cell;
};

static inline bool layout_has(const struct layout *layout, size_t column)
{
    return layout->bindings[column].cell != NOT_FOUND;
}

/* For adapt(): the column is to be converted even if it is not wanted, because mend() reads it. */
static inline void layout_need(struct layout *layout, size_t column)
{
    layout->bindings[column].needed = true;
}

/* The cell with this header, whatever its case and punctuation; or NOT_FOUND. */
size_t layout_find(const struct layout *layout, const char *header);

/* Matches the header to `kind`, and returns how many cells it explains: 0 if a required column is
 * missing. The bindings are kept in `arena`. */
size_t layout_match(struct layout *layout, const struct kind *kind, struct arena *arena);

enum { MAX_EXPECTED_KINDS = 7 };

/* The kinds that a header may be of. Both lists end in NULL, and a tie goes to the earlier kind. */
struct candidates {
    const struct kind *expected[MAX_EXPECTED_KINDS + 1];
    const struct kind *const *others; /* may be NULL */
};

/* Matches the kind that explains most of the header, or none, and returns how many cells. */
size_t layout_detect(struct layout *layout, const struct candidates *candidates,
                     struct arena *arena);

/* The cells that the schema's kind has no column for, each under the name that it gets in that
 * schema: tidied beside a kind's columns, else as it is spelled. The other cells are NULL. */
const char *const *layout_spare_names(const struct layout *layout, const struct schema *schema,
                                      struct arena *arena);
/* The kind's column that the cell is bound to, or NULL. */
const struct column *layout_column_at(const struct layout *layout, size_t cell);
/* The cell that holds the schema's column, or NOT_FOUND. */
size_t layout_cell_of(const struct layout *layout, const struct schema *schema, size_t column);
/* Whether the column has a cell, or is derived from others. */
bool layout_gives(const struct layout *layout, const struct schema *schema, size_t column);

#endif
