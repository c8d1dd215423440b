/* traffic.h - builds comm and links records for the JSON and database sources, all of which have
 * entries named for an operation and a group. Holds the groups of one rank's metadata. */
#ifndef EXPORT_TRAFFIC_H
#define EXPORT_TRAFFIC_H

#include "job.h"

/* The profiler's megabyte, in communication files. */
enum { MEGABYTE = 1000000 };

struct traffic {
    struct job *job;
    struct groups *groups; /* by id */
    struct {
        int32_t *items; /* the groups' ranks by position, one group after another; -1 if unknown */
        size_t count, capacity;
    } ranks;
    struct arena names;
};

void traffic_init(struct traffic *traffic, struct job *job);
void traffic_free(struct traffic *traffic);

/* An operation, or in a matrix the total of several. An unknown kind is inferred from the name. */
struct entry {
    struct value step, kind, name, group_id;
    struct value rank, group_size; /* only in a cluster's files */
};

/* Whether the entry only repeats others: a total of all operations, or a matrix's top1, middle and
 * bottoms. */
bool entry_repeats(const struct entry *entry);

/* The job's record with the entry's columns filled in, for the caller to complete and emit. */
struct value *traffic_operation(struct traffic *traffic, const struct entry *entry);
/* The same for the link between two positions in the entry's group; in a cluster's files, two
 * ranks. */
struct value *traffic_link(struct traffic *traffic, const struct entry *entry, struct value from,
                           struct value to);

/* An operation's bytes by transport. SDMA repeats the sum of HCCS, PCIE and SIO, and adds the
 * copies on links of no known type; RDMA and UB are no part of it. */
struct volume {
    int64_t beside_sdma, sdma, others;
};

void volume_add(struct volume *volume, struct text transport, int64_t bytes);
struct value volume_bytes(const struct volume *volume);

/* 13 from "step13"; unknown from a bare "step", which is written where no steps were marked. */
struct value step_number(struct text label);
/* allReduce from hcom_allReduce__586_0_1 or hcom_allReduce_AicpuKernel_586_0_1; allreduce from
 * allreduce-total. */
struct text operation_of(struct text name);
/* 2 from "(0, 8)", as a cluster's files name a group; unknown from other text. */
struct value size_of_tuple(struct text tuple);
/* collective or p2p. */
struct value kind_of_operation(struct text name);
/* The id of the group with this name in the metadata or the database, written at `room`. */
struct value group_id_of(struct text name, char room[NUMBER_ROOM]);

#endif
