/* layout.h - how the cells of one file map to the columns of a kind. */
#ifndef PROF_IO_LAYOUT_H
#define PROF_IO_LAYOUT_H

#include "record/value.h"

struct binding {
    size_t cell;  /* or NOT_FOUND */
    int64_t unit; /* nanoseconds or bytes in 1 of the file's numbers */
    bool needed;  /* converted even if the tool does not want it */
};

struct layout {
    const char *path;
    const struct kind *kind;  /* NULL for records of no known kind */
    const struct text *names; /* the header's cells */
    size_t width;
    const struct text *sample; /* the first rows' cells, `width` to a row */
    size_t sample_rows;
    struct binding *bindings; /* for each of the kind's columns */
    bool vendor;              /* some header is not spelled as we write it */
    unsigned quirks;          /* for a kind's adapt() to tell its mend() */
    const char *warning;      /* adapt() may leave one, to be shown if the file is read */
    /* adapt() may leave these: rows with another text in that cell are not records of the kind. */
    const char *only_text;
    size_t only_cell;
};

static inline bool layout_has(const struct layout *layout, size_t column)
{
    return layout->bindings[column].cell != NOT_FOUND;
}

/* Has the column converted for every record, because mend() reads it. */
static inline void layout_need(struct layout *layout, size_t column)
{
    layout->bindings[column].needed = true;
}

/* The cell with this header, whatever its case and punctuation; or NOT_FOUND. */
size_t layout_find(const struct layout *layout, const char *header);

/* Matches the header to `kind`, and returns how many cells it explains: 0 if a required column is
 * missing. The bindings are kept in `arena`. */
size_t layout_match(struct layout *layout, const struct kind *kind, struct arena *arena);

/* Matches the kind that explains most of the header, or none; a tie goes to `expected`. */
void layout_detect(struct layout *layout, const struct kind *const *expected, size_t count,
                   struct arena *arena);

#endif
