/* views.h - the views of prof-comm. Each reads the input and writes its result. */
#ifndef COMM_VIEWS_H
#define COMM_VIEWS_H

#include "cli/cli.h"

struct request {
    struct options options;
    /* What --rank and --time keep of the results. The input is read without them, because a
     * rank's figures depend on its peers. */
    struct selection shown;
    bool local, each;
    int64_t least_bytes, slow_pct;
};

void show_ops(const struct request *request);
void show_each(const struct request *request);
void show_stragglers(const struct request *request);
void show_links(const struct request *request);
void show_transfer(const struct request *request);

#endif
