/* ranks.h - whose records are whose, and the pipeline's stages. Holds a few words for each rank. */
#ifndef ADVISE_RANKS_H
#define ADVISE_RANKS_H

#include "subject.h"

/* A rank in all its captures, or a device of a capture that names no rank. */
struct rank {
    const struct value *identity; /* rank, capture and device */
    int64_t serial;               /* from 1 */
    bool has_marked_steps, is_gpu;
    /* A bit for each column that some record has. Every subject that was read has the first. */
    uint64_t columns[SUBJECT_COUNT];
    int64_t length, step_count; /* of the steps that are read */

    struct pipeline *pipeline; /* NULL if it is in none */
    struct value stage;        /* unknown unless all of its pipeline is in the input */
    struct value stage_name;
};

struct ranks {
    struct groups *all, *pipelines;
    struct arena names;
};

/* Moves the text into the arena, without the blanks around it, and frees the buffer. */
static inline struct value keep_text(struct arena *arena, struct buffer *text)
{
    const struct value value = value_copy(arena, text_value(text_trim(buffer_text(text))));
    buffer_free(text);
    return value;
}

struct ranks ranks_new(void);
void ranks_free(struct ranks *ranks);

/* That of any record which starts with a rank, a capture and a device; made if it is new. */
struct rank *rank_of(struct ranks *ranks, const struct value *record);
void ranks_take_comm(struct ranks *ranks, const struct value *comm);
/* Once, after the last comm record. */
void ranks_find_stages(struct ranks *ranks);

/* False only where both stages are known to be one, or where the job has no pipeline. */
bool stages_may_differ(const struct rank *a, const struct rank *b);
/* "rank 2" or "device 1"; unknown if there is only one, and it has no number. */
struct value rank_name(const struct ranks *ranks, const struct rank *rank, struct arena *arena);
/* "stage 1 (ranks 2-3)", or "the stage of rank 2". */
struct value stage_name(struct ranks *ranks, struct rank *rank);

#endif
