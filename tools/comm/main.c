/* main.c - prof-comm: communication against waiting, the ranks that cause it, and the links. */
#include "views.h"

enum { VIEW_OPS, VIEW_STRAGGLERS, VIEW_LINKS, VIEW_TRANSFER };

/* A mebibyte takes some 50 us on HCCS, against about 1 us of latency for each message. */
static struct request request = { .least_bytes = MIB, .slow_pct = 80 };

static const struct view views[] = {
    [VIEW_OPS] = { "ops", "elapsed time, and how much of it was waiting for a peer" },
    [VIEW_STRAGGLERS] = { "stragglers", "the ranks that arrive last, and the waiting they cause" },
    [VIEW_LINKS] = { "links", "bandwidth between each pair of ranks" },
    [VIEW_TRANSFER] = { "transfer", "the time really spent moving data" },
    { 0 },
};

static const struct flag flags[] = {
    { 0, "each", NULL, FLAG_SWITCH, &request.each, "list each member of each operation", "ops" },
    { 0, "local", NULL, FLAG_SWITCH, &request.local, "include copies within a card", "links" },
    { 0, "min-bytes", "SIZE", FLAG_SIZE, &request.least_bytes,
      "judge only links that carried this much (1MiB)", "links" },
    { 0, "slow-below", "PCT", FLAG_COUNT, &request.slow_pct,
      "a link is slow below this percentage of the median (80)", "links" },
    { 0 },
};

static const struct command command = {
    .name = "prof-comm",
    .purpose = "communication against waiting, the ranks that cause it, and the links",
    .examples = "prof-comm run/ | prof-table\n"
                "prof-comm stragglers run/ -n 5 | prof-table\n"
                "prof-comm links run/ | prof-plot heat\n"
                "prof-comm transfer run/ --rank 0\n"
                "parallel prof-export comm ::: run/*_ascend_pt | prof-comm stragglers\n",
    .views = views,
    .flags = flags,
};

int main(int argc, char **argv)
{
    struct options *options = &request.options;
    struct selection *read = &options->selection;

    options_parse(options, &command, argc, argv);
    if (request.each && options->by)
        diag_misuse("--each lists single operations, and --by groups them; give one of the two");
    if (options->view == VIEW_TRANSFER && !options->by)
        expect_columns(&options->expected, "step");
    /* Some of the selection applies to the results instead; see struct request. */
    if (options->view != VIEW_TRANSFER) {
        request.shown.ranks = read->ranks;
        read->ranks = NULL;
    }
    if (options->view == VIEW_OPS || options->view == VIEW_STRAGGLERS) {
        request.shown.time = read->time;
        read->time.given = false;
    }

    static void (*const show[])(const struct request *) = {
        [VIEW_OPS] = show_ops,
        [VIEW_STRAGGLERS] = show_stragglers,
        [VIEW_LINKS] = show_links,
        [VIEW_TRANSFER] = show_transfer,
    };
    (request.each ? show_each : show[options->view])(&request);
    options_free(options);
    return (int)diag_finish();
}
