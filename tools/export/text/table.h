/* table.h - a capture's CSV files, through the shared reader. */
#ifndef EXPORT_TEXT_TABLE_H
#define EXPORT_TEXT_TABLE_H

#include "../find/capture.h"

struct table {
    struct source *source; /* NULL if the reader is the file's own */
    struct reader *reader;
};

/* Reads up to the header. `kind` may be NULL. False, reported, if the file is no table. */
bool table_open(struct table *table, const struct file *file, const struct kind *kind);
void table_close(struct table *table);

/* Gives `consumer` every row of `file` and its further slices, unselected. The kind of its schema
 * may be a private one, or none. `file` may be NULL. False, reported, if a file is of another kind
 * or cannot be read to its end. */
bool table_run(const struct file *file, struct identity identity, const struct consumer *consumer,
               unsigned threads);

/* The same on this thread alone, for a table that is needed on the way. */
static inline bool table_scan(const struct file *file, struct identity identity,
                              const struct consumer *consumer)
{
    return table_run(file, identity, consumer, 1);
}

/* Adds the headers of the file and its further slices that the schema's kind has no column for. */
void table_offer(const struct file *file, struct schema *schema);

/* Whether the file's header has this cell, whatever its case and punctuation. */
bool table_has_header(const struct file *file, const char *header);

/* The device in the first rows of a framework's table, which is of one device. `file` may be NULL.
 * With `first_cell`, it is the Device Type of a row that starts so. */
struct value table_device(const struct file *file, const char *first_cell);

#endif
