/* kinds_cluster.h - steps, communication operations and the links that they used. */
#ifndef PROF_KINDS_CLUSTER_H
#define PROF_KINDS_CLUSTER_H

#include "place.h"

extern const struct kind kind_steps, kind_comm, kind_links;

#endif
