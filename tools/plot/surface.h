/* surface.h - what is drawn on: the text of a picture, for a terminal or as SVG. */
#ifndef PROF_PLOT_SURFACE_H
#define PROF_PLOT_SURFACE_H

#include "axis.h"

/* An ink is the colour or glyph of a series. The last is grey, and shared by the series left
 * over. */
enum { INK_COUNT = 8, INK_OTHERS = INK_COUNT };

struct picture {
    bool svg, unicode, color;
    size_t width;      /* in cells or pixels */
    size_t height;     /* of the area inside the axes, if the chart has a choice; else 0 */
    const char *title; /* the user's */
    struct buffer text, scratch;
    double y; /* how much of the SVG's height is used */
};

#endif
