/* kinds_memory.h - memory: allocators' totals, tensors, modules and static graphs. */
#ifndef PROF_KINDS_MEMORY_H
#define PROF_KINDS_MEMORY_H

#include "place.h"

extern const struct kind kind_memory, kind_tensors, kind_modules, kind_static;

#endif
