/* summary.c - grouping events and statistics together, on several threads. */
#include "summary.h"

static const struct column common_columns[SUMMARY_FIGURE_COUNT] = {
    [SUMMARY_COUNT] = { "count", TYPE_INTEGER, "how many there were" },
    [SUMMARY_TOTAL] = { "total_us", TYPE_DURATION, "their time in all" },
    [SUMMARY_MEAN] = { "mean_us", TYPE_DURATION, "their mean time" },
    [SUMMARY_MIN] = { "min_us", TYPE_DURATION, "the shortest" },
    [SUMMARY_MAX] = { "max_us", TYPE_DURATION, "the longest" },
};

void summary_init(struct summary *summary, const struct options *options, const char *default_keys,
                  const struct kind *events, const struct kind *statistics, size_t block_size)
{
    struct grouping *grouping = &summary->grouping;
    *summary = (struct summary){ .block_size = block_size };
    schema_init(&summary->events, events);
    schema_init(&summary->statistics, statistics);
    grouping_init(grouping, options, default_keys, &summary->events, block_size);
    summary->of_worker[0] = grouping->groups;
    for (size_t i = 0; i < grouping->keys.count; i++) {
        const struct column key = grouping->result.columns[i];
        /* With the events' type, so that both sorts of input fall into the same groups. */
        if (schema_find(&summary->statistics, text_of(key.name)) == NOT_FOUND)
            schema_add(&summary->statistics, key);
        APPEND(&summary->statistics_keys,
               schema_want_name(&summary->statistics, text_of(key.name)));
    }
    schema_add_all(&grouping->result, common_columns, COUNT_OF(common_columns));
}

void summary_close(struct summary *summary)
{
    grouping_close(&summary->grouping);
    free(summary->statistics_keys.items);
    schema_free(&summary->events);
    schema_free(&summary->statistics);
}

static bool statistics_can_answer(const struct summary *summary)
{
    const struct kind *kind = summary->statistics.kind;
    struct schema asked;
    schema_init(&asked, kind);
    selection_want(&summary->grouping.options->selection, &asked);
    bool can = summary->statistics.count == kind->count;
    for (size_t i = 0; i < asked.count; i++)
        can &= !asked.wanted[i] || !asked.columns[i].optional;
    schema_free(&asked);
    return can;
}

void summary_read(struct summary *summary, struct consumer events, struct consumer statistics,
                  enum summary_source source)
{
    if (!statistics_can_answer(summary))
        source = EVENTS_ONLY;
    const struct consumer consumers[] = { statistics, events, statistics };
    const struct consumer *first = source == STATISTICS_FIRST ? consumers : consumers + 1;
    struct input *input = input_open(summary->grouping.options, INPUT_ASKED_ONCE);
    if (source == EVENTS_ONLY) {
        /* A file of statistics is still opened, to say what it lacks. */
        input_ask(input, (struct input_request){ first, 1, .from = ASK_PROFILES });
        input_ask(input, (struct input_request){ first, 2, .from = ASK_FILES_OF_ONE_KIND });
    } else {
        input_ask(input, (struct input_request){ first, 2 });
    }
    input_close(input);
}

bool summary_begin_statistics(struct summary *summary, const struct layout *layout, size_t key,
                              size_t other_key)
{
    const struct column *columns = summary->statistics.columns;
    const bool keys_given = summary->grouping.options->by;
    summary->merges_summary = layout->is_summary;
    if (!keys_given && !layout_has(layout, key) && !layout_has(layout, other_key)) {
        diag_error("%s: these statistics are by neither %s nor %s; choose keys with --by",
                   layout->path, columns[key].name, columns[other_key].name);
        return false;
    }
    for (size_t i = 0; keys_given && i < summary->statistics_keys.count; i++) {
        const size_t column = summary->statistics_keys.items[i];
        const bool from_its_path = column < IDENTITY_COLUMN_COUNT && layout->vendor;
        if (column < layout->kind->count && !layout_has(layout, column) && !from_its_path) {
            diag_error("%s: these statistics are not by %s; make them with it in --by, or give "
                       "%s records",
                       layout->path, columns[column].name, summary->events.kind->name);
            return false;
        }
    }
    return true;
}

void *summary_block(struct summary *summary, unsigned worker, const struct value *record,
                    const size_t *keys, struct value time)
{
    if (!known(time)) {
        summary->untimed++;
        return NULL;
    }
    if (!summary->of_worker[worker])
        summary->of_worker[worker] = groups_new(summary->grouping.keys.count, summary->block_size);
    return groups_get(summary->of_worker[worker], record, keys);
}

void summary_merge(struct summary *summary, void (*merge)(void *into, void *from))
{
    for (size_t worker = 1; worker < COUNT_OF(summary->of_worker); worker++)
        groups_absorb(summary->grouping.groups, summary->of_worker[worker], merge);
    if (summary->untimed)
        diag_warn("records left out for having no duration: %llu",
                  (unsigned long long)summary->untimed);
}

struct value *summary_figures(struct value *figures, const struct stats *stats)
{
    figures[SUMMARY_COUNT] = stats_count(stats);
    figures[SUMMARY_TOTAL] = stats_total(stats);
    figures[SUMMARY_MEAN] = stats_mean(stats);
    figures[SUMMARY_MIN] = stats_min(stats);
    figures[SUMMARY_MAX] = stats_max(stats);
    return figures + SUMMARY_FIGURE_COUNT;
}
