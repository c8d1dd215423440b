/* listing.h - the entries of one directory that may be of a profile. */
#ifndef EXPORT_FIND_LISTING_H
#define EXPORT_FIND_LISTING_H

#include "capture.h"

struct entry {
    const char *name, *path;
    enum role role; /* ROLE_COUNT for a directory */
    uint64_t size;
    bool is_link;
};

struct listing {
    struct entry *items;
    size_t count, capacity;
};

/* The subdirectories, and the files that have a role, by name. A failure is reported. The caller
 * frees the items; their paths are in `arena`. */
struct listing list_directory(const char *path, struct arena *arena);

#endif
