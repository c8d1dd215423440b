/* groups.c - grouping by open addressing. Holds each group's key and block. */
#include "groups.h"

#include <stdalign.h>

enum { SPARSE_SLOTS = 512 };

struct slot {
    uint64_t hash;
    char *block; /* followed by the key */
};

struct groups {
    size_t key_count, block_size;
    struct slot *slots;
    size_t mask;
    struct {
        char **items;
        size_t count, capacity;
    } blocks;
    struct arena arena;
};

struct groups *groups_new(size_t key_count, size_t block_size)
{
    struct groups *groups = allocate(1, sizeof *groups);
    groups->key_count = key_count;
    groups->block_size = (block_size + alignof(struct value) - 1) & -alignof(struct value);
    groups->mask = 15;
    groups->slots = allocate(groups->mask + 1, sizeof *groups->slots);
    return groups;
}

void groups_free(struct groups *groups)
{
    if (!groups)
        return;
    arena_free(&groups->arena);
    free(groups->blocks.items);
    free(groups->slots);
    free(groups);
}

/* Takes in two words. Neither factor is 0 for any likely text or number. */
static inline uint64_t mix(uint64_t hash, uint64_t first, uint64_t second)
{
    const uint128 product = (uint128)(hash ^ first) * (second ^ 0x9e3779b97f4a7c15);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline uint64_t load(const char *at, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, at, size);
    return word;
}

/* The last piece overlaps the one before it, rather than being put together from bytes. */
INLINE uint64_t mix_text(uint64_t hash, const char *at, size_t length)
{
    hash += length << 56;
    if (length < 4)
        return mix(hash, load(at, 1) | load(at + length / 2, 1) << 8, load(at + length - 1, 1));
    if (length < 8)
        return mix(hash, load(at, 4), load(at + length - 4, 4));
    const char *const last = at + length - 8;
    for (; at + 8 < last; at += 16)
        hash = mix(hash, load(at, 8), load(at + 8, 8));
    return mix(hash, load(MIN(at, last), 8), load(last, 8));
}

static inline const struct value *key_part(const struct value *record, const size_t *columns,
                                           size_t i)
{
    return &record[columns ? columns[i] : i];
}

INLINE uint64_t hash_key(const struct value *record, const size_t *columns, size_t key_count)
{
    uint64_t hash = 0x243f6a8885a308d3;
#pragma GCC unroll 2
    for (size_t i = 0; i < key_count; i++) {
        const struct value *part = key_part(record, columns, i);
        if (LIKELY(holds_text(*part)))
            hash = mix_text(hash, part->at, part->length);
        else
            hash = mix(hash, known(*part) ? (uint64_t)part->integer : UINT64_MAX, 0);
    }
    return hash;
}

/* Keys are short, and a call to memcmp() would cost more than the comparison. */
INLINE bool same_bytes(const char *a, const char *b, size_t length)
{
    if (length < 4)
        return a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1];
    if (length < 8)
        return load(a, 4) == load(b, 4) && load(a + length - 4, 4) == load(b + length - 4, 4);
    for (size_t i = 8; i < length - 8; i += 8)
        if (load(a + i, 8) != load(b + i, 8))
            return false;
    return load(a, 8) == load(b, 8) && load(a + length - 8, 8) == load(b + length - 8, 8);
}

INLINE bool same_value(const struct value *a, const struct value *b)
{
    if (holds_text(*a))
        return holds_text(*b) && a->length == b->length && same_bytes(a->at, b->at, a->length);
    return a->tag == b->tag && (!known(*a) || a->integer == b->integer);
}

const struct value *groups_key(const struct groups *groups, const void *block)
{
    return (const struct value *)((const char *)block + groups->block_size);
}

INLINE bool same_key(const struct value *key, const struct value *record, const size_t *columns,
                     size_t key_count)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < key_count; i++)
        if (!same_value(&key[i], key_part(record, columns, i)))
            return false;
    return true;
}

