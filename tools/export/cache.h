/* cache.h - a job's records, kept in a file for the next prof-export that has the same job.
 * prof-report has a dozen tools ask about one profile. It sets PROF_CACHE to a directory of its
 * own, and PROF_CACHE_COLUMNS to what they will ask for, as in kernels.name,calls.name. Records are
 * kept before they are selected or audited, and only if reading them drew no message, so no answer
 * or message depends on the cache. */
#ifndef EXPORT_CACHE_H
#define EXPORT_CACHE_H

#include "cli/cli.h"
#include "provider.h"

/* What the cache needs to know of a job. */
struct cached_job {
    const struct capture *capture;
    const struct provider *provider;
    const struct file *file;
    const struct schema *schema;
    bool joins; /* its kernels with their launches */
};

struct cache;

/* Borrows the job. NULL if that is to read for itself. Waits while another process fills the cache.
 * A failure to use its file ends the program. */
struct cache *cache_open(const struct cached_job *job);
void cache_close(struct cache *cache);

/* If the cache is new, the columns to fill it with; else NULL. */
const struct schema *cache_to_fill(const struct cache *cache);
/* A record without values says that the next ones come from its file. */
void cache_put(struct cache *cache, const struct record *record);
/* Says that the provider has given a message, so that each job must read for itself. */
void cache_spoil(struct cache *cache);

/* Ends the filling, if any. False if the cache cannot answer the job. */
bool cache_rewind(struct cache *cache);
/* Where a filter finds the records, if it would get the same from there as from a table of them;
 * else NULL. */
const char *cache_place(const struct cache *cache);
/* The next of what was put, valid until the next call; NULL after the last. */
const struct record *cache_next(struct cache *cache);

#endif
