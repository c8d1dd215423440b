/* network.c - the groups of ranks and the traffic on their links.
 * Neighbours form tensor-parallel pairs; the even and the odd ranks form data-parallel groups.
 * A rank sends to the seven members that follow it, and copies once to itself. */
#include "run.h"

#include <stdio.h>
#include <string.h>

enum { BYTES_PER_US = 20000, LOCAL_BYTES_PER_US = 400000, SLOW_LINK_FACTOR = 4 };
enum { RDMA, HCCS, PCIE, SDMA, SIO };
enum { FASTEST, SLOWEST, TOTAL };

const char *const pick_names[PICKS] = { "top1", "bottom1", "total" };
static const char *const transports[TRANSPORTS] = { "RDMA", "HCCS", "PCIE", "SDMA", "SIO" };

int group_stride(enum team team)
{
    return team == DATA_PARALLEL ? 2 : 1;
}

/* The vendor's hash, which ties a group's id to its key in the metadata. */
static uint64_t group_id(const char *key)
{
    uint32_t high = 0, low = 0;
    for (; *key; key++) {
        high = 29 * high + (unsigned char)*key;
        low = 131 * low + (unsigned char)*key;
    }
    return (uint64_t)high << 32 | low;
}

static struct group members_of(const struct run *run, int rank, enum team team)
{
    int ranks = (int)run->ranks, stride = group_stride(team);
    struct group group = { .label = "default_group", .stride = stride, .size = ranks };
    if (team == TENSOR_PARALLEL)
        group = (struct group){ .label = "tp", .first = rank / 2 * 2, .stride = 1, .size = 2 };
    else if (team == DATA_PARALLEL)
        group = (struct group){ .label = "dp", .first = rank % 2, .stride = 2, .size = ranks / 2 };
    group.position = (rank - group.first) / stride;
    return group;
}

struct group group_of(const struct rank *rank, enum team team)
{
    struct group group = members_of(rank->run, rank->id, team);
    int number = team == WORLD ? 0 : team == DATA_PARALLEL ? 1 + group.first : 3 + group.first / 2;
    snprintf(group.key, sizeof group.key, "group_name_%d", number);
    group.id = group_id(group.key);
    return group;
}

static bool holds(const struct group *group, int64_t rank)
{
    int64_t offset = rank - group->first;
    return offset >= 0 && offset % group->stride == 0 && offset / group->stride < group->size;
}

/* A collective takes as long as its slowest link. */
int64_t transfer_time(const struct run *run, const struct collective *op, int member)
{
    struct group group = members_of(run, member, op->team);
    bool slow = holds(&group, run->slow_src) && holds(&group, run->slow_dst);
    return op->link_bytes * 1000 / BYTES_PER_US * (slow ? SLOW_LINK_FACTOR : 1);
}

static int links_of(const struct rank *rank, const struct task *task, struct link links[MAX_LINKS])
{
    const struct run *run = rank->run;
    struct group group = members_of(run, rank->id, task->collective->team);
    int64_t bytes = task->collective->link_bytes;
    int count = group.size < MAX_LINKS ? group.size : MAX_LINKS;
    links[0] = (struct link){ group.position, group.position, "LOCAL", bytes,
                              bytes * 1000 / LOCAL_BYTES_PER_US };
    for (int i = 1; i < count; i++) {
        int position = (group.position + i) % group.size;
        int peer = group.first + position * group.stride;
        bool near = peer / CARDS_PER_HOST == rank->id / CARDS_PER_HOST;
        int64_t transit =
            bytes * noise(run, rank->id, draw_of(task, LINK_DRAWS) + i, 960, 1000) / BYTES_PER_US;
        if (rank->id == run->slow_src && peer == run->slow_dst)
            transit *= SLOW_LINK_FACTOR;
        links[i] = (struct link){ group.position, position, transports[near ? HCCS : RDMA], bytes,
                                  transit };
    }
    return count;
}

void traffic_of(const struct rank *rank, const struct task *task, struct traffic by[TRANSPORTS])
{
    struct link links[MAX_LINKS];
    int count = links_of(rank, task, links);
    for (int i = 0; i < TRANSPORTS; i++)
        by[i] = (struct traffic){ .transport = transports[i] };
    for (int i = 1; i < count; i++) {
        struct traffic *sum = &by[links[i].transport == transports[RDMA] ? RDMA : HCCS];
        sum->packets++;
        sum->bytes += links[i].bytes;
        sum->transit += links[i].transit;
    }
    /* SDMA repeats the transports inside a host, without their packets. */
    by[SDMA].bytes = by[HCCS].bytes;
    by[SDMA].transit = by[HCCS].transit;
}

static void pick(struct matrix_cell *cell, const struct link *link, const struct task *task)
{
    cell->link = *link;
    memcpy(cell->op_name, task->name, sizeof cell->op_name);
}

static void add_to_matrix(struct matrix *matrix, const struct rank *rank, const struct task *task)
{
    struct link links[MAX_LINKS];
    ptrdiff_t op = task->collective - collectives;
    struct matrix_cell(*cells)[MAX_LINKS] = matrix->cells[op];
    bool first = !matrix->links[op];
    matrix->links[op] = links_of(rank, task, links);
    for (int i = 0; i < matrix->links[op]; i++) {
        if (first || links[i].transit < cells[FASTEST][i].link.transit)
            pick(&cells[FASTEST][i], &links[i], task);
        if (first || links[i].transit > cells[SLOWEST][i].link.transit)
            pick(&cells[SLOWEST][i], &links[i], task);
        links[i].bytes += cells[TOTAL][i].link.bytes;
        links[i].transit += cells[TOTAL][i].link.transit;
        cells[TOTAL][i].link = links[i];
    }
}

bool next_matrix(struct timeline *timeline, struct matrix *matrix)
{
    memset(matrix, 0, sizeof *matrix);
    for (struct task task; next_task(timeline, &task);) {
        if (task.collective)
            add_to_matrix(matrix, timeline->rank, &task);
        matrix->step = task.step;
        if (task.ends_step)
            return true;
    }
    return false;
}
