/* stage.h - which stage of a pipeline a rank is in, from its comm records. */
#ifndef PROF_ASCEND_STAGE_H
#define PROF_ASCEND_STAGE_H

#include "kinds.h"

/* The caller keeps one for each rank, zeroed at first. */
struct stage {
    struct pipeline *pipeline; /* NULL if the rank is in none */
    struct value number;       /* unknown if neither its records nor its peers show it */
};

bool is_pipeline_group(struct text name);

/* What the ranks' stages share. Freed by groups_free(). */
struct groups *pipelines_new(void);
/* Reads the group, group_id, group_size and group_rank of one of the rank's records. */
void stage_take(struct stage *stage, struct groups *pipelines, const struct value *comm);
/* After the last record: once for each rank, from the lowest up. */
void stage_settle(struct stage *stage);

static inline bool stages_differ(const struct stage *a, const struct stage *b)
{
    return known(a->number) && known(b->number) && a->number.integer != b->number.integer;
}

/* The block of a record's rank, in groups that are keyed by rank, capture and device. A rank is the
 * same in all its captures. Where there is none, the device stands for it. */
static inline void *rank_block(struct groups *ranks, const struct value *record)
{
    const struct value rank[COL_DEVICE + 1] = { [COL_RANK] = record[COL_RANK] };
    return groups_get(ranks, known(record[COL_RANK]) ? rank : record, NULL);
}

#endif
