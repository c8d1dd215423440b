/* file.h - opening a file or a pipe as a source, and telling what it holds. */
#ifndef PROF_IO_FILE_H
#define PROF_IO_FILE_H

#include "source.h"

/* "-" is stdin. Messages use `name`, or the path if that is NULL. Returns NULL if the input cannot
 * be read, or is an archive, a spreadsheet or other binary data. */
struct source *source_open(const char *path, const char *name);
/* Reads a copy of `bytes` in the same way. */
struct source *source_from_memory(struct text bytes, const char *name);
/* Takes over the descriptor. Nothing is read ahead, unpacked or decoded. */
struct source *source_adopt(int descriptor, const char *name);

bool file_is_gzipped(const char *path);

/* Copies what is unread to a temporary file, which lasts until temporary_remove() or the end of the
 * program. Returns its path, or NULL. */
char *source_save(struct source *source);

/* Threads can read a plain file side by side, by offset. */

/* The offset of the next unread byte; -1 if the input is no such file, or has ended. */
off_t source_tell(const struct source *source);
/* Like source_read(), without moving on. */
ssize_t source_read_at(struct source *source, char *to, size_t size, off_t offset);
void source_seek(struct source *source, off_t offset);

/* How much of an input a thread takes at a time. The tests make that tiny, through
 * PROF_CHUNK_BYTES, to put the ends everywhere. */
size_t chunk_bytes_or(size_t usual);

#endif
