/* top_n.h - sorts any number of records, keeping all or the first N. Ties keep their input order.
 * Memory and temporary files are those of sorter.h. */
#ifndef PROF_RECORD_TOP_N_H
#define PROF_RECORD_TOP_N_H

#include "value.h"

struct sort_key {
    size_t column;
    bool descending; /* unknown comes last either way */
    bool is_text;
};

struct top_n;

/* Keeps the columns marked in `used`. Unless `limit` is negative, it holds at most about twice that
 * many records. `keys` and `used` are borrowed. */
struct top_n *top_n_new(const struct sort_key *keys, size_t key_count, const bool *used,
                        size_t width, int64_t limit);
void top_n_free(struct top_n *top_n);

void top_n_add(struct top_n *top_n, const struct value *record);
size_t top_n_bytes(const struct top_n *top_n);
/* Gives each record to `take`, in order, and lets go of them. More may be added after that;
 * those that would not be among the first `limit` of all may be dropped. */
void top_n_drain(struct top_n *top_n, void (*take)(void *context, const struct value *record),
                 void *context);

#endif
