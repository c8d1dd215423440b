/* head.h - the start of an input: its separator, its header and a sample of its rows. */
#ifndef PROF_HEAD_H
#define PROF_HEAD_H

#include "layout.h"
#include "source.h"

struct head {
    struct layout layout;
    char separator;      /* 0 for NDJSON, whose header is the keys of its first records */
    size_t padded_width; /* cells in a row that ends in spare separators */
    uint64_t lines;      /* that were taken from the source: titles and the header */
    struct arena arena;
};

/* Leaves the source at the first record. Reports why, and returns false, if it finds no header. */
bool head_read(struct head *head, struct source *source, const struct kind *const *expected,
               size_t count);

#endif
