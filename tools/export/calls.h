/* calls.h - the host's calls, gathered from a database or a trace, and written as `calls` or `api`.
 * Statistics cost a few hundred bytes for each name on each thread. */
#ifndef EXPORT_CALLS_H
#define EXPORT_CALLS_H

#include "call_list.h"
#include "db/database.h"
#include "db/idmap.h"
#include "marked_steps.h"

struct job;

enum keeping { KEEP_NOTHING, KEEP_STATISTICS, KEEP_CALLS };

/* Zeroed but for `keeping`, it is ready for use. */
struct calls {
    enum keeping keeping;
    struct groups *sites;
    struct sorter *list;
    struct marked_steps steps;
    struct names *levels;
};

/* An empty set of calls that keeps what a job of the kind `calls` or `api` needs. */
struct calls calls_for(const struct job *job);
void calls_free(struct calls *calls);

/* `start` and `duration` are not negative, and their sum fits. */
void calls_add(struct calls *calls, const struct value key[SITE_PART_COUNT], int64_t start,
               int64_t duration);

static inline size_t calls_site_count(const struct calls *calls)
{
    return calls->sites ? groups_count(calls->sites) : 0;
}

/* Merges CANN's sites that agree in `parts`, into a `struct site` for each. The caller frees it. */
struct groups *calls_merge(const struct calls *calls, const size_t *parts, size_t count);

/* Emits records of the job's kind. */
void calls_emit(struct calls *calls, struct job *job);

/* The rest is in db/host_calls.c. */

void marked_steps_load(struct marked_steps *steps, struct database *database);

/* Adds the steps and CANN's calls. `launches`, unless it is NULL, is filled with a map from each
 * launch's connectionId to the position of its step. */
void calls_load_cann(struct calls *calls, struct database *database, struct idmap *launches);
/* Replaces the sites' ids by texts, which are borrowed from `strings`. */
void calls_resolve(struct calls *calls, const struct names *strings);

#endif
