/* kinds_memory.h - memory: allocators' totals, tensors, modules and static graphs. */
#ifndef PROF_ASCEND_KINDS_MEMORY_H
#define PROF_ASCEND_KINDS_MEMORY_H

#include "identity.h"

enum memory_column {
    MEMORY_COMPONENT = IDENTITY_COLUMN_COUNT,
    MEMORY_STREAM,
    MEMORY_TIME,
    MEMORY_ALLOCATED,
    MEMORY_RESERVED,
    MEMORY_ACTIVE,
    MEMORY_ORIGIN,
    MEMORY_COLUMN_COUNT
};

enum tensor_column {
    TENSOR_NAME = IDENTITY_COLUMN_COUNT,
    TENSOR_BYTES,
    TENSOR_STREAM,
    TENSOR_ALLOC,
    TENSOR_RELEASE,
    TENSOR_ACTIVE_RELEASE,
    TENSOR_DURATION,
    TENSOR_ACTIVE_DURATION,
    TENSOR_ALLOC_ALLOCATED,
    TENSOR_ALLOC_RESERVED,
    TENSOR_ALLOC_ACTIVE,
    TENSOR_RELEASE_ALLOCATED,
    TENSOR_RELEASE_RESERVED,
    TENSOR_RELEASE_ACTIVE,
    TENSOR_ORIGIN,
    TENSOR_COLUMN_COUNT
};

enum module_column {
    MODULE_COMPONENT = IDENTITY_COLUMN_COUNT,
    MODULE_TIME,
    MODULE_RESERVED,
    MODULE_ORIGIN,
    MODULE_COLUMN_COUNT
};

enum static_column {
    STATIC_GRAPH = IDENTITY_COLUMN_COUNT,
    STATIC_MODEL,
    STATIC_NAME,
    STATIC_NODE_START,
    STATIC_NODE_END,
    STATIC_BYTES,
    STATIC_COLUMN_COUNT
};

/* The vendor's last node for a tensor that lives until its graph ends. Our records leave it out. */
#define STATIC_END_MARKER INT64_C(4294967295)

extern const struct kind kind_memory, kind_tensors, kind_modules, kind_static;

/* The earliest of a card's times. Zeroed, it has seen none. */
struct earliest {
    struct value nonzero;
    bool saw_zero;
};

void earliest_note(struct earliest *earliest, struct value time);
struct value earliest_time(const struct earliest *earliest);

/* Whether the time counts from 1970. Beside such times, a 0 stands for a time that is missing. */
static inline bool is_unix_time(int64_t ns)
{
    return ns >= INT64_C(1000000000000000000);
}

#endif
