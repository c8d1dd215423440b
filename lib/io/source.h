/* source.h - the bytes of one input, read ahead on demand.
 * Sources stack: a file may lie under a gzip decoder, and that under a text decoder. Whoever opens
 * one sees only the top, in UTF-8. Every function reports its own failures. */
#ifndef PROF_IO_SOURCE_H
#define PROF_IO_SOURCE_H

#include "base/base.h"

#include <stdio.h>
#include <sys/types.h>

enum content {
    CONTENT_EMPTY,
    CONTENT_TABLE, /* CSV or TSV */
    CONTENT_NDJSON,
    CONTENT_DOCUMENT, /* JSON that starts as an array, or as an object of containers */
    CONTENT_DATABASE
};

struct source {
    char *name; /* for messages: the path, or "stdin" */
    enum content content;
    bool is_named_file; /* a regular file that was opened by its path, and can be again */
    bool failed;

    /* Only in one section of a stream; see section.h. */
    const char *section; /* the kind that it holds */
    uint64_t lines_before;
    bool is_numbered;  /* each row ends in a cell that gives its line in the file called `name` */
    FILE *record_file; /* if not NULL, the source has only a header, and its records are here */

    /* The rest is for the sources themselves. */

    /* Gets some of the next bytes, with room for at least a character: 0 at the end, -1 on failure.
     */
    ssize_t (*fetch)(struct source *source, char *to, size_t size);
    void (*release)(struct source *source); /* optional */
    struct source *below;
    bool is_verbatim; /* its bytes are a regular file's, unchanged */
    bool ended;
    struct buffer ahead;
    size_t consumed; /* of `ahead` */
};

/* A zeroed struct of `size` bytes that begins with a source. It takes over `below`, which may be
 * NULL, and copies its traits. */
void *source_new(size_t size, const char *name, struct source *below);
void source_close(struct source *source);

/* The bytes ahead, which stay unread: `least` or more unless the input ends first. */
struct text source_peek(struct source *source, size_t least);
/* Passes over bytes that were peeked at. */
void source_skip(struct source *source, size_t count);
/* Fills `to` unless the input ends; -1 on failure. */
ssize_t source_read(struct source *source, char *to, size_t size);
/* Gets what is at hand, waiting only if nothing is: 0 at the end, -1 on failure. */
ssize_t source_read_some(struct source *source, char *to, size_t size);
/* Puts bytes back, in front of those ahead. */
void source_unread(struct source *source, struct text bytes);

#endif
