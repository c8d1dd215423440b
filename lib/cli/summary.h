/* summary.h - durations by key, from single events and from rows of statistics alike: what
 * prof-kernels and prof-api share. Holds a block for each group and thread. */
#ifndef PROF_CLI_SUMMARY_H
#define PROF_CLI_SUMMARY_H

#include "grouping.h"
#include "input.h"

/* The figures that follow the keys in every summary. */
enum summary_figure {
    SUMMARY_COUNT,
    SUMMARY_TOTAL,
    SUMMARY_MEAN,
    SUMMARY_MIN,
    SUMMARY_MAX,
    SUMMARY_FIGURE_COUNT
};

struct summary {
    struct grouping grouping; /* by the keys among the events' columns */
    struct schema events, statistics;
    struct keys statistics_keys;
    /* The statistics in hand are a summary that a tool wrote. Its rows were chosen then. */
    bool merges_summary;
    size_t block_size;
    struct groups *of_worker[MAX_JOBS]; /* until summary_merge() */
    _Atomic uint64_t untimed;           /* records that had no duration */
};

/* A tool's block begins with a struct stats. The tool adds its own figures to the result, and opens
 * the grouping. */
void summary_init(struct summary *summary, const struct options *options, const char *default_keys,
                  const struct kind *events, const struct kind *statistics, size_t block_size);
void summary_close(struct summary *summary);

/* What a profile is asked for first. Its statistics are far quicker to read, but are passed over
 * wherever the keys or the selection need a column that they lack. */
enum summary_source { STATISTICS_FIRST, EVENTS_FIRST, EVENTS_ONLY };

void summary_read(struct summary *summary, struct consumer events, struct consumer statistics,
                  enum summary_source source);

/* For the statistics' begin(). Reports a table that was not made with the keys of --by, or without
 * that with neither of the two columns, and returns false. */
bool summary_begin_statistics(struct summary *summary, const struct layout *layout, size_t key,
                              size_t other_key);
/* The block for a record's group; NULL, with a warning later, if it has no `time`. */
void *summary_block(struct summary *summary, unsigned worker, const struct value *record,
                    const size_t *keys, struct value time);

/* Joins the threads' groups in the grouping. */
void summary_merge(struct summary *summary, void (*merge)(void *into, void *from));
/* Sets the common figures of a row, and returns where the tool's own begin. */
struct value *summary_figures(struct value *figures, const struct stats *stats);

#endif
