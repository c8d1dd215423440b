/* rank_dir.h - the directory that one rank wrote, and the rank, capture and device of it. */
#ifndef EXPORT_FIND_RANK_DIR_H
#define EXPORT_FIND_RANK_DIR_H

#include "path.h"

#include "ascend/ascend.h"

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

/* The rank's directory that `directory` is, or is one of the profiler's folders in; else
 * `directory` itself, with no producer. Lists a few directories, and opens a small file only if
 * names give no rank. */
struct rank_dir rank_dir_of(const char *directory, struct arena *arena);

/* The rank in a name such as ascend_pytorch_profiler_3.db or flops_3.txt. */
struct value rank_in_file_name(const char *name);
/* The same for rank3 or rank_3_any. */
struct value rank_in_directory_name(const char *name);
/* The N of a file in device_N/timeline, where msprof of 2023 has each device's traces. */
struct value device_of_timeline(const char *path);
/* The date and time between underscores in a name, else the name. */
struct value capture_in_name(const char *name, struct arena *arena);

#endif
