/* prof-api - statistics of the host's calls. Holds a block for each group and thread. */
#include "cli/cli.h"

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
    bool shows_self;
    atomic_bool saw_framework, saw_other;
    size_t level_key;                     /* its position among the keys, or NOT_FOUND */
    struct groups *levels_seen[MAX_JOBS]; /* only where the level is no key */
    struct groups *level_totals;          /* of int128 */
};

static bool names_level(const struct api *api, const char *level)
{
    return list_has(api->levels, ',', text_of(level));
}

/* Without --level, the framework's calls are left out, unless a tool's summary has kept them. */
static bool keeps_level(struct api *api, struct value level, bool is_summary)
{
    const bool is_framework = text_is(value_text(level), FRAMEWORK_LEVEL);
    atomic_bool *saw = is_framework ? &api->saw_framework : &api->saw_other;
    if (!*saw) /* a store for every call would make the threads fight over its cache line */
        *saw = true;
    if (!api->levels)
        return is_summary || !is_framework;
    return names_level(api, "all") || list_has(api->levels, ',', value_text(level));
}

/* The group that a call or a row of statistics adds to; NULL if it has no time. */
static struct group *group_for(struct api *api, unsigned worker, const struct value *record,
                               const struct keys *keys, struct value level, struct value time)
{
    if (api->level_key == NOT_FOUND && known(time)) {
        if (!api->levels_seen[worker])
            api->levels_seen[worker] = groups_new(1, 0);
        groups_get(api->levels_seen[worker], &level, NULL);
    }
    return summary_block(&api->summary, worker, record, keys->items, time);
}

static void add_self(struct group *group, struct value self)
{
    group->self += self.integer;
    group->lacks_self |= !known(self);
}

static void add_call(void *context, unsigned worker, const struct record *record)
{
    struct api *api = context;
    const struct value *call = record->values;
    if (!keeps_level(api, call[CALL_LEVEL], false))
        return;
    struct group *group = group_for(api, worker, call, &api->summary.grouping.keys,
                                    call[CALL_LEVEL], call[CALL_DURATION]);
    if (!group)
        return;
    stats_add(&group->stats, call[CALL_DURATION].integer);
    add_self(group, call[CALL_SELF]);
}

static bool begin_statistics(void *context, const struct layout *layout)
{
    struct api *api = context;
    if (api->shows_self && !layout_has(layout, API_SELF))
        diag_misuse("%s: self_us cannot be had from these statistics; it needs the calls",
                    layout->path);
    if (api->levels && !names_level(api, "all") && !layout_has(layout, API_LEVEL))
        diag_warn("%s: no level is recorded, so --level keeps nothing", layout->path);
    return summary_begin_statistics(&api->summary, layout, API_LEVEL, API_NAME);
}

static void add_statistics(void *context, const struct record *record)
{
    struct api *api = context;
    const struct value *row = record->values;
    if (!keeps_level(api, row[API_LEVEL], api->summary.merges_summary))
        return;
    struct group *group =
        group_for(api, 0, row, &api->summary.statistics_keys, row[API_LEVEL], row[API_TOTAL]);
    if (!group)
        return;
    stats_add_summary(&group->stats, row[API_COUNT], row[API_TOTAL], row[API_MIN], row[API_MAX],
                      row[API_VARIANCE]);
    add_self(group, row[API_SELF]);
}

/* A profile's statistics have neither self times nor the framework's operators. */
static void read_input(struct api *api)
{
    struct summary *summary = &api->summary;
    SCHEMA_WANT(&summary->events, CALL_LEVEL, CALL_DURATION);
    SCHEMA_WANT(&summary->statistics, API_LEVEL, API_COUNT, API_TOTAL, API_MIN, API_MAX,
                API_VARIANCE);
    summary->events.wanted[CALL_SELF] |= api->shows_self;
    summary->statistics.wanted[API_SELF] |= api->shows_self;
    summary_read(
        summary, (struct consumer){ &summary->events, api, .work = add_call },
        (struct consumer){ &summary->statistics, api, begin_statistics, .take = add_statistics },
        api->shows_self || names_level(api, "framework") ? EVENTS_ONLY
        : names_level(api, "all")                        ? EVENTS_FIRST
                                                         : STATISTICS_FIRST);
}

static void warn_of_levels(struct api *api)
{
    static const char usual[] = "all,framework,acl,model,node,hccl,communication,runtime";
    for (struct text rest = text_of(api->levels ? api->levels : "all"), level;
         text_split(&rest, ',', &level);)
        if (!list_has(usual, ',', level))
            diag_warn("--level: \"%.*s\" is none of %s", TEXT_ARGS(level), usual);

    if (api->saw_framework && !api->saw_other && !groups_count(api->summary.grouping.groups))
        diag_warn("the only calls are the framework's, which --level framework shows; CANN's are "
                  "in the trace or the database");

    struct groups *all = groups_new(1, 0);
    for (size_t worker = 0; worker < MAX_JOBS; worker++)
        groups_absorb(all, api->levels_seen[worker], NULL);
    if (groups_count(all) > 1)
        diag_warn("levels nest, so a total over several counts some time twice; choose one with "
                  "--level, or add level to --by");
    groups_free(all);
}

static void warn_of_impossible_calls(const struct grouping *grouping)
{
    int64_t longest = 0;
    for (size_t i = 0; i < groups_count(grouping->groups); i++) {
        const struct stats *stats = groups_block(grouping->groups, i);
        longest = MAX(longest, MAX(stats_max(stats).integer, stats_mean(stats).integer));
    }
    warn_if_call_is_impossible(longest);
}

static void merge_groups(void *into, void *from)
{
    struct group *kept = into;
    const struct group *more = from;
    stats_merge(&kept->stats, &more->stats);
    kept->self += more->self;
    kept->lacks_self |= more->lacks_self;
}

static int128 *level_total(struct api *api, const struct group *group)
{
    return groups_get(api->level_totals, groups_key(api->summary.grouping.groups, group),
                      &api->level_key);
}

static void write_group(struct grouping *grouping, void *block, void *api)
{
    const struct group *group = block;
    struct value *own = summary_figures(grouping->figures, &group->stats);
    own[VARIANCE] = stats_variance(&group->stats);
    own[SHARE] = percent_value((double)group->stats.total, (double)*level_total(api, group));
    own[SELF] = group->lacks_self ? UNKNOWN : integer_value(checked_narrow(group->self));
    grouping_put(grouping);
}

static void write_groups(struct api *api)
{
    struct grouping *grouping = &api->summary.grouping;
    api->level_totals = groups_new(api->level_key != NOT_FOUND, sizeof(int128));
    for (size_t i = 0; i < groups_count(grouping->groups); i++) {
        const struct group *group = groups_block(grouping->groups, i);
        *level_total(api, group) += group->stats.total;
    }
    grouping_write(grouping, stats_by_falling_total, write_group, api);
    groups_free(api->level_totals);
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
    struct grouping *grouping = &api.summary.grouping;
    api.level_key = schema_find(&grouping->result, text_of("level"));
    schema_add_all(&grouping->result, own_columns, COUNT_OF(own_columns));
    grouping_open(grouping);
    api.shows_self = grouping_shows(grouping, SUMMARY_FIGURE_COUNT + SELF);

    read_input(&api);
    summary_merge(&api.summary, merge_groups);
    warn_of_levels(&api);
    warn_of_impossible_calls(grouping);
    write_groups(&api);
    summary_close(&api.summary);
    options_free(&options);
    return (int)diag_finish();
}
