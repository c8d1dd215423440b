/* chart.h - the pictures that prof-plot draws. */
#ifndef PROF_PLOT_CHART_H
#define PROF_PLOT_CHART_H

#include "picture.h"

struct chart {
    const struct preset *presets;
    bool needs[ROLE_COUNT]; /* the roles that open() fills if nothing else has */
    /* Completes the mapping from the first record, and returns the state for take() and draw(). */
    void *(*open)(struct mapping *mapping, const struct value *first);
    void (*take)(void *state, const struct record *record);
    /* Draws and frees the state. `top` is --top, or 0. Returns false, having drawn nothing, if no
     * figure is known. */
    bool (*draw)(void *state, struct picture *picture, size_t top);
};

extern const struct chart chart_line, chart_bars, chart_heat;

/* Reads the operands, and writes their events. */
void write_trace(const struct options *options, struct outfile *file);
/* The same as CSV, merged into at most `budget` spans, or the usual number if that is 0. */
void write_spans(const struct options *options, uint64_t budget, struct outfile *file);

#endif
