/* header.h - the start of an input: its header, a sample of its rows, and how it was saved. */
#ifndef PROF_IO_HEADER_H
#define PROF_IO_HEADER_H

#include "dialect.h"
#include "json.h"

struct header {
    struct layout layout; /* in NDJSON, the header is the keys of the first records */
    struct dialect dialect;
    struct candidates candidates;
    uint64_t lines; /* before the first record */
    bool is_cut;    /* the input ends in the header, without a newline */
    struct arena arena;
};

/* `header` is zeroed but for its candidates. Leaves the source at the first record. Reports why,
 * and returns false, if it finds no header. */
bool header_read(struct header *header, struct source *source);

/* Makes a header of the keys of whole lines of NDJSON, and detects its kind. */
void header_from_keys(struct layout *layout, struct text lines, const struct candidates *candidates,
                      struct arena *arena);

#endif
