/* outfile.h - bytes to stdout, or to a file that appears whole or not at all. */
#ifndef PROF_BASE_OUTFILE_H
#define PROF_BASE_OUTFILE_H

#include "memory.h"

#include <poll.h>

struct outfile;

/* NULL or "-" is stdout. A device or FIFO is written in place. NULL, reported, on failure. */
struct outfile *outfile_open(const char *path);
/* Unbuffered. The first failure is reported, and every later call returns false. A closed pipe ends
 * the program without a message. */
bool outfile_write(struct outfile *file, const void *bytes, size_t length);
/* When one file replaces another, ext4 first sends all of it to the disk. This starts that for what
 * has been written so far. Any thread may call it while another writes. */
void outfile_write_behind(const struct outfile *file);
/* Puts the file under its name if `keep` and every write succeeded; returns whether it did. */
bool outfile_close(struct outfile *file, bool keep);

/* Whether writing `output` would replace `input`, under whatever names. Either may be "-", and
 * `output` may be NULL. */
bool would_replace(const char *input, const char *output);
/* Ends the program as misuse if would_replace() is true. */
void protect_input(const char *input, const char *output);

/* For --help and its like: writes the answer to stdout, and ends the program. */
_Noreturn void outfile_print_and_exit(const struct buffer *answer);

/* Makes the directory and those above it. Returns NULL, or with errno set the one that could not be
 * made, which the caller frees. */
char *make_directories(const char *directory);

/* After a failed read or write: whether to try again, once a descriptor that some other program
 * made non-blocking is ready for `event`. */
bool retry_after_waiting(int descriptor, short event);

#endif
