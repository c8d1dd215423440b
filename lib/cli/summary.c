/* summary.c - what prof-kernels and prof-api share. */
#include "summary.h"

#include "base/diag.h"

static const struct column common_columns[SUMMARY_COLUMN_COUNT] = {
    [SUMMARY_COUNT] = { "count", TYPE_INTEGER, "how many there were" },
    [SUMMARY_TOTAL] = { "total_us", TYPE_DURATION, "their time in all" },
    [SUMMARY_MEAN] = { "mean_us", TYPE_DURATION, "their mean time" },
    [SUMMARY_MIN] = { "min_us", TYPE_DURATION, "the shortest" },
    [SUMMARY_MAX] = { "max_us", TYPE_DURATION, "the longest" },
};

void summary_init(struct summary *summary, const struct options *options, const char *default_keys,
                  const struct kind *events, const struct kind *statistics, size_t block_size)
{
    *summary = (struct summary){ .keys_given = options->by, .block_size = block_size };
    summary->folders = groups_new(1, sizeof(const struct kind *));
    schema_init(&summary->events, events);
    schema_init(&summary->statistics, statistics);
    schema_init(&summary->result, NULL);
    summary->event_keys = options_keys(options, default_keys, &summary->events);
    for (size_t i = 0; i < summary->event_keys.count; i++) {
        struct column key = summary->events.columns[summary->event_keys.items[i]];
        key.optional = false;
        schema_add(&summary->result, key);
        /* With the events' type, so that both sorts of input fall into the same groups. */
        if (schema_find(&summary->statistics, text_of(key.name)) == NOT_FOUND)
            schema_add(&summary->statistics, key);
        APPEND(&summary->statistics_keys,
               schema_want_name(&summary->statistics, text_of(key.name)));
    }
    schema_add_all(&summary->result, common_columns, COUNT_OF(common_columns));
}

void summary_free(struct summary *summary)
{
    for (size_t i = 0; i < COUNT_OF(summary->groups); i++)
        groups_free(summary->groups[i]);
    groups_free(summary->folders);
    free(summary->event_keys.items);
    free(summary->statistics_keys.items);
    schema_free(&summary->events);
    schema_free(&summary->statistics);
    schema_free(&summary->result);
}

bool summary_needs_events(const struct summary *summary, const struct selection *selection,
                          size_t lacking)
{
    const struct kind *kind = summary->statistics.kind;
    struct schema asked;
    schema_init(&asked, kind);
    selection_want(selection, &asked);
    const bool beyond = asked.count > kind->count || summary->statistics.count > kind->count ||
                        (lacking != NOT_FOUND && asked.wanted[lacking]);
    schema_free(&asked);
    return beyond;
}

bool summary_can_regroup(const struct summary *summary, const struct layout *layout)
{
    for (size_t i = 0; summary->keys_given && i < summary->statistics_keys.count; i++) {
        const size_t key = summary->statistics_keys.items[i];
        const bool from_its_path = key < IDENTITY_COLUMN_COUNT && layout->vendor;
        if (key < layout->kind->count && !layout_has(layout, key) && !from_its_path) {
            diag_error("%s: these statistics are not by %s; make them with it in --by, or give "
                       "%s records",
                       layout->path, layout->kind->columns[key].name, summary->events.kind->name);
            return false;
        }
    }
    return true;
}

void summary_note_file(struct summary *summary, const struct layout *layout)
{
    if (!layout->vendor)
        return;
    const char *slash = strrchr(layout->path, '/');
    const struct value folder =
        text_value((struct text){ layout->path, slash ? (size_t)(slash - layout->path) : 0 });
    const struct kind **first = groups_get(summary->folders, &folder, NULL);
    if (*first && *first != layout->kind)
        diag_warn("%s: single records and statistics from one folder are both counted; if they are "
                  "of one run, give only one",
                  layout->path);
    *first = *first ? *first : layout->kind;
}

bool summary_is_timed(struct summary *summary, const struct record *record, size_t column)
{
    const struct value time = record->values[column];
    if (!known(time))
        summary->untimed++;
    else if (time.integer < 0)
        diag_bad("%s:%llu: expected a duration, found a negative time", record->path,
                 (unsigned long long)record->line);
    return known(time) && time.integer >= 0;
}

static struct groups *groups_of(struct summary *summary, unsigned worker)
{
    if (!summary->groups[worker])
        summary->groups[worker] = groups_new(summary->event_keys.count, summary->block_size);
    return summary->groups[worker];
}

void *summary_block(struct summary *summary, unsigned worker, const struct value *record,
                    const struct keys *keys)
{
    return groups_get(groups_of(summary, worker), record, keys->items);
}

struct groups *summary_finish(struct summary *summary, void (*merge)(void *into, void *from))
{
    struct groups *all = groups_of(summary, 0);
    for (size_t worker = 1; worker < COUNT_OF(summary->groups); worker++) {
        const struct groups *part = summary->groups[worker];
        for (size_t i = 0; part && i < groups_count(part); i++) {
            void *from = groups_block(part, i),
                 *into = groups_get(all, groups_key(part, from), NULL);
            stats_merge(into, from);
            merge(into, from);
        }
    }
    groups_sort(all, stats_by_falling_total);
    if (summary->untimed)
        diag_warn("records left out for having no duration: %llu",
                  (unsigned long long)summary->untimed);
    return all;
}

struct value *summary_fill(const struct summary *summary, const void *block, struct value *row)
{
    const struct value *key = groups_key(summary->groups[0], block);
    for (size_t i = 0; i < summary->event_keys.count; i++)
        *row++ = key[i];
    row[SUMMARY_COUNT] = stats_count(block);
    row[SUMMARY_TOTAL] = stats_total(block);
    row[SUMMARY_MEAN] = stats_mean(block);
    row[SUMMARY_MIN] = stats_min(block);
    row[SUMMARY_MAX] = stats_max(block);
    return row + SUMMARY_COLUMN_COUNT;
}
