/* line.h - curves that are ready to draw. */
#ifndef PROF_PLOT_LINE_H
#define PROF_PLOT_LINE_H

#include "picture.h"

struct curve {
    const struct label *label;
    const struct label *family; /* its label without the rank */
    size_t layer;               /* which of the figures' columns */
    struct downsample *downsample;
    const struct point *points;
    size_t count;
    double peak;
    size_t ink;
};

struct lines {
    struct curve *items;
    size_t count, capacity;
    /* For each ink, its highest curve, or NULL. Its other curves are drawn as a band behind
     * that. */
    const struct curve *leaders[INK_COUNT + 1];
    size_t members[INK_COUNT + 1];

    int64_t origin, scale; /* of the points' x */
    enum measure x_measure, y_measure;
    double x_least, x_most, y_least, y_most;
    struct text x_title;
};

static inline double point_x(const struct lines *lines, struct point point)
{
    return (double)((int128)point.x - lines->origin) / (double)lines->scale;
}

void draw_lines(const struct lines *lines, struct picture *picture);

#endif
