/* kinds_cluster.c - the column tables of steps, communication operations and links. */
#include "kinds.h"

static const struct column step_columns[] = {
    IDENTITY_COLUMNS,
    [STEP_STEP] = { "step", TYPE_INTEGER, "the step's number; empty if none were marked" },
    [STEP_COMPUTING] = { "computing_us", TYPE_DURATION, "time in which some kernel computed",
                         "Computing@us" },
    [STEP_COMM_EXPOSED] = { "comm_exposed_us", TYPE_DURATION,
                            "time with communication and no computing",
                            "Communication(Not Overlapped)@us" },
    [STEP_OVERLAPPED] = { "overlapped_us", TYPE_DURATION,
                          "time with both communication and computing", "Overlapped@us" },
    [STEP_COMM] = { "comm_us", TYPE_DURATION, "time with communication, exposed or overlapped",
                    "Communication@us" },
    [STEP_FREE] = { "free_us", TYPE_DURATION, "time with neither communication nor computing",
                    "Free@us" },
    [STEP_STAGE] = { "stage_us", TYPE_DURATION, "the step's length, less the bubble", "Stage@us" },
    [STEP_BUBBLE] = { "bubble_us", TYPE_DURATION, "time in receives from another pipeline stage",
                      "Bubble@us" },
    [STEP_PREPARING] = { "preparing_us", TYPE_DURATION,
                         "from the step's start on the host to its first task", "Preparing@us" },
};

/* cluster_step_trace_time.csv has a row for each rank, and then `stage` rows that repeat them. */
static bool adapt_steps(struct layout *layout)
{
    const size_t type = layout_find(layout, "Type"), index = layout_find(layout, "Index");
    if (type != NOT_FOUND && index != NOT_FOUND) {
        layout->bindings[COL_RANK].cell = index;
        layout->skipped_cell = type;
        layout->skipped_text = "stage";
    }
    return true;
}

const struct kind kind_steps = {
    .name = "steps",
    .help = "each step's time, split into computing, communication and free",
    .columns = step_columns,
    .count = STEP_COLUMN_COUNT,
    .required = "computing_us comm_exposed_us free_us",
    .labels = "step",
    .adapt = adapt_steps,
};

static const struct column comm_columns[] = {
    IDENTITY_COLUMNS,
    [COMM_STEP] = { "step", TYPE_INTEGER, "the step's number; empty if none were marked" },
    [COMM_KIND] = { "kind", TYPE_TEXT, "collective or p2p" },
    [COMM_OP] = { "op", TYPE_TEXT, "what the operation does, such as allReduce" },
    [COMM_NAME] = { "name", TYPE_TEXT, "the operation's name, which all of its members share" },
    [COMM_GROUP] = { "group", TYPE_TEXT, "the group's name, such as pp" },
    [COMM_GROUP_ID] = { "group_id", TYPE_TEXT, "the hash that identifies the group" },
    [COMM_GROUP_SIZE] = { "group_size", TYPE_INTEGER, "number of ranks in the group" },
    [COMM_START] = { "start_us", TYPE_STAMP, "when it began, by this rank's clock" },
    [COMM_ELAPSED] = { "elapsed_us", TYPE_DURATION, "how long it took on this rank",
                       .never_negative = true },
    [COMM_BYTES] = { "bytes", TYPE_BYTES, "data that this rank moved to or from other cards",
                     .never_negative = true },
    [COMM_VENDOR_TRANSIT] = { "vendor_transit_us", TYPE_DURATION, "the profiler's transit time" },
    [COMM_VENDOR_WAIT] = { "vendor_wait_us", TYPE_DURATION, "the profiler's wait time" },
    [COMM_VENDOR_SYNC] = { "vendor_sync_us", TYPE_DURATION,
                           "the profiler's wait time before the first transit" },
    [COMM_VENDOR_IDLE] = { "vendor_idle_us", TYPE_DURATION,
                           "elapsed time, less the profiler's transit and wait" },
    [COMM_GROUP_RANK] = { "group_rank", TYPE_INTEGER, "this rank's position in the group, from 0",
                          .optional = true, .trailing = true },
};

const struct kind kind_comm = {
    .name = "comm",
    .help = "communication operations, as each rank saw them",
    .columns = comm_columns,
    .count = COMM_COLUMN_COUNT,
    .required = "name elapsed_us",
    .time_column = "start_us",
    .name_column = "name",
    .labels = "name op",
};

static const struct column link_columns[] = {
    IDENTITY_COLUMNS,
    [LINK_STEP] = { "step", TYPE_INTEGER, "the step's number; empty if none were marked" },
    [LINK_KIND] = { "kind", TYPE_TEXT, "collective or p2p" },
    [LINK_OP] = { "op", TYPE_TEXT, "what the operations do, such as allreduce" },
    [LINK_NAME] = { "name", TYPE_TEXT, "the entry's name: OP-total, or a single operation's" },
    [LINK_GROUP] = { "group", TYPE_TEXT, "the group's name, such as pp" },
    [LINK_GROUP_ID] = { "group_id", TYPE_TEXT, "the hash that identifies the group" },
    [LINK_SRC] = { "src", TYPE_INTEGER, "the rank at which the link starts" },
    [LINK_DST] = { "dst", TYPE_INTEGER, "the rank at which it ends" },
    [LINK_SRC_INDEX] = { "src_index", TYPE_INTEGER, "the position of src in the group" },
    [LINK_DST_INDEX] = { "dst_index", TYPE_INTEGER, "the position of dst in the group" },
    [LINK_TRANSPORT] = { "transport", TYPE_TEXT,
                         "HCCS, PCIE, SIO, UB or RDMA; LOCAL within a card" },
    [LINK_BYTES] = { "bytes", TYPE_BYTES, "data carried", .never_negative = true },
    [LINK_TRANSIT] = { "transit_us", TYPE_DURATION, "time spent carrying it",
                       .never_negative = true },
};

const struct kind kind_links = {
    .name = "links",
    .help = "traffic between pairs of ranks, by step, group and operation",
    .columns = link_columns,
    .count = LINK_COLUMN_COUNT,
    .required = "name transit_us",
    .name_column = "name",
};
