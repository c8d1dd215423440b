/* input_request.h - what a tool asks of its input, and how often. See input.h. */
#ifndef PROF_CLI_INPUT_REQUEST_H
#define PROF_CLI_INPUT_REQUEST_H

#include "options.h"

enum operands_asked { ASK_ALL, ASK_PROFILES, ASK_FILES_OF_ONE_KIND };

struct input_request {
    /* Kinds that stand in for each other, best first: each capture of a profile goes to the first
     * that it has, and a file to the consumer of its kind. Or one consumer, of no kind, for any. */
    const struct consumer *consumers;
    size_t count;
    const struct selection *selection; /* NULL for that of the options */
    enum operands_asked from;
    bool may_lack; /* nothing is said of a profile or a rank that has none of the kinds */
};

enum input_use {
    INPUT_ASKED_ONCE,  /* no operand is read more than once */
    INPUT_ASKED_AGAIN, /* for other kinds: a piped stream of several is kept in a temporary file */
    INPUT_READ_TWICE   /* for the same kind: every pipe is kept in a temporary file */
};

#endif
