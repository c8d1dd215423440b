/* ranks.c - the ranks by their identity, and the names of ranks and stages. */
#include "ranks.h"

#include <inttypes.h>

struct ranks ranks_new(void)
{
    return (struct ranks){ groups_new(COL_DEVICE + 1, sizeof(struct rank)), pipelines_new() };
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
        rank = rank_block(ranks->all, record);
    if (!rank->serial)
        *rank = (struct rank){ groups_key(ranks->all, rank), (int64_t)groups_count(ranks->all) };
    return rank;
}

void ranks_take_comm(struct ranks *ranks, const struct value *comm)
{
    struct rank *rank = rank_of(ranks, comm);
    rank->has_comm = true;
    stage_take(&rank->stage, ranks->pipelines, comm);
}

void ranks_find_stages(struct ranks *ranks)
{
    groups_sort(ranks->all, NULL);
    for (size_t i = 0; i < groups_count(ranks->all); i++) {
        struct rank *rank = groups_block(ranks->all, i);
        stage_settle(&rank->stage);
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
    if (!known(rank->stage.number) || known(rank->stage_name))
        return rank->stage_name;
    struct groups *members = groups_new(1, 0);
    for (size_t i = 0; i < groups_count(ranks->all); i++) {
        const struct rank *other = groups_block(ranks->all, i);
        if (value_is(other->stage.number, rank->stage.number.integer) &&
            known(other->identity[COL_RANK]))
            groups_get(members, other->identity, NULL);
    }
    struct buffer name = { 0 };
    buffer_printf(&name, "stage %" PRId64, rank->stage.number.integer);
    describe_numbers(&name, " (rank", members);
    buffer_add_string(&name, groups_count(members) ? ")" : "");
    groups_free(members);
    return rank->stage_name = keep_text(&ranks->names, &name);
}
