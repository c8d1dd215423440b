/* idmap.c - adding to the map of idmap.h. */
#include "idmap.h"

/* The array may have this many places for each id, and is then no larger than a hash table. */
enum { PLACES_PER_ID = 6, SPARE_PLACES = 4096, PLACES_ADDED = 256 };

static void grow(struct idmap *map)
{
    struct idmap larger = *map;
    larger.mask = MAX(map->mask * 2 + 1, 255);
    larger.slots = allocate(larger.mask + 1, sizeof *larger.slots);
    for (size_t i = 0; map->slots && i <= map->mask; i++)
        if (map->slots[i].position_after)
            *idmap_probe(&larger, map->slots[i].id) = map->slots[i];
    free(map->slots);
    *map = larger;
}

static void add_low(struct idmap *map, size_t id, uint32_t position)
{
    if (id >= map->low.count) {
        const size_t count = id + PLACES_ADDED;
        map->low.items = reserve(map->low.items, &map->low.capacity, count, sizeof position);
        memset(map->low.items + map->low.count, 0, (count - map->low.count) * sizeof position);
        map->low.count = count;
    }
    map->low.items[id] = position + 1;
}

size_t idmap_add(struct idmap *map, int64_t id, size_t position)
{
    const size_t old = idmap_find(map, id);
    if (old != NOT_FOUND)
        return old;
    if ((uint64_t)id < map->count++ * PLACES_PER_ID + SPARE_PLACES && position < UINT32_MAX) {
        add_low(map, (size_t)id, (uint32_t)position);
        return position;
    }
    if (map->hashed++ >= map->mask / 4 * 3)
        grow(map);
    *idmap_probe(map, id) = (struct idmap_slot){ id, position + 1 };
    return position;
}

void idmap_move(struct idmap *map, int64_t id, uint32_t position)
{
    if (idmap_has_low(map, id))
        map->low.items[id] = position + 1;
    else
        idmap_probe(map, id)->position_after = (size_t)position + 1;
}

void idmap_free(struct idmap *map)
{
    free(map->low.items);
    free(map->slots);
    *map = (struct idmap){ 0 };
}
