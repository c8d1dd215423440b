/* idmap.c - growing the table of idmap.h. */
#include "idmap.h"

static void grow(struct idmap *map)
{
    struct idmap larger = { .mask = map->mask * 2 + 1, .count = map->count };
    larger.mask = MAX(larger.mask, 255);
    larger.slots = allocate(larger.mask + 1, sizeof *larger.slots);
    for (size_t i = 0; map->slots && i <= map->mask; i++)
        if (map->slots[i].position_after)
            *idmap_probe(&larger, map->slots[i].id) = map->slots[i];
    free(map->slots);
    *map = larger;
}

size_t idmap_add(struct idmap *map, int64_t id, size_t position)
{
    if (map->count >= map->mask / 4 * 3)
        grow(map);
    struct idmap_slot *slot = idmap_probe(map, id);
    if (!slot->position_after) {
        *slot = (struct idmap_slot){ id, position + 1 };
        map->count++;
    }
    return slot->position_after - 1;
}

void idmap_free(struct idmap *map)
{
    free(map->slots);
    *map = (struct idmap){ 0 };
}