/* The key's slot, or the free one that it would take. */
INLINE struct slot *probe(const struct groups *groups, uint64_t hash, const struct value *record,
                          const size_t *columns)
{
    for (size_t at = hash;; at++) {
        struct slot *slot = &groups->slots[at & groups->mask];
        if (!slot->block || (slot->hash == hash && same_key(groups_key(groups, slot->block), record,
                                                            columns, groups->key_count)))
            return slot;
    }
}

static void grow(struct groups *groups)
{
    const size_t mask = groups->mask * 2 + 1;
    struct slot *slots = allocate(mask + 1, sizeof *slots);
    for (size_t i = 0; i <= groups->mask; i++) {
        if (!groups->slots[i].block)
            continue;
        size_t at = groups->slots[i].hash;
        while (slots[at & mask].block)
            at++;
        slots[at & mask] = groups->slots[i];
    }
    free(groups->slots);
    groups->slots = slots;
    groups->mask = mask;
}

static char *add_group(struct groups *groups, struct slot *slot, uint64_t hash,
                       const struct value *record, const size_t *columns)
{
    const size_t size = groups->block_size + groups->key_count * sizeof *record;
    char *block = memset(arena_allocate(&groups->arena, MAX(size, 1)), 0, size);
    struct value *key = (struct value *)(block + groups->block_size);
    for (size_t i = 0; i < groups->key_count; i++)
        key[i] = value_copy(&groups->arena, *key_part(record, columns, i));
    APPEND(&groups->blocks, block);
    *slot = (struct slot){ hash, block };
    /* A small table is kept sparse, which costs little and spares nearly all second looks. */
    if (groups->blocks.count * (groups->mask < SPARSE_SLOTS ? 8 : 2) > groups->mask)
        grow(groups);
    return block;
}

RARE void *find_or_add(struct groups *groups, const struct value *record, const size_t *columns,
                       uint64_t hash)
{
    struct slot *slot = probe(groups, hash, record, columns);
    return slot->block ? slot->block : add_group(groups, slot, hash, record, columns);
}

/* Nearly every key is found in the first slot. */
INLINE void *get(struct groups *groups, const struct value *record, const size_t *columns,
                 size_t key_count)
{
    const uint64_t hash = hash_key(record, columns, key_count);
    const struct slot *slot = &groups->slots[hash & groups->mask];
    if (LIKELY(slot->hash == hash && slot->block &&
               same_key(groups_key(groups, slot->block), record, columns, key_count)))
        return slot->block;
    return find_or_add(groups, record, columns, hash);
}

void *groups_get(struct groups *groups, const struct value *record, const size_t *columns)
{
    /* The usual case gets code without loops. */
    if (columns && groups->key_count == 2)
        return get(groups, record, columns, 2);
    return get(groups, record, columns, groups->key_count);
}

void *groups_find(const struct groups *groups, const struct value *record, const size_t *columns)
{
    return probe(groups, hash_key(record, columns, groups->key_count), record, columns)->block;
}

void groups_absorb(struct groups *into, struct groups *from, void (*merge)(void *into, void *from))
{
    for (size_t i = 0; from && i < from->blocks.count; i++) {
        void *block = groups_get(into, groups_key(from, from->blocks.items[i]), NULL);
        if (merge)
            merge(block, from->blocks.items[i]);
    }
    groups_free(from);
}

size_t groups_count(const struct groups *groups)
{
    return groups->blocks.count;
}

void *groups_block(const struct groups *groups, size_t index)
{
    return groups->blocks.items[index];
}

struct group_order {
    const struct groups *groups;
    int (*compare)(const void *, const void *);
};

static int compare_groups(const void *left, const void *right, void *context)
{
    const struct group_order *ordering = context;
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    int order = ordering->compare ? ordering->compare(a, b) : 0;
    for (size_t i = 0; !order && i < ordering->groups->key_count; i++)
        order =
            value_compare(groups_key(ordering->groups, a)[i], groups_key(ordering->groups, b)[i]);
    return order;
}

void groups_sort(struct groups *groups, int (*compare)(const void *, const void *))
{
    merge_sort(groups->blocks.items, groups->blocks.count,
               (struct ordering){ sizeof *groups->blocks.items, compare_groups,
                                  &(struct group_order){ groups, compare } });
}
