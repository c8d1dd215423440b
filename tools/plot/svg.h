/* svg.h - shapes and text. They are styled by attributes and have no ids, so that a page can hold
 * several pictures and restyle them by class. */
#ifndef PROF_PLOT_SVG_H
#define PROF_PLOT_SVG_H

#include "surface.h"

enum { SVG_MARGIN = 16, SVG_LINE = 20, SVG_PLOT_HEIGHT = 300 };

struct box {
    double x, y, width, height;
};

enum text_style {
    STYLE_LEFT,
    STYLE_RIGHT,
    STYLE_CENTER,
    STYLE_TITLE,
    STYLE_NOTE,
    STYLE_SLANTED, /* ends at the point */
    STYLE_ON_DARK,
    STYLE_ON_LIGHT
};

/* The font's metrics are not known, so text is measured in terminal cells of this many pixels. */
#define SVG_CELL 7.0

static inline double svg_width(size_t cells)
{
    return SVG_CELL * (double)cells;
}

static inline size_t svg_cells(double width)
{
    return width > 0 ? (size_t)(width / SVG_CELL) : 0;
}

/* The ink's colour, as 0xRRGGBB. */
uint32_t svg_ink(size_t ink);

/* `y` is the middle of the text's height. */
void svg_text(struct picture *picture, double x, double y, enum text_style style, struct text text);
/* The same, shortened to `cells`. */
void svg_label(struct picture *picture, double x, double y, enum text_style style, struct text text,
               size_t cells);
/* `tip` is the tooltip, or NULL. */
void svg_rect(struct picture *picture, struct box box, uint32_t fill, const char *tip);

/* Draws an axis below the box, with its title, and moves picture->y below it. */
void svg_x_axis(struct picture *picture, struct box box, const struct axis *axis, struct text title,
                bool grid);
/* Draws an axis at picture->y, with its grid. Returns the box that is left for the chart. */
struct box svg_y_axis(struct picture *picture, const struct axis *axis);

static inline double box_x(struct box box, const struct axis *axis, double number)
{
    return box.x + box.width * axis_fraction(axis, number);
}

static inline double box_y(struct box box, const struct axis *axis, double number)
{
    return box.y + box.height * (1 - axis_fraction(axis, number));
}

/* Puts the <svg> element around what was drawn. */
void svg_enclose(struct picture *picture);

#endif
