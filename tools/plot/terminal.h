/* terminal.h - glyphs, colours and axes made of characters. */
#ifndef PROF_PLOT_TERMINAL_H
#define PROF_PLOT_TERMINAL_H

#include "surface.h"

enum { TERMINAL_PLOT_HEIGHT = 16 };

/* Without colour, the glyph is what tells one ink from another. */
const char *area_glyph(const struct picture *picture, size_t ink);
const char *line_glyph(const struct picture *picture, size_t ink);

void terminal_ink(struct picture *picture, size_t ink, const char *glyph, size_t count);
/* Appends exactly `cells` cells, with the text at their right. */
void terminal_label(struct picture *picture, struct text text, size_t cells);
/* Draws the tick texts for a chart that starts at the cell `left` and is `width` cells wide. */
void terminal_tick_texts(struct picture *picture, const struct axis *axis, size_t left,
                         size_t width);
/* The same below a rule, which has its corner in the cell before `left`. */
void terminal_x_axis(struct picture *picture, const struct axis *axis, size_t left, size_t width);
void terminal_x_title(struct picture *picture, struct text title, size_t left, size_t width);

/* Which of `count` equal parts of the axis the number is in. */
size_t axis_part(const struct axis *axis, double number, size_t count);

struct spot {
    const char *glyph; /* if it is NULL, the dots show */
    uint8_t dots;      /* of a Braille pattern */
    uint8_t ink;
};

/* The cells beside a y axis. Row 0 is the lowest. */
struct canvas {
    struct spot *spots;
    size_t left, width, height;
};

static inline size_t canvas_height(const struct picture *picture)
{
    return picture->height ? picture->height : TERMINAL_PLOT_HEIGHT;
}

/* Returns a row count near `height`, and pads the widened axis `y`, so that every tick falls in the
 * middle of a row. */
size_t canvas_rows(struct axis *y, size_t height);
struct canvas canvas_new(const struct picture *picture, const struct axis *y, size_t height);
/* Draws it with its axes, and frees it. */
void canvas_draw(struct picture *picture, struct canvas canvas, const struct axis *x,
                 const struct axis *y, struct text x_title);

static inline struct spot *canvas_at(struct canvas canvas, size_t column, size_t row)
{
    return &canvas.spots[row * canvas.width + column];
}

#endif
