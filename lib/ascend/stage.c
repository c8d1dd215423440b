/* stage.c - a stage is a position in the pipeline's group. Where no record gives it, and the whole
 * group is there, its ranks are taken to count upwards. */
#include "stage.h"

struct pipeline {
    int64_t size, present, placed; /* counts of its ranks */
};

/* Megatron names the group pp, or on GPUs PIPELINE_MODEL_PARALLEL_GROUP; a device mesh, mesh_pp. */
bool is_pipeline_group(struct text name)
{
    return text_is(name, "pp") || text_ends(name, "_pp") || text_contains_nocase(name, "pipeline");
}

struct groups *pipelines_new(void)
{
    return groups_new(1, sizeof(struct pipeline));
}

void stage_take(struct stage *stage, struct groups *pipelines, const struct value *comm)
{
    if (stage->pipeline || !is_pipeline_group(value_text(comm[COMM_GROUP])) ||
        value_is(comm[COMM_GROUP_SIZE], 1))
        return;
    stage->pipeline = groups_get(pipelines, &comm[COMM_GROUP_ID], NULL);
    stage->pipeline->size = comm[COMM_GROUP_SIZE].integer;
    stage->pipeline->present++;
    stage->number = comm[COMM_GROUP_RANK];
}

void stage_settle(struct stage *stage)
{
    struct pipeline *pipeline = stage->pipeline;
    if (pipeline && pipeline->present == pipeline->size && !known(stage->number))
        stage->number = integer_value(pipeline->placed);
    if (pipeline)
        pipeline->placed++;
}
