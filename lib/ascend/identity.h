/* identity.h - where a record comes from: the three columns that start every kind. */
#ifndef PROF_ASCEND_IDENTITY_H
#define PROF_ASCEND_IDENTITY_H

#include "record/value.h"

enum { COL_RANK, COL_CAPTURE, COL_DEVICE, IDENTITY_COLUMN_COUNT };

#define IDENTITY_COLUMNS                                                                         \
    [COL_RANK] = { "rank", TYPE_INTEGER, "the process's number in the job; never the device id", \
                   "Rank ID" },                                                                  \
    [COL_CAPTURE] = { "capture", TYPE_TEXT,                                                      \
                      "start time in the name of the rank's directory, else that name" },        \
    [COL_DEVICE] = { "device", TYPE_DEVICE, "the card's number on its host",                     \
                     "Device_id|Device Type|Device" }

/* What a file's path says about records that do not say it themselves. */
struct identity {
    struct value rank, capture, device;
};

/* Whether two records agree in all that both know of their place. A lone file does not know its
 * rank, nor an old one its device. */
static inline bool identities_may_agree(const struct value *a, const struct value *b)
{
    for (size_t column = 0; column < IDENTITY_COLUMN_COUNT; column++)
        if (known(a[column]) && known(b[column]) && value_compare(a[column], b[column]) != 0)
            return false;
    return true;
}

/* All unknown for a lone file. Text is kept in `arena`. */
struct identity identity_of_file(const char *path, struct arena *arena);

enum producer {
    PRODUCER_UNKNOWN,
    PRODUCER_FRAMEWORK, /* *_ascend_pt or *_ascend_ms, under any name */
    PRODUCER_MSPROF     /* PROF_*, unless it lies in a framework's */
};

/* The directory that one rank wrote. */
struct rank_dir {
    const char *path; /* absolute, and without links */
    enum producer producer;
    struct identity identity;
    bool rank_is_guess; /* only the name of a directory gave it */
};

/* The home that `directory` is, or is one of the profiler's folders in; else `directory` itself,
 * as nobody's. Lists a few directories, and opens a small file only if names give no rank. */
struct rank_dir rank_dir_of(const char *directory, struct arena *arena);

/* Whether the name is `unpacked`, with or without .gz after it. */
bool file_name_is(const char *name, const char *unpacked);
/* The rank in a name such as ascend_pytorch_profiler_3.db or flops_3.txt. */
struct value rank_in_file_name(const char *name);
/* The date and time between underscores in a name, else the name. */
struct value capture_in_name(const char *name, struct arena *arena);

/* What follows the last slash, and what comes before it. */
const char *path_name(const char *path);
const char *path_parent(const char *path, struct arena *arena);
const char *path_join(const char *directory, const char *name, struct arena *arena);
/* A path or a name as a record's text, whatever its bytes. */
struct value path_value(const char *path, struct arena *arena);

#endif
