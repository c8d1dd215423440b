/* ranking.h - records held in memory, and given back in order. Ties keep the order of arrival. */
#ifndef PROF_RANKING_H
#define PROF_RANKING_H

#include "record.h"

struct ranking_key {
    size_t column;
    bool descending; /* unknown comes last either way */
};

struct ranking;

/* Holds the columns marked in `used`, of at most about twice `limit` records if that is not
 * negative. The keys and marks stay the caller's. */
struct ranking *ranking_new(const struct ranking_key *keys, size_t key_count, const bool *used,
                            size_t width, int64_t limit);
void ranking_free(struct ranking *ranking);

void ranking_add(struct ranking *ranking, const struct value *record);
size_t ranking_bytes(const struct ranking *ranking);
/* Gives each record to `take`, and forgets them. */
void ranking_drain(struct ranking *ranking, void (*take)(void *context, const struct value *record),
                   void *context);

#endif
