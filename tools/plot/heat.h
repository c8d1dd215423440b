/* heat.h - a heat map that is ready to draw. */
#ifndef PROF_PLOT_HEAT_H
#define PROF_PLOT_HEAT_H

#include "grid.h"
#include "picture.h"

/* The rows or the columns. Where there are too many, several labels share a tile. */
struct side {
    const struct labels *labels;
    size_t shown; /* labels */
    size_t per_tile, tiles;
};

struct heat {
    struct side rows, columns;
    const struct cell **tiles; /* row by row; NULL where there is no figure */
    enum measure measure;
    double least, most;  /* of the scale */
    bool apart_diagonal; /* it is drawn in grey, and left out of the scale */
};

static inline const struct cell *heat_tile(const struct heat *heat, size_t row, size_t column)
{
    return heat->tiles[row * heat->columns.tiles + column];
}

static inline bool heat_is_apart(const struct heat *heat, const struct cell *cell)
{
    return heat->apart_diagonal && text_equal(cell->row->bare, cell->column->bare);
}

/* The most tiles that a side has room for. */
size_t heat_row_limit(const struct picture *picture);
size_t heat_column_limit(const struct picture *picture, const struct heat *heat);

void draw_heat(const struct heat *heat, struct picture *picture);

#endif
