/* input.h - a filter's operands as records.
 * Tables and NDJSON are read here. Directories, databases and JSON documents go to prof-export,
 * which is asked for the wanted columns only. */
#ifndef PROF_CLI_INPUT_H
#define PROF_CLI_INPUT_H

#include "io/reader.h"
#include "options.h"

/* Reads options->paths, or stdin, under options->selection. Each input goes to the consumer of its
 * kind, else to a consumer whose schema has no kind. Each rank of a directory goes to the first
 * kind that it has. Returns false if some input could not be read; all faults are reported.
 *
 * For a second kind or another operand, pass a copy of the options with other paths. */
bool input_read(const struct options *options, const struct consumer *consumers, size_t count);

/* Whether the operand is a directory or a database, and so can give records of several kinds. */
bool input_is_profile(const char *path);
/* Whether there are paths, and all are such. */
bool input_is_all_profiles(const struct options *options);

/* Whether input_read() would read stdin. */
bool input_is_stdin(const struct options *options);

/* The options for reading a second kind: from `file`, or if that is NULL from the operands that are
 * profiles, of which there may be none. The caller frees the paths. */
struct options input_beside(const struct options *options, const char *file);

/* Like input_read(), for profiles and for a kind that the tool can do without: ranks that lack it
 * are passed over in silence, and what the first reading said about the profile is not repeated. */
bool input_read_if_any(const struct options *options, const struct consumer *consumers,
                       size_t count);
/* Like input_read(), but a capture gives every one of the kinds that it has. */
bool input_read_each_kind(const struct options *options, const struct consumer *consumers,
                          size_t count);

#endif
