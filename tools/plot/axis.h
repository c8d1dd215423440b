/* axis.h - a scale with round ticks in a readable unit, or with labels. */
#ifndef PROF_PLOT_AXIS_H
#define PROF_PLOT_AXIS_H

#include "labels.h"

struct axis {
    double least, most;
    double first, step; /* of the ticks */
    size_t tick_count;
    struct unit unit;
    int decimals;
    bool grouped;
    const struct labels *labels; /* if ticks are the labels at these positions */
};

/* A numeric axis with about `ticks` ticks. If `widened`, it is extended to end on ticks. */
struct axis axis_of_figures(enum measure measure, double least, double most, size_t ticks,
                            bool widened);
/* Each of the first `count` labels has a stretch of length 1, with its position in the middle. */
struct axis axis_of_labels(const struct labels *labels, size_t count, size_t ticks);

/* Where the number lies on the axis, from 0 at one end to 1 at the other. */
static inline double axis_fraction(const struct axis *axis, double number)
{
    return (number - axis->least) / (axis->most - axis->least);
}

static inline double axis_tick(const struct axis *axis, size_t index)
{
    return axis->first + axis->step * (double)index;
}

/* The text is in `buffer`, which is emptied first. */
struct text axis_tick_text(const struct axis *axis, size_t index, struct buffer *buffer);
/* The width of the widest tick text, in terminal cells. */
size_t axis_text_width(const struct axis *axis);

#endif
