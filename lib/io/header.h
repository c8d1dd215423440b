/* header.h - the start of an input: its separator, its header and a sample of its rows. */
#ifndef PROF_IO_HEADER_H
#define PROF_IO_HEADER_H

#include "layout.h"
#include "source.h"

struct header {
    struct layout layout;
    char separator;      /* 0 for NDJSON, whose header is the keys of its first records */
    size_t padded_width; /* cells in a row that ends in spare separators */
    uint64_t lines;      /* that were taken from the source: titles and the header */
    struct arena arena;
};

/* Leaves the source at the first record. Reports why, and returns false, if it finds no header. */
bool header_read(struct header *header, struct source *source, const struct kind *const *expected,
                 size_t count);

#endif
