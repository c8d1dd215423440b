/* summary.h - durations by key, from single events and from rows of statistics alike.
 * Holds a block for each group and thread. */
#ifndef PROF_CLI_SUMMARY_H
#define PROF_CLI_SUMMARY_H

#include "io/reader.h"
#include "options.h"
#include "record/groups.h"
#include "record/stats.h"

/* The columns that follow the keys in every summary. */
enum summary_column {
    SUMMARY_COUNT,
    SUMMARY_TOTAL,
    SUMMARY_MEAN,
    SUMMARY_MIN,
    SUMMARY_MAX,
    SUMMARY_COLUMN_COUNT
};

struct summary {
    struct schema events, statistics, result;
    struct keys event_keys, statistics_keys;
    bool keys_given;
    size_t block_size;
    struct groups *groups[MAX_JOBS];
    struct groups *folders;   /* the kind of the first vendor's file in each */
    _Atomic uint64_t untimed; /* records that had no duration */
};

/* A tool's block begins with a struct stats. The tool adds its own columns to `result`. */
void summary_init(struct summary *summary, const struct options *options, const char *default_keys,
                  const struct kind *events, const struct kind *statistics, size_t block_size);
void summary_free(struct summary *summary);

/* Reports a key of --by that a table of statistics was not made with, and returns false. */
bool summary_can_regroup(const struct summary *summary, const struct layout *layout);

/* Whether the keys or the selection name a column that a profile's statistics lack: one beyond
 * their kind's, or `lacking`, which may be NOT_FOUND. */
bool summary_needs_events(const struct summary *summary, const struct selection *selection,
                          size_t lacking);

/* Warns if a folder gives both the vendor's events and its statistics, which are the same time. */
void summary_note_file(struct summary *summary, const struct layout *layout);

/* Whether the record has a time to add; if not, it is reported. */
bool summary_is_timed(struct summary *summary, const struct record *record, size_t column);

/* The block for a record's group. */
void *summary_block(struct summary *summary, unsigned worker, const struct value *record,
                    const struct keys *keys);

/* Joins the threads' groups, by falling total. `merge` does the part after the struct stats. */
struct groups *summary_finish(struct summary *summary, void (*merge)(void *into, void *from));

/* Fills in the keys and the common columns, and returns where the tool's own begin. */
struct value *summary_fill(const struct summary *summary, const void *block, struct value *row);

#endif
