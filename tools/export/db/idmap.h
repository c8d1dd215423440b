/* idmap.h - a map from a database's ids to positions; 4 to 43 bytes an id. Ids mostly count up from
 * 0, and then index an array. The others are hashed. */
#ifndef EXPORT_DB_IDMAP_H
#define EXPORT_DB_IDMAP_H

#include "record/record.h"

struct idmap_slot {
    int64_t id;
    size_t position_after; /* 0 in a free slot */
};

/* Zeroed, it is empty. */
struct idmap {
    struct {
        uint32_t *items; /* by id, as position_after */
        size_t count, capacity;
    } low;
    struct idmap_slot *slots;
    size_t mask, hashed, count;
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

static inline bool idmap_has_low(const struct idmap *map, int64_t id)
{
    return (uint64_t)id < map->low.count && map->low.items[id];
}

/* The position, or NOT_FOUND. */
static inline size_t idmap_find(const struct idmap *map, int64_t id)
{
    if (idmap_has_low(map, id))
        return map->low.items[id] - 1;
    return map->hashed ? idmap_probe(map, id)->position_after - 1 : NOT_FOUND;
}

/* The same for an id that may be unknown. */
static inline size_t idmap_look_up(const struct idmap *map, struct value id)
{
    return known(id) ? idmap_find(map, id.integer) : NOT_FOUND;
}

/* Gives an id that is there another position. */
void idmap_move(struct idmap *map, int64_t id, uint32_t position);
/* Gives a new id this position. Returns the id's position, new or old. */
size_t idmap_add(struct idmap *map, int64_t id, size_t position);
void idmap_free(struct idmap *map);

#endif
