/* heat.c - gathers a figure for each row and column, and fits them to the picture.
 * Holds the cells that have a figure, and no record. */
#include "heat.h"

#include "chart.h"

#include <math.h>

enum { MOST_NAMES = 32, NAMED_LINKS = 4 };

static const struct preset presets[] = {
    { "src,dst", { "dst", "src" } },
    { "rank,step,computing_us", { "step", "rank", "computing_us" }, FOLD_MEAN },
    { "rank,type", { "rank", "type" } },
    { "rank,name", { "rank", "name" } },
    { "rank,op", { "rank", "op" } },
    { "rank,step", { "step", "rank" } },
    { 0 },
};

struct heat_chart {
    struct grid grid;
    size_t src, dst, slow; /* columns, or NOT_FOUND */
};

static void *open_chart(struct mapping *mapping, const struct value *first)
{
    mapping_guess_labels(mapping, ROLE_Y, first, 1);
    mapping_guess_labels(mapping, ROLE_X, first, 1);
    mapping_guess_number(mapping, ROLE_X, first);
    mapping_guess_number(mapping, ROLE_Y, first);
    mapping_guess_figures(mapping, ROLE_Z, first, 1);
    mapping_require(mapping, ROLE_X, SIZE_MAX);
    mapping_require(mapping, ROLE_Y, SIZE_MAX);
    mapping_require(mapping, ROLE_Z, 1);
    mapping_measure(mapping, ROLE_Z);

    struct heat_chart *chart = allocate(1, sizeof *chart);
    grid_open(&chart->grid, mapping, ROLE_Y, ROLE_X);
    chart->src = mapping_find(mapping, "src");
    chart->dst = mapping_find(mapping, "dst");
    chart->slow = mapping_find(mapping, "slow");
    return chart;
}

static bool is_off_scale(const struct heat_chart *chart, const struct value *link)
{
    const struct mapping *mapping = chart->grid.mapping;

    if (mapping->roles[ROLE_Y].items[0] != chart->src ||
        mapping->roles[ROLE_X].items[0] != chart->dst)
        return false;
    return (known(link[chart->src]) && value_compare(link[chart->src], link[chart->dst]) == 0) ||
           (mapping->fold == FOLD_MIN && chart->slow != NOT_FOUND && !known(link[chart->slow]));
}

static void take(void *state, const struct record *record)
{
    struct heat_chart *chart = state;
    struct cell *cell =
        grid_add(&chart->grid, record, chart->grid.mapping->roles[ROLE_Z].items[0],
                 is_off_scale(chart, record->values) ? LAYER_OFF_SCALE : LAYER_USUAL);

    if (cell && chart->slow != NOT_FOUND)
        cell->flagged |= text_is(value_text(record->values[chart->slow]), "yes");
}

/* Fits the labels to `limit` tiles. Neighbouring numbers, such as ranks, can share a tile. Names
 * have no order, so those with the smallest figures are left out. */
static struct side fit_side(struct labels *labels, size_t limit, size_t top)
{
    struct side side = { labels, labels_count(labels), .per_tile = 1 };

    if (labels->numeric) {
        labels_sort(labels);
        while (side.per_tile * limit < side.shown)
            side.per_tile *= 2;
    } else {
        side.shown = MIN(side.shown, top ? top : MIN(limit, MOST_NAMES));
        labels_prefer_heaviest(labels, side.shown);
    }
    side.tiles = (side.shown + side.per_tile - 1) / side.per_tile;
    return side;
}

/* Whether a tile that covers both cells shows `a`: slow links come first, then cells on the colour
 * scale, then the more extreme figure. */
static bool outranks(const struct heat *heat, enum fold fold, const struct cell *a,
                     const struct cell *b)
{
    if (a->flagged != b->flagged)
        return a->flagged;
    if (heat_is_off_scale(heat, a) != heat_is_off_scale(heat, b))
        return heat_is_off_scale(heat, b);
    return fold == FOLD_MIN ? a->folded < b->folded : a->folded > b->folded;
}

static void lay_tiles(struct heat *heat, const struct grid *grid)
{
    const size_t count = heat->rows.tiles * heat->columns.tiles;

    heat->tiles = allocate(count, sizeof *heat->tiles);
    for (size_t i = 0; i < grid_count(grid); i++) {
        const struct cell *cell = grid_at(grid, i);
        const size_t row = cell->row->position, column = cell->column->position;
        if (row >= heat->rows.shown || column >= heat->columns.shown)
            continue;
        const struct cell **tile = &heat->tiles[row / heat->rows.per_tile * heat->columns.tiles +
                                                column / heat->columns.per_tile];
        if (!*tile || outranks(heat, grid->mapping->fold, cell, *tile))
            *tile = cell;
    }

    heat->least = INFINITY;
    heat->most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (heat->tiles[i] && !heat_is_off_scale(heat, heat->tiles[i])) {
            heat->least = fmin(heat->least, heat->tiles[i]->folded);
            heat->most = fmax(heat->most, heat->tiles[i]->folded);
        }
    }
    /* Rates start from zero, or mere noise between equal links would look like a fault. */
    if (grid->mapping->fold == FOLD_MIN || heat->least == heat->most) {
        heat->least = fmin(heat->least, 0);
        heat->most = fmax(heat->most, 0);
    }
}

