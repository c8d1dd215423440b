/* axis.c - chooses ticks. Keeps no state. */
#include "axis.h"

#include <math.h>

/* Allows for rounding error in a quotient that should be whole. */
#define SLACK 1e-9

/* The smallest of 1, 2, 5, 10, 20... that is at least `least`. */
static double round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    const double lead = least / power - SLACK;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

struct axis axis_of_figures(enum measure measure, double least, double most, size_t ticks,
                            bool widened)
{
    const double largest = fmax(fabs(least), fabs(most));

    if (most - least <= largest * 1e-12 + 1e-100) {
        const double margin = fmax(1, largest / 2);
        least -= least == 0 ? 0 : margin;
        most += margin;
    }

    struct axis axis = { least, most, .grouped = measure != MEASURE_LABEL };
    axis.unit = *unit_for(measure, fmax(fabs(least), fabs(most)));
    double step = round_step((most - least) / axis.unit.size / (double)MAX(ticks, 1));
    if (measure == MEASURE_LABEL || (measure == MEASURE_BYTES && axis.unit.size == 1))
        step = fmax(step, 1);
    axis.decimals = (int)fmax(0, -floor(log10(step) + SLACK));
    axis.step = step * axis.unit.size;
    if (widened) {
        axis.least = floor(least / axis.step + SLACK) * axis.step;
        axis.most = ceil(most / axis.step - SLACK) * axis.step;
    }
    axis.first = ceil(axis.least / axis.step - SLACK) * axis.step;
    axis.tick_count = (size_t)(floor((axis.most - axis.first) / axis.step + SLACK) + 1);
    return axis;
}

struct axis axis_of_labels(const struct labels *labels, size_t count, size_t ticks)
{
    size_t step = 1;

    /* Ranks come in hosts of 8 or 16, so powers of two are their round numbers. */
    while (step * MAX(ticks, 1) < count)
        step *= 2;
    return (struct axis){
        .least = -0.5,
        .most = (double)count - 0.5,
        .step = (double)step,
        .tick_count = (count + step - 1) / step,
        .labels = labels,
    };
}

struct text axis_tick_text(const struct axis *axis, size_t index, struct buffer *buffer)
{
    const double tick = axis_tick(axis, index);

    buffer->length = 0;
    if (axis->labels)
        return labels_at(axis->labels, (size_t)tick)->bare;
    if (fabs(tick) < axis->step / 2)
        return text_of("0");
    if (axis->grouped)
        display_decimal(buffer, tick / axis->unit.size, axis->decimals);
    else
        buffer_printf(buffer, "%.15g", tick);
    buffer_add_string(buffer, axis->unit.suffix);
    return buffer_text(buffer);
}

size_t axis_text_width(const struct axis *axis)
{
    struct buffer text = { 0 };
    size_t widest = 0;

    for (size_t i = 0; i < axis->tick_count; i++) {
        const size_t width = display_width(axis_tick_text(axis, i, &text));
        widest = MAX(widest, width);
    }
    buffer_free(&text);
    return widest;
}
