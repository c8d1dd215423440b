/* prof-api - statistics of the host's calls. Holds a block for each group and thread. */
#include "ascend/kinds_host.h"
#include "base/diag.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/summary.h"

enum own_column { VARIANCE, SHARE, SELF, OWN_COLUMN_COUNT };

static const struct column own_columns[OWN_COLUMN_COUNT] = {
    [VARIANCE] = { "variance_us2", TYPE_REAL, "the population's variance", .decimals = 3 },
    [SHARE] = { "share_pct", TYPE_REAL, "share of the time at its level", .decimals = 2 },
    [SELF] = { "self_us", TYPE_DURATION, "their time less that of the calls directly inside them",
               .optional = true },
};

struct group {
    struct stats stats;
    int128 self;
    bool lacks_self;
};

struct api {
    struct summary summary;
    const char *levels;
    size_t level_key; /* its place among the keys, or NOT_FOUND */
    bool self, reading_a_summary;
    struct groups *levels_seen[MAX_JOBS]; /* only where the level is no key */
};

static bool names_level(const struct api *api, struct text level)
{
    return list_has(api->levels, ',', level);
}

static bool keeps_all_levels(const struct api *api)
{
    return names_level(api, text_of("all"));
}

static bool level_is_wanted(const struct api *api, struct value level)
{
    if (api->levels)
        return keeps_all_levels(api) || names_level(api, value_text(level));
    return api->reading_a_summary || !text_is(value_text(level), "framework");
}

static void note_level(struct api *api, unsigned worker, struct value level)
{
    if (api->level_key != NOT_FOUND)
        return;
    if (!api->levels_seen[worker])
        api->levels_seen[worker] = groups_new(1, 0);
    groups_get(api->levels_seen[worker], &level, NULL);
}

static void add_self(struct group *group, struct value self)
{
    group->self += self.integer;
    group->lacks_self |= !known(self);
}

static bool begin_calls(void *context, const struct layout *layout)
{
    (void)layout;
    ((struct api *)context)->reading_a_summary = false;
    return true;
}

static void add_call(void *context, unsigned worker, const struct record *record)
{
    struct api *api = context;
    const struct value *call = record->values;
    if (!level_is_wanted(api, call[CALL_LEVEL]) ||
        !summary_is_timed(&api->summary, record, CALL_DURATION))
        return;
    struct group *group = summary_block(&api->summary, worker, call, &api->summary.event_keys);
    stats_add(&group->stats, call[CALL_DURATION].integer);
    add_self(group, call[CALL_SELF]);
    note_level(api, worker, call[CALL_LEVEL]);
}

static bool begin_statistics(void *context, const struct layout *layout)
{
    struct api *api = context;
    api->reading_a_summary = layout_find(layout, "share_pct") != NOT_FOUND;
    if (api->self && !layout_has(layout, API_SELF))
        diag_misuse("%s: self_us cannot be had from these statistics; it needs the calls",
                    layout->path);
    if (api->levels && !keeps_all_levels(api) && !layout_has(layout, API_LEVEL))
        diag_warn("%s: no level is recorded, so --level keeps nothing", layout->path);
    if (!api->summary.keys_given && !layout_has(layout, API_LEVEL) &&
        !layout_has(layout, API_NAME)) {
        diag_error("%s: these statistics are by neither level nor name; choose keys with --by",
                   layout->path);
        return false;
    }
    return summary_can_regroup(&api->summary, layout);
}

static void add_statistics(void *context, const struct record *record)
{
    struct api *api = context;
    const struct value *row = record->values;
    if (!level_is_wanted(api, row[API_LEVEL]) ||
        !summary_is_timed(&api->summary, record, API_TOTAL))
        return;
    struct group *group = summary_block(&api->summary, 0, row, &api->summary.statistics_keys);
    stats_add_summary(&group->stats, row[API_COUNT], row[API_TOTAL], row[API_MIN], row[API_MAX],
                      row[API_VARIANCE]);
    add_self(group, row[API_SELF]);
    note_level(api, 0, row[API_LEVEL]);
}

static void merge_self(void *into, void *from)
{
    struct group *kept = into;
    const struct group *more = from;
    kept->self += more->self;
    kept->lacks_self |= more->lacks_self;
}

static void warn_of_mixed_levels(struct api *api)
{
    struct groups *all = groups_new(1, 0);
    for (size_t worker = 0; worker < MAX_JOBS; worker++) {
        struct groups *seen = api->levels_seen[worker];
        for (size_t i = 0; seen && i < groups_count(seen); i++)
            groups_get(all, groups_key(seen, groups_block(seen, i)), NULL);
        groups_free(seen);
    }
    if (groups_count(all) > 1)
        diag_warn("levels nest, so a total over several counts some time twice; choose one with "
                  "--level, or add level to --by");
    groups_free(all);
}