static bool has_layer(const struct grid *grid, size_t layer)
{
    for (size_t i = 0; i < grid_count(grid); i++)
        if (grid_at(grid, i)->layer == layer)
            return true;
    return false;
}

static void note_slow_links(const struct heat *heat, const struct grid *grid,
                            struct picture *picture)
{
    struct buffer names = { 0 };
    size_t count = 0;

    for (size_t i = 0; i < grid_count(grid); i++) {
        const struct cell *cell = grid_at(grid, i);
        if (cell->flagged && count++ < NAMED_LINKS)
            buffer_printf(&names, "%s%.*s to %.*s (%s)", count > 1 ? ", " : "",
                          TEXT_ARGS(cell->row->bare), TEXT_ARGS(cell->column->bare),
                          picture_figure(picture, heat->measure, cell->folded));
    }
    if (count > NAMED_LINKS)
        buffer_printf(&names, " and %zu more", count - NAMED_LINKS);
    if (count)
        picture_note(picture, "Slow, marked %s: %s.", picture->svg ? "in red" : "with !",
                     buffer_string(&names));
    buffer_free(&names);
}

static void note_tiles(const struct heat *heat, const struct grid *grid, struct picture *picture)
{
    const char *extreme = grid->mapping->fold == FOLD_MIN ? "lowest" : "highest";
    const struct cell *first = grid_at(grid, 0);

    for (size_t i = 1; i < grid_count(grid); i++)
        if (outranks(heat, grid->mapping->fold, grid_at(grid, i), first))
            first = grid_at(grid, i);
    picture_note(picture, "A tile shows the %s of %zu by %zu cells.", extreme, heat->rows.per_tile,
                 heat->columns.per_tile);
    if (first->flagged)
        return;

    struct text names[] = { first->row->text, first->column->text };
    struct arena arena = { 0 };
    display_abridge(names, COUNT_OF(names), LONGEST_NAME, picture->unicode, &arena);
    picture_note(picture, "The %s of all: %.*s, %.*s (%s).", extreme, TEXT_ARGS(names[0]),
                 TEXT_ARGS(names[1]), picture_figure(picture, heat->measure, first->folded));
    arena_free(&arena);
}

static void note_side(struct side side, const char *what, struct picture *picture)
{
    if (side.shown < labels_count(side.labels))
        picture_note(picture, "The largest %zu of %zu %s; --top sets how many.", side.shown,
                     labels_count(side.labels), what);
}

static void draw_all(struct grid *grid, struct picture *picture, size_t top)
{
    struct heat heat = { .measure = grid->mapping->measure,
                         .has_off_scale =
                             has_layer(grid, LAYER_USUAL) && has_layer(grid, LAYER_OFF_SCALE) };
    struct buffer title = { 0 };

    heat.rows = fit_side(&grid->rows, heat_row_limit(picture), top);
    const size_t limit = heat_column_limit(picture, &heat);
    heat.columns = fit_side(&grid->columns, limit, MIN(top, limit));
    lay_tiles(&heat, grid);

    mapping_describe(grid->mapping, ROLE_Z, &title);
    buffer_printf(&title, " by %.*s and %.*s", TEXT_ARGS(grid->rows.title),
                  TEXT_ARGS(grid->columns.title));
    grid_describe_fold(grid, &title);
    picture_title(picture, buffer_text(&title));
    draw_heat(&heat, picture);

    if (heat.rows.per_tile * heat.columns.per_tile > 1)
        note_tiles(&heat, grid, picture);
    else if (heat.has_off_scale)
        picture_note(picture,
                     "Off the scale, %s: local copies, and links too little used to judge.",
                     picture->svg ? "in grey" : "with \\");
    note_side(heat.rows, "rows", picture);
    note_side(heat.columns, "columns", picture);
    note_slow_links(&heat, grid, picture);
    buffer_free(&title);
    free(heat.tiles);
}

static bool draw(void *state, struct picture *picture, size_t top)
{
    struct heat_chart *chart = state;
    const bool drawn = grid_count(&chart->grid);

    grid_finish(&chart->grid);
    if (drawn)
        draw_all(&chart->grid, picture, top);
    grid_close(&chart->grid);
    free(chart);
    return drawn;
}

const struct chart chart_heat = {
    presets, { [ROLE_X] = true, [ROLE_Y] = true, [ROLE_Z] = true }, open_chart, take, draw
};
