/* groups.h - a hash table from a record's key columns to a zeroed block of the caller's.
 * Blocks and keys never move. Groups are numbered in the order of their first appearance. */
#ifndef PROF_RECORD_GROUPS_H
#define PROF_RECORD_GROUPS_H

#include "value.h"

struct groups;

struct groups *groups_new(size_t key_count, size_t block_size);
void groups_free(struct groups *groups);

/* The block for the key, made if it is new. The key is the record's values at `columns`, or its
 * first values if `columns` is NULL. */
void *groups_get(struct groups *groups, const struct value *record, const size_t *columns)
    __attribute__((returns_nonnull));
/* The same, but NULL if the key is new. */
void *groups_find(const struct groups *groups, const struct value *record, const size_t *columns);

/* Adds the groups of `from`, which may be NULL, and frees it. `merge` is given both blocks of each
 * key, and may be NULL. For joining the groups of several threads. */
void groups_absorb(struct groups *into, struct groups *from, void (*merge)(void *into, void *from));

size_t groups_count(const struct groups *groups);
void *groups_block(const struct groups *groups, size_t index);
const struct value *groups_key(const struct groups *groups, const void *block);

/* Renumbers the groups in the order of `compare`, which is given two blocks and may be NULL. Ties
 * are broken by key. */
void groups_sort(struct groups *groups, int (*compare)(const void *, const void *));

static inline const struct value *groups_key_at(const struct groups *groups, size_t index)
{
    return groups_key(groups, groups_block(groups, index));
}

#endif