static void warn_of_strange_levels(const struct api *api)
{
    static const char usual[] = "all,framework,acl,model,node,hccl,communication,runtime";
    for (struct text rest = text_of(api->levels ? api->levels : "all"), level;
         text_split(&rest, ',', &level);)
        if (!list_has(usual, ',', level))
            diag_warn("--level: \"%.*s\" is none of %s", TEXT_ARGS(level), usual);
}

static void write_groups(struct api *api, struct output *output)
{
    const struct groups *groups = summary_finish(&api->summary, merge_self);
    struct groups *level_totals = groups_new(api->level_key != NOT_FOUND, sizeof(int128));
    struct value *row = allocate(api->summary.result.count, sizeof *row);
    for (size_t i = 0; i < groups_count(groups); i++) {
        const struct group *group = groups_block(groups, i);
        *(int128 *)groups_get(level_totals, groups_key(groups, group), &api->level_key) +=
            group->stats.total;
    }
    for (size_t i = 0; i < groups_count(groups); i++) {
        const struct group *group = groups_block(groups, i);
        const int128 *level_total =
            groups_get(level_totals, groups_key(groups, group), &api->level_key);
        struct value *own = summary_fill(&api->summary, group, row);
        own[VARIANCE] = stats_variance(&group->stats);
        own[SHARE] = percent_value((double)group->stats.total, (double)*level_total);
        own[SELF] = group->lacks_self ? UNKNOWN : integer_value(checked_narrow(group->self));
        output_put(output, row);
    }
    free(row);
    groups_free(level_totals);
}

static void want_columns(struct api *api, const struct output *output)
{
    struct summary *summary = &api->summary;
    api->self = output_uses(output, summary->result.count - OWN_COLUMN_COUNT + SELF);
    api->level_key = NOT_FOUND;
    for (size_t i = 0; i < summary->event_keys.count; i++)
        if (summary->event_keys.items[i] == CALL_LEVEL)
            api->level_key = i;
    SCHEMA_WANT(&summary->events, CALL_LEVEL, CALL_DURATION);
    SCHEMA_WANT(&summary->statistics, API_LEVEL, API_COUNT, API_TOTAL, API_MIN, API_MAX,
                API_VARIANCE);
    summary->events.wanted[CALL_SELF] |= api->self;
    summary->statistics.wanted[API_SELF] |= api->self;
}

/* A profile's statistics are far quicker to read than its calls, but cannot answer everything. */
static void read_input(struct api *api, const struct options *options)
{
    const struct consumer calls = { &api->summary.events, api, begin_calls, .work = add_call };
    const struct consumer statistics = { &api->summary.statistics, api, begin_statistics,
                                         .take = add_statistics };
    const bool needs_calls = api->self || names_level(api, text_of("framework")) ||
                             summary_needs_events(&api->summary, &options->selection, API_SELF);
    if (needs_calls || keeps_all_levels(api))
        input_read(options, (const struct consumer[]){ calls, statistics },
                   needs_calls && input_is_all_profiles(options) ? 1 : 2);
    else
        input_read(options, (const struct consumer[]){ statistics, calls }, 2);
}

int main(int argc, char **argv)
{
    static struct api api;
    static const struct flag flags[] = {
        { 0, "level", "LIST", FLAG_STRING, &api.levels,
          "keep these levels, or all; by default all but framework" },
        { 0 },
    };
    static const struct command command = {
        .name = "prof-api",
        .purpose = "statistics of the host's calls",
        .examples = "prof-api run/ -n 10 | prof-table\n"
                    "prof-api run/ --level acl --by rank,name\n"
                    "prof-api run/ --level framework -c +self_us --sort -self_us\n",
        .flags = flags,
    };
    struct options options;
    options_parse(&options, &command, argc, argv);
    summary_init(&api.summary, &options, "level,name", &kind_calls, &kind_api,
                 sizeof(struct group));
    schema_add_all(&api.summary.result, own_columns, COUNT_OF(own_columns));
    struct output *output = output_open(&options, &api.summary.result);
    want_columns(&api, output);

    warn_of_strange_levels(&api);
    read_input(&api, &options);
    warn_of_mixed_levels(&api);
    write_groups(&api, output);

    output_close(output);
    summary_free(&api.summary);
    options_free(&options);
    return (int)diag_finish();
}
