/* idmap.h - a hash table from a database's ids to positions; 16 to 43 bytes an id.
 * Ids mostly come in order, which lets the processor prefetch their slots. */
#ifndef EXPORT_DB_IDMAP_H
#define EXPORT_DB_IDMAP_H

#include "base/base.h"

struct idmap_slot {
    int64_t id;
    size_t position_after; /* 0 in a free slot */
};

/* Zeroed, it is empty. */
struct idmap {
    struct idmap_slot *slots;
    size_t mask, count;
};

/* Only the bits above the table's size are scrambled, so ids in order visit slots in order. */
static inline struct idmap_slot *idmap_probe(const struct idmap *map, int64_t id)
{
    const uint128 product = (uint128)((uint64_t)id | map->mask) * 0x9e3779b97f4a7c15;
    const uint64_t scrambled = (uint64_t)(product >> 64) ^ (uint64_t)product;
    for (size_t at = (uint64_t)id + scrambled;; at += scrambled >> 32 | 1) {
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

/* Gives an id that is there another position. */
static inline void idmap_move(struct idmap *map, int64_t id, size_t position)
{
    idmap_probe(map, id)->position_after = position + 1;
}

/* Gives a new id this position. Returns the id's position, new or old. */
size_t idmap_add(struct idmap *map, int64_t id, size_t position);
void idmap_free(struct idmap *map);

#endif
