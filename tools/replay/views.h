/* views.h - the views of prof-replay. Each opens its output, and calls run_replay(). */
#ifndef REPLAY_VIEWS_H
#define REPLAY_VIEWS_H

#include "replay/replay.h"

struct request {
    struct options options;
    struct schema kernels;   /* a view adds the columns that it needs */
    struct replay_plan plan; /* and its visit() */
    struct rules *rules;
    int64_t of; /* a rank, or -1 */
    bool each;
    bool needs_replay; /* some option was given that only a replay can follow */
};

struct input *open_input(struct request *request);
/* Reads and closes the input, visits every step, and gives the warnings. */
void run_replay(struct request *request, struct input *input);

void show_steps(struct request *request);
void show_path(struct request *request);

#endif
