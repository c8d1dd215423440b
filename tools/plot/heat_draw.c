/* heat_draw.c - tiles as shades in a terminal or colours in SVG, with figures where they fit. */
#include "heat.h"

#include "svg.h"
#include "terminal.h"

#include <math.h>

enum {
    SHADES = 4,
    TERMINAL_ROWS = 32,
    WIDEST_TILE = 14, /* cells */
    SVG_HEIGHT = 640,
    SVG_SMALLEST_TILE = 5,
    SVG_SCALE_ROOM = 100,
    LONGEST_SLANTED = 24,
    INK_SLOW = 3
};

size_t heat_row_limit(const struct picture *picture)
{
    if (picture->svg)
        return (picture->height ? picture->height : SVG_HEIGHT) / SVG_SMALLEST_TILE;
    return picture->height ? picture->height : TERMINAL_ROWS;
}

/* The width of the row names to the left of the tiles, in terminal cells. */
static size_t names_width(const struct picture *picture, const struct heat *heat)
{
    const size_t width = MAX(labels_width(heat->rows.labels, heat->rows.shown, true),
                             display_width(heat->rows.labels->title));
    const size_t most = (picture->svg ? svg_cells((double)picture->width) : picture->width) / 3;
    return MIN(width, most);
}

static double svg_left(const struct picture *picture, const struct heat *heat)
{
    return SVG_MARGIN + svg_width(names_width(picture, heat)) + 10;
}

static double svg_room(const struct picture *picture, const struct heat *heat)
{
    return (double)picture->width - svg_left(picture, heat) - SVG_SCALE_ROOM;
}

size_t heat_column_limit(const struct picture *picture, const struct heat *heat)
{
    if (picture->svg)
        return (size_t)svg_room(picture, heat) / SVG_SMALLEST_TILE;
    /* A cell is twice as high as it is wide. */
    return (picture->width - names_width(picture, heat) - 2) / 2;
}

/* Where the figure lies on the colour scale, from 0 to 1. */
static double strength(const struct heat *heat, double figure)
{
    return heat->most > heat->least ? (figure - heat->least) / (heat->most - heat->least) : 0;
}

static size_t figures_width(const struct heat *heat, struct picture *picture)
{
    size_t widest = 0;

    for (size_t i = 0; i < heat->rows.tiles * heat->columns.tiles; i++) {
        if (heat->tiles[i]) {
            const size_t width =
                strlen(picture_figure(picture, heat->measure, heat->tiles[i]->folded));
            widest = MAX(widest, width);
        }
    }
    return widest;
}

static struct text tile_name(struct side side, size_t tile)
{
    return labels_at(side.labels, tile * side.per_tile)->brief;
}

/* An axis whose ticks are at the middle of their tiles. */
static struct axis side_axis(struct side side, size_t ticks)
{
    struct axis axis = axis_of_labels(side.labels, side.shown, MIN(ticks, side.tiles));

    axis.least = -0.5 * (double)side.per_tile;
    axis.most = axis.least + (double)(side.tiles * side.per_tile);
    return axis;
}

static void draw_shade(struct picture *picture, size_t shade, size_t cells)
{
    static const char *const blocks[SHADES] = { "░", "▒", "▓", "█" };
    static const char *const ascii[SHADES] = { ".", ":", "+", "#" };

    terminal_ink(picture, 0, picture->unicode ? blocks[shade] : ascii[shade], cells);
}

static void draw_cells(const struct heat *heat, struct picture *picture, const struct cell *cell,
                       size_t cells, size_t figure_cells)
{
    if (!cell) {
        display_repeat(&picture->text, " ", cells);
        return;
    }
    if (figure_cells) {
        terminal_label(picture, text_of(picture_figure(picture, heat->measure, cell->folded)),
                       cells - 3);
        buffer_add_char(&picture->text, ' ');
        cells = 2;
    }
    if (cell->flagged)
        terminal_ink(picture, INK_SLOW, "!", cells);
    else if (heat_is_off_scale(heat, cell))
        terminal_ink(picture, INK_OTHERS, "\\", cells);
    else
        draw_shade(picture, (size_t)fmin(strength(heat, cell->folded) * SHADES, SHADES - 1), cells);
}

static const char *least_figure(const struct heat *heat, struct picture *picture)
{
    return heat->least != 0 ? picture_figure(picture, heat->measure, heat->least) : "0";
}

static void draw_shade_key(const struct heat *heat, struct picture *picture)
{
    buffer_printf(&picture->text, "%s ", least_figure(heat, picture));
    for (size_t shade = 0; shade < SHADES; shade++)
        draw_shade(picture, shade, picture->width < 60 ? 1 : 3);
    buffer_printf(&picture->text, " %s\n", picture_figure(picture, heat->measure, heat->most));
}

