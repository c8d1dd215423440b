/* main.c - prof-replay: a step's length if some of its times changed, and its critical path. */
#include "rules.h"
#include "views.h"

enum { VIEW_STEPS, VIEW_PATH };

static struct request request = { .plan = { .variant_count = 1, .pace = NO_TIME }, .of = -1 };
static struct strings scales;
static const char *durations;

static const struct view views[] = {
    [VIEW_STEPS] = { "steps", "each step as it was measured, and as it would be" },
    [VIEW_PATH] = { "path", "what the step's length is made of: its critical path" },
    { 0 },
};

static const struct flag flags[] = {
    { 0, "scale", "RULE", FLAG_STRINGS, &scales,
      "compute, transfer or host, then [,KEY=VALUE]...:FACTOR; rules multiply" },
    { 0, "durations", "COL", FLAG_STRING, &durations, "each kernel's new duration is in COL" },
    { 0, "pace", "TIME", FLAG_TIME, &request.plan.pace,
      "without launches, how far the host runs ahead (10ms)" },
    { 0, "hold", NULL, FLAG_SWITCH, &request.plan.holds, "a rank without kernels borrows none" },
    { 0, "no-launches", NULL, FLAG_SWITCH, &request.plan.ignores_launches,
      "guess at the host even where launches are recorded" },
    { 0, "of", "RANK", FLAG_COUNT, &request.of, "whose path (the rank with the longest step)",
      "path" },
    { 0, "each", NULL, FLAG_SWITCH, &request.each, "list the segments, in order", "path" },
    { 0 },
};

static const struct command command = {
    .name = "prof-replay",
    .purpose = "what a step would take if some of its times changed, and its critical path",
    .examples = "prof-replay run/ --scale compute,type=Cast:0 | prof-table\n"
                "prof-replay run/ --scale compute,rank=2:0.5 --scale transfer:2 --by rank\n"
                "prof-replay path run/ | prof-table\n"
                "prof-replay path run/ --by rank,kind,type -n 10 | prof-table\n"
                "prof-replay path run/ --each | prof-plot trace > path.json\n",
    .views = views,
    .flags = flags,
    /* A task that is left out would look like a gap, and a rank like a missing member. */
    .without = "time,name,where,shard",
};

int main(int argc, char **argv)
{
    struct options *options = &request.options;
    options_parse(options, &command, argc, argv);
    if (request.each && options->by)
        diag_misuse("--each lists single segments, and --by groups them; give one of the two");
    request.plan.was_given_pace = request.plan.pace != NO_TIME;
    if (!request.plan.was_given_pace)
        request.plan.pace = DEFAULT_PACE;
    if (request.plan.pace < 0)
        diag_misuse("--pace: expected a time of 0 or more, found a negative one");

    request.needs_replay = scales.count || durations || request.plan.was_given_pace ||
                           request.plan.holds || request.plan.ignores_launches || request.of >= 0 ||
                           request.each || !selection_is_empty(&options->selection);

    schema_init(&request.kernels, &kind_kernels);
    expect_columns(&options->expected, "step");
    request.plan.steps = options->selection.steps;
    request.rules =
        rules_new(scales, durations, &request.kernels, &options->expected, &request.plan);
    if (options->view == VIEW_PATH)
        show_path(&request);
    else
        show_steps(&request);

    rules_free(request.rules);
    schema_free(&request.kernels);
    free(scales.items);
    options_free(options);
    return (int)diag_finish();
}
