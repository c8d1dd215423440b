/* prof-memory - curves, peaks, tensors, components and static graphs.
 * This file is the command line; each view states its own cost. */
#include "views.h"

enum { PEAK, CURVE, TENSORS, HOLDERS, COMPONENTS, STATIC, STATIC_CURVE, SERIES, VIEW_COUNT };

static const struct view views[VIEW_COUNT + 1] = {
    [PEAK] = { "peak", "the most that each component allocated, reserved and used, and when" },
    [CURVE] = { "curve", "memory over time" },
    [TENSORS] = { "tensors", "search the tensors" },
    [HOLDERS] = { "holders", "what is alive at the peak, by operator" },
    [COMPONENTS] = { "components", "the most that each part of CANN reserved" },
    [STATIC] = { "static", "search the tensors of static graphs" },
    [STATIC_CURVE] = { "static-curve", "the memory of static graphs, node by node" },
    [SERIES] = { "series", "the curves that there are, and how many points each has" },
};

static void (*const show[VIEW_COUNT])(const struct request *) = {
    [PEAK] = show_peak,
    [CURVE] = show_curve,
    [TENSORS] = show_tensors,
    [HOLDERS] = show_holders,
    [COMPONENTS] = show_components,
    [STATIC] = show_static,
    [STATIC_CURVE] = show_static_curve,
    [SERIES] = show_series,
};

static struct request request = { .points = -1, .at = AT_PEAK, .min_size = INT64_C(100) * MIB };

static const char *by;

static const struct flag flags[] = {
    { 0, "absolute", NULL, FLAG_SWITCH, &request.absolute,
      "times as recorded, not from the card's zero", "peak,curve,tensors,holders,components" },
    { 0, "time", "MIN..MAX", FLAG_TIME_RANGE, &request.time,
      "keep this span, or the tensors alive in it", "peak,curve,tensors,components" },
    { 0, "name", "TEXT", FLAG_STRING, &request.name,
      "keep operators or components whose names contain TEXT" },
    { 'g', "by", "COLS", FLAG_STRING, &by, "group by these columns; a curve by stream or component",
      "peak,curve,holders,components" },
    { 0, "points", "N", FLAG_COUNT, &request.points,
      "thin each series to N points, keeping peaks and troughs", "curve" },
    { 0, "size", "MIN..MAX", FLAG_SIZE_RANGE, &request.size, "keep tensors of this size",
      "tensors,holders,static,static-curve" },
    { 0, "stream", "LIST", FLAG_NUMBER_LIST, &request.streams, "keep these streams",
      "curve,tensors,holders" },
    { 0, "changed", NULL, FLAG_SWITCH, &request.changed,
      "only tensors allocated or released within --time or --nodes", "tensors,static" },
    { 0, "unreleased", NULL, FLAG_SWITCH, &request.unreleased, "only tensors that were never freed",
      "tensors,holders" },
    { 0, "at", "TIME", FLAG_TIME, &request.at, "look at this time, not at the peak", "holders" },
    { 0, "memory-file", "FILE", FLAG_INPUT, &request.memory_file,
      "take the peak from these memory records", "holders" },
    { 0, "min-size", "SIZE", FLAG_SIZE, &request.min_size,
      "leave out smaller components (default 100MiB)", "components" },
    { 0, "graph", "LIST", FLAG_NUMBER_LIST, &request.graphs, "keep these graphs",
      "static,static-curve" },
    { 0, "nodes", "MIN..MAX", FLAG_COUNT_RANGE, &request.nodes,
      "keep these nodes, or the tensors alive at them", "static,static-curve" },
    { 0 },
};

static const struct command command = {
    .name = "prof-memory",
    .purpose = "how much device memory was used, when, and by what",
    .examples = "prof-memory run/ | prof-table\n"
                "prof-memory holders run/ -r 0 -n 10 | prof-table\n"
                "prof-memory curve run/ -r 0 --points 500 > curve.csv\n"
                "prof-memory tensors run/ --name aten --size 1MiB.. --time 100ms..200ms\n",
    .views = views,
    .flags = flags,
    .without = "step",
};

static void check_request(void)
{
    if (request.changed && !request.time.given && !request.nodes.given)
        diag_misuse("--changed needs a window: give %s MIN..MAX",
                    request.options.view == STATIC ? "--nodes" : "--time");
    if (request.points >= 0 && request.points < DOWNSAMPLE_LEAST)
        diag_misuse("--points: expected %d or more, for both ends, the peak and the trough",
                    DOWNSAMPLE_LEAST);
    if (request.unreleased && (request.at != AT_PEAK || request.memory_file))
        diag_misuse("--unreleased looks at the end of the profile, and cannot go with %s",
                    request.memory_file ? "--memory-file" : "--at");
}

int main(int argc, char **argv)
{
    options_parse(&request.options, &command, argc, argv);
    request.options.by = by;
    check_request();
    options_need_input(&request.options);
    show[request.options.view](&request);
    options_free(&request.options);
    return (int)diag_finish();
}