/* Where most of the columns' names would be cut, letters stand for them. */
static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

static void draw_letter_key(struct side columns, struct picture *picture)
{
    labels_abridge(columns.labels, columns.shown, true, picture->width - 3, picture->unicode);
    for (size_t i = 0; i < columns.tiles; i++)
        buffer_printf(&picture->text, "%c  %.*s\n", letters[i], TEXT_ARGS(tile_name(columns, i)));
}

static void draw_in_terminal(const struct heat *heat, struct picture *picture)
{
    const struct side rows = heat->rows, columns = heat->columns;
    const size_t names = names_width(picture, heat), left = names + 2;
    const size_t room = (picture->width - left) / columns.tiles;
    const size_t headings = labels_width(columns.labels, columns.shown, true) + 1;
    const size_t widest = figures_width(heat, picture), figures = widest + 4 <= room ? widest : 0;
    const size_t cells = MIN(room, MAX(figures ? figures + 4 : 2,
                                       columns.labels->numeric ? 0 : MIN(headings, WIDEST_TILE)));
    const bool lettered =
        !columns.labels->numeric && headings > 2 * cells && columns.tiles < sizeof letters;

    labels_abridge(rows.labels, rows.shown, true, names, picture->unicode);
    labels_abridge(columns.labels, columns.shown, true, cells - 1, picture->unicode);
    terminal_x_title(picture, columns.labels->title, left, cells * columns.tiles);
    if (figures || !columns.labels->numeric) {
        terminal_label(picture, rows.labels->title, names);
        buffer_add_string(&picture->text, "  ");
        for (size_t column = 0; column < columns.tiles; column++) {
            buffer_add_char(&picture->text, ' ');
            terminal_label(picture,
                           lettered ? (struct text){ &letters[column], 1 }
                                    : tile_name(columns, column),
                           cells - 1);
        }
        display_end_line(&picture->text);
    } else {
        const struct axis axis = side_axis(columns, cells * columns.tiles / (headings + 1));
        terminal_tick_texts(picture, &axis, left, cells * columns.tiles);
    }

    for (size_t row = 0; row < rows.tiles; row++) {
        terminal_label(picture, tile_name(rows, row), names);
        buffer_add_string(&picture->text, picture->unicode ? " │" : " |");
        for (size_t column = 0; column < columns.tiles; column++)
            draw_cells(heat, picture, heat_tile(heat, row, column), cells, figures);
        display_end_line(&picture->text);
    }
    draw_shade_key(heat, picture);
    if (lettered)
        draw_letter_key(columns, picture);
}

/* From pale to deep blue. */
static uint32_t color_of(double part)
{
    static const double pale[] = { 0xd6, 0xe6, 0xf5 }, deep[] = { 0x12, 0x4a, 0x8c };
    uint32_t color = 0;

    for (size_t i = 0; i < COUNT_OF(pale); i++)
        color = color << 8 | (uint32_t)lround(pale[i] + (deep[i] - pale[i]) * part);
    return color;
}

static void draw_tile(const struct heat *heat, struct picture *picture, const struct cell *cell,
                      struct box box, bool with_figure)
{
    const bool off_scale = heat_is_off_scale(heat, cell);
    const double part = off_scale ? 0 : strength(heat, cell->folded);
    const char *figure = picture_figure(picture, heat->measure, cell->folded);
    char *tip =
        format("%.*s, %.*s: %s", TEXT_ARGS(cell->row->text), TEXT_ARGS(cell->column->text), figure);

    svg_rect(picture, box,
             cell->flagged ? svg_ink(INK_SLOW)
             : off_scale   ? 0xd9dce1
                           : color_of(part),
             tip);
    if (with_figure)
        svg_text(picture, box.x + box.width / 2, box.y + box.height / 2,
                 cell->flagged || part > 0.55 ? STYLE_ON_DARK : STYLE_ON_LIGHT, text_of(figure));
    /* One small tile among thousands needs a ring to be found. */
    if (cell->flagged && box.width < 12)
        buffer_printf(&picture->text,
                      "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"11\" fill=\"none\" stroke=\"#%06x\" "
                      "stroke-width=\"1.5\"/>\n",
                      box.x + box.width / 2, box.y + box.height / 2, svg_ink(INK_SLOW));
    free(tip);
}

