/* operand.h - one of the two inputs, opened as far as its header. */
#ifndef PROF_DIFF_OPERAND_H
#define PROF_DIFF_OPERAND_H

#include "cli/cli.h"

enum { BASE, OTHER, SIDE_COUNT };

struct header_cell {
    size_t cell, column;
};

/* A sort of stream whose rows are single events. Each member names columns, between commas. */
struct event {
    const char *signature;    /* by which it is recognised */
    const char *keys, *value; /* the default keys, and the main figure */
};

/* A profile and an empty stream have no layout. An empty stream can be compared with anything. */
struct operand {
    const char *name;
    const char *path; /* at which another tool can read it too; NULL for a pipe that is read once */
    bool is_profile, is_empty, from_vendor;
    const struct event *event;   /* NULL unless it is a stream of single events */
    struct input *input;         /* NULL once it has been read */
    const struct layout *layout; /* of a stream, until then */
    struct source *source;
    struct schema schema; /* of kernels, for a profile */
    struct {
        struct header_cell *items; /* the stream's own columns, in its order */
        size_t count, capacity;
    } header;
};

/* False if it cannot be read, which is reported. Close it either way. */
bool operand_open(struct operand *operand, const struct options *options, const char *path,
                  enum input_use use);
/* A profile that is never read, for listing the columns. */
void operand_as_profile(struct operand *operand);
void operand_close(struct operand *operand);

/* Whether it is a profile, kernels one by one, or the profiler's statistics of them. */
bool operand_is_raw_kernels(const struct operand *operand);
const char *operand_header_name(const struct operand *operand, size_t position);
bool operand_header_has(const struct operand *operand, struct text name);
/* The column, or NOT_FOUND if no record can have it. A vendor's file can have any column of its
 * kind, since some are derived and not in its header. */
size_t operand_find(const struct operand *operand, struct text name);
/* Reports that it lacks the column, and what it has instead. `remedy` ends the message. */
void operand_refuse_column(const struct operand *operand, const char *name, const char *remedy);
/* Whether the column at this position of a vendor's header is not one of the kind's. */
bool operand_is_spare(const struct operand *operand, size_t position);
/* Whether the first rows have numbers, and nothing else, at this position in the header. */
bool operand_looks_numeric(const struct operand *operand, size_t position);

#endif
