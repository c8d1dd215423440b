/* graph.h - what MindSpore's framework_raw file says about each kernel, by name. */
#ifndef EXPORT_MINDSPORE_GRAPH_H
#define EXPORT_MINDSPORE_GRAPH_H

#include "../find/capture.h"

struct operands {
    struct value shapes, dtypes, formats;
};

struct node {
    struct value type, core, task, block_dim, model;
    struct operands inputs, outputs;
};

struct graph;

/* Empty if the capture has no such file. With dynamic shapes a name has a row for each execution;
 * without `in_detail` only the first is kept, and it has no operands. */
struct graph *graph_load(const struct capture *capture, bool in_detail);
void graph_free(struct graph *graph);

/* The name's first row, or a node of unknown values if it has none. Safe on any thread. */
const struct node *graph_find(const struct graph *graph, struct value name);
/* The same for the name's next execution: each row in turn, and then the last again. */
const struct node *graph_next(struct graph *graph, struct value name);

#endif
