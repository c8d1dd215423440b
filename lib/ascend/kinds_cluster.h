/* kinds_cluster.h - steps, communication operations and the links that they used. */
#ifndef PROF_ASCEND_KINDS_CLUSTER_H
#define PROF_ASCEND_KINDS_CLUSTER_H

#include "identity.h"

enum step_column {
    STEP_STEP = IDENTITY_COLUMN_COUNT,
    STEP_COMPUTING,
    STEP_COMM_EXPOSED,
    STEP_OVERLAPPED,
    STEP_COMM,
    STEP_FREE,
    STEP_STAGE,
    STEP_BUBBLE,
    STEP_PREPARING,
    STEP_COLUMN_COUNT
};

enum comm_column {
    COMM_STEP = IDENTITY_COLUMN_COUNT,
    COMM_KIND,
    COMM_OP,
    COMM_NAME,
    COMM_GROUP,
    COMM_GROUP_ID,
    COMM_GROUP_SIZE,
    COMM_START,
    COMM_ELAPSED,
    COMM_BYTES,
    COMM_VENDOR_TRANSIT,
    COMM_VENDOR_WAIT,
    COMM_VENDOR_SYNC,
    COMM_VENDOR_IDLE,
    COMM_COLUMN_COUNT
};

enum link_column {
    LINK_STEP = IDENTITY_COLUMN_COUNT,
    LINK_KIND,
    LINK_OP,
    LINK_NAME,
    LINK_GROUP,
    LINK_GROUP_ID,
    LINK_SRC,
    LINK_DST,
    LINK_SRC_INDEX,
    LINK_DST_INDEX,
    LINK_TRANSPORT,
    LINK_BYTES,
    LINK_TRANSIT,
    LINK_COLUMN_COUNT
};

extern const struct kind kind_steps, kind_comm, kind_links;

#endif
