/* run.c - what both views do between opening their output and closing it. */
#include "rules.h"
#include "views.h"

struct input *open_input(struct request *request)
{
    /* The input's own warning would deny a rank or a step that has only a steps record. */
    request->options.expected.ranks = request->options.expected.steps = NULL;
    return input_open(&request->options, INPUT_ASKED_AGAIN);
}

void run_replay(struct request *request, struct input *input)
{
    struct replay *replay = replay_read(input, &request->kernels, &request->plan);
    input_close(input);
    replay_run(replay);
    if (!diag_failed()) {
        replay_report_absent(replay, &request->options.selection);
        rules_report(request->rules);
    }
    replay_free(replay);
}
