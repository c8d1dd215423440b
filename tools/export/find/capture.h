/* capture.h - what one rank recorded on one occasion: its identity, and its files by role. */
#ifndef EXPORT_FIND_CAPTURE_H
#define EXPORT_FIND_CAPTURE_H

#include "rank_dir.h"
#include "roles.h"

#define STREAM_SIZE UINT64_MAX

/* What a trace has turned out not to hold. Until it is read, it is taken to hold everything. */
enum {
    LACKS_KERNELS = 1 << 0,
    LACKS_COLLECTIVES = 1 << 1,
    LACKS_MEMORY = 1 << 2,
    LACKS_TYPES = 1 << 3 /* noted once its kernels have been exported */
};

struct file {
    const char *path;        /* can be opened again and again; stdin has been copied to it */
    const char *name;        /* for messages */
    uint64_t size;           /* or STREAM_SIZE */
    const struct file *next; /* the next slice */
    const char *unpacked; /* a temporary copy of a gzipped database, made when it is first opened */
    unsigned lacks;
    /* Only for a table on a pipe, which is read once, from where its header ended. */
    struct reader *reader;
};

/* Jobs run side by side, and see files as const. This one write is safe: each job has its own
 * capture, and `lacks` is read only after all have ended. */
static inline void file_note_lacks(const struct file *file, unsigned lacks)
{
    ((struct file *)file)->lacks |= lacks;
}

static inline struct source *file_open(const struct file *file)
{
    return source_open(file->path, file->name);
}

struct capture {
    struct identity identity;
    const char *path;                     /* the rank's directory, or the operand that is a file */
    const char *below;                    /* the part of that after the operand; often empty */
    const char *rank_dir;                 /* that directory, absolute; NULL for a stream */
    const struct file *files[ROLE_COUNT]; /* never of 0 bytes; NULL where there is none */
    const struct kind *table_kind;        /* of ROLE_TABLE */
    const char *sections;                 /* or its kinds between commas, if it has several */
    const struct file *empty[ROLE_COUNT]; /* files of 0 bytes */
    const char *passed_over[ROLE_COUNT];  /* a file that lost to one in its own folder */
    struct groups *members;               /* in a cluster's summary alone: its ranks, as keys */
    enum producer producer;
    size_t serial;        /* the order in which it was found */
    bool raw;             /* holds the data that the profiler parses */
    bool is_file;         /* was given as one file, or as a stream */
    bool is_loose_trace;  /* was found as one file in a directory, and `path` is that file */
    bool rank_may_follow; /* its trace gives no rank before its events, but may after them */
    bool dropped;         /* by the search, which found it to be no capture of its own */
};

/* Whether it has any file of records, even an empty one. */
static inline bool capture_has_output(const struct capture *capture)
{
    for (enum role role = 0; role < ROLE_INFO; role++)
        if (capture->files[role] || capture->empty[role])
            return true;
    return false;
}

static inline bool capture_has_table_of(const struct capture *capture, const struct kind *kind)
{
    return capture->table_kind == kind || list_has(capture->sections, ',', text_of(kind->name));
}

/* NULL if it has none. */
static inline const struct file *capture_ascend_trace(const struct capture *capture)
{
    return capture->files[capture->files[ROLE_TRACE] ? ROLE_TRACE : ROLE_MSPROF_TRACE];
}

static inline bool same_rank(const struct capture *a, const struct capture *b)
{
    return known(a->identity.rank) && value_compare(a->identity.rank, b->identity.rank) == 0;
}

static inline bool capture_is_unparsed(const struct capture *capture)
{
    return capture->raw && !capture_has_output(capture);
}

/* The whole of a small JSON file. Empty, with a warning, if it is damaged; and if it is NULL. The
 * caller frees it. */
struct buffer metadata_load(const struct file *file);

/* The text of an object in profiler_metadata.json, such as "parallel_group_info", else of the
 * database's row of that name. Empty if there is none. The caller frees it. */
struct buffer capture_metadata(const struct capture *capture, const char *key);

#endif
