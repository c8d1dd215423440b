/* path.h - paths and the names of files. New text is kept in `arena`. */
#ifndef EXPORT_FIND_PATH_H
#define EXPORT_FIND_PATH_H

#include "record/record.h"

/* What follows the last slash, and what comes before it. */
const char *path_name(const char *path);
const char *path_parent(const char *path, struct arena *arena);
const char *path_join(const char *directory, const char *name, struct arena *arena);
/* Absolute and without links; or as it is, if it cannot be resolved. */
const char *real_path(const char *path, struct arena *arena);
/* A path or a name as a record's text, whatever its bytes. */
struct value path_value(const char *path, struct arena *arena);

bool is_regular_file(const char *path);
/* Whether the name is `unpacked`, with or without .gz after it. */
bool file_name_is(const char *name, const char *unpacked);
/* The number that the string starts with, unless it is too long for a rank. */
struct value leading_rank(const char *string);

#endif
