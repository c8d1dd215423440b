/* idmap.h - a hash table from a database's ids to positions; 16 to 43 bytes an id.
 * Ids mostly come in runs, so neighbours are kept together, where one cache miss serves several. */
#ifndef EXPORT_IDMAP_H
#define EXPORT_IDMAP_H

#include "base.h"

struct idmap_slot {
    int64_t id;
    size_t position_after; /* 0 in a free slot */
};

/* Zeroed, it is empty. */
struct idmap {
    struct idmap_slot *slots;
    size_t mask, count;
};

static inline struct idmap_slot *idmap_probe(const struct idmap *map, int64_t id)
{
    enum { RUN = 16 };
    const uint64_t run = ((uint64_t)id / RUN * 0x9e3779b97f4a7c15) >> 32;
    for (size_t at = run * RUN + (uint64_t)id % RUN;; at += RUN + 1) {
        struct idmap_slot *slot = &map->slots[at & map->mask];
        if (!slot->position_after || slot->id == id)
            return slot;
    }
}

/* The position, or NOT_FOUND. */
static inline size_t idmap_find(const struct idmap *map, int64_t id)
{
    return map->count ? idmap_probe(map, id)->position_after - 1 : NOT_FOUND;
}

/* Gives a new id this position. Returns the id's position, new or old. */
size_t idmap_add(struct idmap *map, int64_t id, size_t position);
void idmap_free(struct idmap *map);

#endif
