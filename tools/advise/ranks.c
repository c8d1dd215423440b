/* ranks.c - a stage is a position in the pipeline's group. Where no record gives it, and the whole
 * group is there, its ranks are taken to count upwards. */
#include "ranks.h"

#include <inttypes.h>

struct pipeline {
    int64_t size, present, placed; /* counts of its ranks */
};

struct ranks ranks_new(void)
{
    return (struct ranks){ groups_new(COL_DEVICE + 1, sizeof(struct rank)),
                           groups_new(1, sizeof(struct pipeline)) };
}

void ranks_free(struct ranks *ranks)
{
    groups_free(ranks->all);
    groups_free(ranks->pipelines);
    arena_free(&ranks->names);
}

/* The host's calls name no device, and so go to the capture's first. */
static struct rank *first_device(const struct ranks *ranks, struct value capture)
{
    for (size_t i = 0; i < groups_count(ranks->all); i++) {
        struct rank *rank = groups_block(ranks->all, i);
        if (!known(rank->identity[COL_RANK]) &&
            !value_compare(rank->identity[COL_CAPTURE], capture))
            return rank;
    }
    return NULL;
}

struct rank *rank_of(struct ranks *ranks, const struct value *record)
{
    const bool has_rank = known(record[COL_RANK]);
    struct rank *rank =
        has_rank || known(record[COL_DEVICE]) ? NULL : first_device(ranks, record[COL_CAPTURE]);
    if (!rank)
        rank = groups_get(ranks->all,
                          has_rank ? (struct value[COL_DEVICE + 1]){ record[COL_RANK] } : record,
                          NULL);
    if (!rank->serial)
        *rank = (struct rank){ groups_key(ranks->all, rank), (int64_t)groups_count(ranks->all) };
    return rank;
}

/* Megatron names the group pp, or on GPUs PIPELINE_MODEL_PARALLEL_GROUP; a device mesh, mesh_pp. */
void ranks_take_comm(struct ranks *ranks, const struct value *comm)
{
    const struct text group = value_text(comm[COMM_GROUP]);
    const bool is_pipeline =
        text_is(group, "pp") || text_ends(group, "_pp") || text_contains_nocase(group, "pipeline");
    struct rank *rank = rank_of(ranks, comm);
    rank->has_comm = true;
    if (!is_pipeline || rank->pipeline || value_is(comm[COMM_GROUP_SIZE], 1))
        return;
    rank->pipeline = groups_get(ranks->pipelines, &comm[COMM_GROUP_ID], NULL);
    rank->pipeline->size = comm[COMM_GROUP_SIZE].integer;
    rank->pipeline->present++;
    rank->stage = comm[COMM_GROUP_RANK];
}

void ranks_find_stages(struct ranks *ranks)
{
    groups_sort(ranks->all, NULL);
    for (size_t i = 0; i < groups_count(ranks->all); i++) {
        struct rank *rank = groups_block(ranks->all, i);
        struct pipeline *pipeline = rank->pipeline;
        const int64_t position = pipeline ? pipeline->placed++ : 0;
        if (pipeline && pipeline->present == pipeline->size && !known(rank->stage))
            rank->stage = integer_value(position);
    }
}

static void append_name(struct buffer *to, const struct rank *rank)
{
    const struct value *identity = rank->identity;
    if (known(identity[COL_RANK]))
        buffer_printf(to, "rank %" PRId64, identity[COL_RANK].integer);
    else if (known(identity[COL_DEVICE]))
        buffer_printf(to, "device %" PRId64, identity[COL_DEVICE].integer);
    if (known(identity[COL_CAPTURE])) {
        buffer_add_string(to, to->length ? " of " : "");
        visible_append(to, value_text(identity[COL_CAPTURE]));
    }
}

struct value rank_name(const struct ranks *ranks, const struct rank *rank, struct arena *arena)
{
    struct buffer name = { 0 };
    if (known(rank->identity[COL_RANK]) || groups_count(ranks->all) > 1)
        append_name(&name, rank);
    return keep_text(arena, &name);
}

struct value stage_name(struct ranks *ranks, struct rank *rank)
{
    if (!known(rank->stage) || known(rank->stage_name))
        return rank->stage_name;
    struct groups *members = groups_new(1, 0);
    for (size_t i = 0; i < groups_count(ranks->all); i++) {
        const struct rank *other = groups_block(ranks->all, i);
        if (value_is(other->stage, rank->stage.integer) && known(other->identity[COL_RANK]))
            groups_get(members, other->identity, NULL);
    }
    struct buffer name = { 0 };
    buffer_printf(&name, "stage %" PRId64, rank->stage.integer);
    describe_numbers(&name, " (rank", members);
    buffer_add_string(&name, groups_count(members) ? ")" : "");
    groups_free(members);
    return rank->stage_name = keep_text(&ranks->names, &name);
}
