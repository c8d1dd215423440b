/* series.c - two bitmaps for each 64 positions, and then the numbers other than 0. */
#include "series.h"

#include <math.h>

enum { STRETCH = 64, GROWTH_BYTES = 64 };

struct stretch {
    uint64_t set, stored; /* a bit for each position */
    uint32_t count;       /* of the stored numbers */
    uint32_t width;       /* they are all uint32_t, or all double */
    char numbers[];
};

static size_t room_for(size_t bytes)
{
    return sizeof(struct stretch) + (bytes + GROWTH_BYTES - 1) / GROWTH_BYTES * GROWTH_BYTES;
}

static double number_at(const struct stretch *stretch, size_t index)
{
    uint32_t narrow;
    double wide;
    if (stretch->width == sizeof wide) {
        memcpy(&wide, stretch->numbers + index * sizeof wide, sizeof wide);
        return wide;
    }
    memcpy(&narrow, stretch->numbers + index * sizeof narrow, sizeof narrow);
    return narrow;
}

static struct stretch *widen(struct stretch *stretch)
{
    stretch = reallocate(stretch, 1, room_for(stretch->count * sizeof(double)));
    for (size_t i = stretch->count; i--;) {
        const double number = number_at(stretch, i);
        memcpy(stretch->numbers + i * sizeof number, &number, sizeof number);
    }
    stretch->width = sizeof(double);
    return stretch;
}

static size_t index_of(const struct stretch *stretch, uint64_t bit)
{
    return (size_t)__builtin_popcountll(stretch->stored & (bit - 1));
}

static struct stretch *store(struct stretch *stretch, uint64_t bit, double number)
{
    /* Out of range the cast is undefined; 1 then differs from the number, as a fraction's does. */
    const uint32_t narrow = number > 0 && number <= UINT32_MAX ? (uint32_t)number : 1;
    if (stretch->width == sizeof narrow && narrow != number)
        stretch = widen(stretch);
    const size_t width = stretch->width, used = stretch->count++ * width;
    if (used % GROWTH_BYTES == 0)
        stretch = reallocate(stretch, 1, room_for(used + width));
    char *at = stretch->numbers + used;
    if (stretch->stored > bit) {
        const size_t before = index_of(stretch, bit) * width;
        at = stretch->numbers + before;
        memmove(at + width, at, used - before);
    }
    if (width == sizeof narrow)
        memcpy(at, &narrow, sizeof narrow);
    else
        memcpy(at, &number, sizeof number);
    stretch->stored |= bit;
    return stretch;
}

bool series_set(struct series *series, size_t position, double number)
{
    const uint64_t bit = UINT64_C(1) << position % STRETCH;
    while (series->count <= position / STRETCH)
        APPEND(series, NULL);
    struct stretch **stretch = &series->items[position / STRETCH];
    if (!*stretch) {
        *stretch = reallocate(NULL, 1, room_for(0));
        **stretch = (struct stretch){ .width = sizeof(uint32_t) };
    }
    if ((*stretch)->set & bit)
        return false;
    (*stretch)->set |= bit;
    if (number != 0 || signbit(number))
        *stretch = store(*stretch, bit, number);
    return true;
}

double series_at(const struct series *series, size_t position)
{
    const uint64_t bit = UINT64_C(1) << position % STRETCH;
    const struct stretch *stretch =
        position / STRETCH < series->count ? series->items[position / STRETCH] : NULL;
    if (!stretch || !(stretch->set & bit))
        return NAN;
    return stretch->stored & bit ? number_at(stretch, index_of(stretch, bit)) : 0;
}

void series_free(struct series *series)
{
    for (size_t i = 0; i < series->count; i++)
        free(series->items[i]);
    free(series->items);
}
