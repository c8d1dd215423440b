/* source.h - the bytes of one input, without a byte order mark, and UTF-16 as UTF-8.
 * Every function reports its own failures. */
#ifndef PROF_IO_SOURCE_H
#define PROF_IO_SOURCE_H

#include "base/text.h"

#include <sys/types.h>

#define DATABASE_MAGIC "SQLite format 3"

enum content {
    CONTENT_EMPTY,
    CONTENT_TABLE, /* CSV or TSV */
    CONTENT_NDJSON,
    CONTENT_DOCUMENT, /* JSON that starts as an array, or as an object of containers */
    CONTENT_DATABASE
};

struct source;

/* "-" is stdin. NULL if it cannot be read, or is compressed, a spreadsheet or other binary data. */
struct source *source_open(const char *path);
/* Takes over the descriptor. */
struct source *source_adopt(int descriptor, const char *name);
/* Reads a copy of `bytes`. */
struct source *source_from_memory(struct text bytes, const char *name);
void source_close(struct source *source);

/* For messages: the path, or "stdin". */
const char *source_name(const struct source *source);
/* Whether it is a regular file that was opened by its path. */
bool source_is_named_file(const struct source *source);
enum content source_content(const struct source *source);

/* The bytes ahead, which stay unread: `least` or more unless the input ends first. */
struct text source_peek(struct source *source, size_t least);
/* Passes over bytes that were peeked at. */
void source_skip(struct source *source, size_t count);
/* Fills `to` unless the input ends; -1 on failure. */
ssize_t source_read(struct source *source, char *to, size_t size);

/* Whether the unread bytes are those of a file, so that threads can fetch them side by side. */
bool source_is_seekable(const struct source *source);
/* Like source_read(), from `offset` bytes into what is unread, and leaving it unread. */
ssize_t source_read_at(const struct source *source, char *to, size_t size, uint64_t offset);

/* A path from which the whole input can be opened again: its own if it is a regular file, else a
 * temporary copy that lasts until source_close(). Call it before reading. NULL on failure. */
const char *source_spool(struct source *source);

#endif
