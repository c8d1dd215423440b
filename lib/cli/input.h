/* input.h - a filter's operands as records: the one way in.
 * Tables and NDJSON are read here. A profile (a directory, a database or a JSON document) is read
 * by one prof-export, however often it is asked. A saved stream of several kinds counts as a
 * profile. Every fault is reported; a function returns false if some operand could not be read. */
#ifndef PROF_CLI_INPUT_H
#define PROF_CLI_INPUT_H

#include "input_request.h"

/* For most tools: opens options->paths or stdin, reads all of them, and closes them. */
bool input_read(const struct options *options, const struct consumer *consumers, size_t count);

/* For a tool that needs several kinds. */
struct input;

struct input *input_open(const struct options *options, enum input_use use);
/* One path instead of the operands, such as that of --steps-file. */
struct input *input_open_file(const struct options *options, const char *path, enum input_use use);
/* Close it before the output, which is kept only if prof-export too has succeeded. */
void input_close(struct input *input);
/* Adds to what its options expect; see expect_columns(). */
void input_expect(struct input *input, const char *columns);
bool input_ask(struct input *input, struct input_request request);
/* For what helps an answer if it is there: asks only the profiles, selects nothing, may lack. */
void input_ask_if_any(struct input *input, const struct consumer *consumers, size_t count);

/* Whether some operand is a profile. */
bool input_has_profile(struct input *input);
/* For an input of one operand, before it is read. */
struct preview {
    const char *name;
    bool failed, is_profile;
    const struct layout *layout; /* of a file of records, until it is read; else NULL */
    struct source *source;       /* that file, at its first record */
    /* For a sibling: its own, or that of a pipe's copy. NULL for a pipe that has none; under
     * INPUT_READ_TWICE each has one. */
    const char *path;
};
struct preview input_preview(struct input *input, struct candidates candidates);

/* Whether the operands include stdin. */
bool input_is_stdin(const struct options *options);

#endif
