/* ranks.h - whose records are whose, and the pipeline's stages. Holds a few words for each rank. */
#ifndef ADVISE_RANKS_H
#define ADVISE_RANKS_H

#include "subject.h"
#include "words.h"

/* A rank in all its captures, or a device of a capture that names no rank. */
struct rank {
    const struct value *identity; /* rank, capture and device */
    int64_t serial;               /* from 1 */
    bool has_marked_steps, has_comm, is_gpu;
    /* A bit for each column that some record has. Every subject that was read has the first. */
    uint64_t columns[SUBJECT_COUNT];
    int64_t length, step_count; /* of the steps that are read */

    struct stage stage;
    struct value stage_name;
};

struct ranks {
    struct groups *all, *pipelines;
    struct arena names;
};

struct ranks ranks_new(void);
void ranks_free(struct ranks *ranks);

/* That of any record which starts with a rank, a capture and a device; made if it is new. */
struct rank *rank_of(struct ranks *ranks, const struct value *record);
void ranks_take_comm(struct ranks *ranks, const struct value *comm);
/* Once, after the last comm record. */
void ranks_find_stages(struct ranks *ranks);

/* "rank 2" or "device 1"; unknown if there is only one, and it has no number. */
struct value rank_name(const struct ranks *ranks, const struct rank *rank, struct arena *arena);
/* Such as "stage 1 (ranks 2-5)"; unknown if the stage is. */
struct value stage_name(struct ranks *ranks, struct rank *rank);

#endif