/* Marked tiles come last, so that no other covers their rings. */
static void draw_tiles(const struct heat *heat, struct picture *picture, struct box box,
                       bool flagged)
{
    const double width = box.width / (double)heat->columns.tiles,
                 height = box.height / (double)heat->rows.tiles;
    const double gap = fmin(width, height) >= 10 ? 1 : 0;
    const bool with_figures = height >= 16 && svg_width(figures_width(heat, picture)) + 2 <= width;

    for (size_t row = 0; row < heat->rows.tiles; row++) {
        for (size_t column = 0; column < heat->columns.tiles; column++) {
            const struct cell *cell = heat_tile(heat, row, column);
            const struct box tile = { box.x + width * (double)column, box.y + height * (double)row,
                                      width - gap, height - gap };
            if (cell && cell->flagged == flagged)
                draw_tile(heat, picture, cell, tile, with_figures);
        }
    }
}

static void draw_scale(const struct heat *heat, struct picture *picture, struct box tiles)
{
    enum { STEPS = 32 };
    const double x = tiles.x + tiles.width + 16,
                 step = fmax(floor(fmin(tiles.height, 200) / STEPS), 1);

    for (int i = 0; i < STEPS; i++)
        svg_rect(picture, (struct box){ x, tiles.y + step * i, 12, step },
                 color_of(1 - i / (STEPS - 1.0)), NULL);
    svg_text(picture, x + 18, tiles.y + 5, STYLE_LEFT,
             text_of(picture_figure(picture, heat->measure, heat->most)));
    svg_text(picture, x + 18, tiles.y + step * STEPS - 5, STYLE_LEFT,
             text_of(least_figure(heat, picture)));
}

static void draw_side_names(const struct heat *heat, struct picture *picture, struct box box)
{
    const struct side columns = heat->columns;
    const size_t names = names_width(picture, heat);
    const size_t headings = labels_width(columns.labels, columns.shown, true);
    const struct axis y =
        side_axis(heat->rows, heat->rows.labels->numeric ? (size_t)box.height / 18 : SIZE_MAX);
    const size_t ticks = svg_cells(box.width) / (headings + 2);

    labels_abridge(heat->rows.labels, heat->rows.shown, true, names, true);
    svg_label(picture, box.x - 8, box.y - 12, STYLE_RIGHT, heat->rows.labels->title, names);
    for (size_t i = 0; i < y.tick_count; i++)
        svg_label(picture, box.x - 8, box.y + box.height * axis_fraction(&y, axis_tick(&y, i)),
                  STYLE_RIGHT, labels_at(y.labels, (size_t)axis_tick(&y, i))->brief, names);

    if (columns.labels->numeric || ticks >= columns.tiles) {
        const struct axis x = side_axis(columns, ticks);
        svg_x_axis(picture, box, &x, columns.labels->title, false);
        return;
    }
    labels_abridge(columns.labels, columns.shown, true, LONGEST_SLANTED, true);
    for (size_t i = 0; i < columns.tiles; i++) {
        const double x = box.x + box.width * ((double)i + 0.5) / (double)columns.tiles;
        svg_label(picture, x, box.y + box.height + 8, STYLE_SLANTED, tile_name(columns, i),
                  MIN(LONGEST_SLANTED, svg_cells(x * M_SQRT2)));
    }
    picture->y =
        box.y + box.height + 8 + svg_width(MIN(headings, LONGEST_SLANTED)) * M_SQRT1_2 + SVG_LINE;
}

static void draw_in_svg(const struct heat *heat, struct picture *picture)
{
    const double rows = (double)heat->rows.tiles, columns = (double)heat->columns.tiles;
    const double room = picture->height ? (double)picture->height : SVG_HEIGHT;
    const double wanted = fmax(72, svg_width(figures_width(heat, picture)) + 12);
    const double width = floor(fmin(svg_room(picture, heat) / columns, wanted));
    const double height =
        heat->rows.labels->numeric ? floor(fmin(room / rows, fmin(fmax(width, 18), 44))) : 22;
    const struct box box = { svg_left(picture, heat), picture->y + SVG_LINE, width * columns,
                             height * rows };

    buffer_printf(&picture->text,
                  "<rect class=\"blank\" x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" "
                  "fill=\"#f8f9fa\"/>\n",
                  box.x, box.y, box.width, box.height);
    draw_tiles(heat, picture, box, false);
    draw_tiles(heat, picture, box, true);
    draw_scale(heat, picture, box);
    draw_side_names(heat, picture, box);
}

void draw_heat(const struct heat *heat, struct picture *picture)
{
    if (picture->svg)
        draw_in_svg(heat, picture);
    else
        draw_in_terminal(heat, picture);
}
