/* temporary.h - files that do not outlive the program. */
#ifndef PROF_BASE_TEMPORARY_H
#define PROF_BASE_TEMPORARY_H

#include "memory.h"

#include <stdio.h>

/* A file under TMPDIR, for what does not fit in memory. A failure to use it ends the program.
 * It has no name, unless `path` is given to receive one. Then it lasts until temporary_remove(), or
 * until the program ends or is interrupted. */
FILE *scratch_open(char **path);
/* Removes the file, and frees `path`. */
void temporary_remove(char *path);

void scratch_close(FILE *file);
void scratch_write(FILE *file, const void *bytes, size_t length);
/* Must come between writing and reading. */
void scratch_seek(FILE *file, uint64_t offset);
/* False at the end. */
bool scratch_read(FILE *file, void *to, size_t length);

#endif
