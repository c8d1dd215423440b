/* bars.c - gathers a bar for each label, with a part for each figure or series.
 * Holds the bars, and no record. */
#include "bars.h"

#include "chart.h"
#include "grid.h"

#include <math.h>

enum { MOST_ROWS = 32, NAMED_OUTLIERS = 3 };

static const struct preset presets[] = {
    { "chip," STEP_PARTS,
      { "chip,role," IDENTITY ",step", STEP_PARTS },
      FOLD_MEAN,
      "Predicted time" },
    { "rank," STEP_PARTS, { IDENTITY, STEP_PARTS }, FOLD_MEAN, "Where a step goes" },
    { STEP_PARTS, { [ROLE_Y] = STEP_PARTS }, FOLD_MEAN },
    { "rank,floor_us,wait_us",
      { "rank", "floor_us,wait_us" },
      .title = "Communication and waiting" },
    { "floor_us,wait_us", { [ROLE_Y] = "floor_us,wait_us" } },
    { "caused_us", { [ROLE_Y] = "caused_us" }, .title = "Waiting caused" },
    { "allocated_bytes,allocated_at_us",
      { [ROLE_Y] = "allocated_bytes" },
      .title = "Peak of allocated memory" },
    { "total_us,share_pct", { [ROLE_Y] = "total_us" }, .title = "Total time" },
    { "rank,step,transit_us,bytes", { "rank", "transit_us" } },
    { "type,start_us,duration_us", { "type", "duration_us" } },
    { "name,start_us,duration_us", { "name", "duration_us" } },
    { "op,start_us,elapsed_us", { "op", "elapsed_us" } },
    { "name,alloc_us,bytes", { "name", "bytes" } },
    { 0 },
};

static void *open_chart(struct mapping *mapping, const struct value *first)
{
    mapping_guess_labels(mapping, ROLE_X, first, SIZE_MAX);
    mapping_guess_number(mapping, ROLE_X, first);
    mapping_guess_figures(mapping, ROLE_Y, first, 1);
    mapping_require(mapping, ROLE_Y, SIZE_MAX);
    mapping_measure(mapping, ROLE_Y);

    struct grid *grid = allocate(1, sizeof *grid);
    grid_open(grid, mapping, ROLE_X, ROLE_SERIES);
    return grid;
}

static void take(void *state, const struct record *record)
{
    struct grid *grid = state;
    const struct keys figures = grid->mapping->roles[ROLE_Y];

    for (size_t layer = 0; layer < figures.count; layer++)
        grid_add(grid, record, figures.items[layer], layer);
}

double bar_total(const struct bar *bar)
{
    double total = NAN;

    for (size_t ink = 0; ink <= INK_OTHERS; ink++)
        if (!isnan(bar->parts[ink]))
            total = bar->parts[ink] + (isnan(total) ? 0 : total);
    return total;
}

static void name_inks(struct bars *bars, struct grid *grid)
{
    const struct keys figures = grid->mapping->roles[ROLE_Y];
    const size_t count = labels_count(&grid->columns) * figures.count;

    labels_prefer_heaviest(&grid->columns, MAX(INK_COUNT / figures.count, 1));
    bars->legend.count = MIN(count, INK_COUNT + 1);
    for (size_t ink = 0; ink < bars->legend.count; ink++) {
        struct buffer *name = &bars->legend.entries[ink].name;
        const struct text series = labels_at(&grid->columns, ink / figures.count)->text;
        const size_t figure = figures.items[ink % figures.count];

        bars->legend.entries[ink].ink = ink;
        if (ink == INK_OTHERS && count > INK_COUNT + 1) {
            buffer_printf(name, "%zu others", count - INK_COUNT);
            break;
        }
        buffer_add(name, series.at, series.length);
        if (figures.count > 1 || !series.length) {
            buffer_add_string(name, series.length ? " " : "");
            visible_append(name, mapping_heading(grid->mapping, figure));
        }
    }
}

static void stack_parts(struct bars *bars, const struct grid *grid)
{
    const size_t layers = grid->mapping->roles[ROLE_Y].count, count = labels_count(&grid->rows);

    bars->items = allocate(count, sizeof *bars->items);
    for (size_t i = 0; i < count; i++) {
        bars->items[i].label = labels_at(&grid->rows, i);
        for (size_t ink = 0; ink <= INK_OTHERS; ink++)
            bars->items[i].parts[ink] = NAN;
    }
    for (size_t i = 0; i < grid_count(grid); i++) {
        const struct cell *cell = grid_at(grid, i);
        const size_t ink = MIN(cell->column->position * layers + cell->layer, INK_OTHERS);
        double *part = &bars->items[cell->row->position].parts[ink];
        *part = cell->folded + (isnan(*part) ? 0 : *part);
    }
    for (size_t i = 0; i < bars->count; i++) {
        double below = 0, above = 0;
        for (size_t ink = 0; ink <= INK_OTHERS; ink++) {
            below += fmin(bars->items[i].parts[ink], 0);
            above += fmax(bars->items[i].parts[ink], 0);
        }
        bars->least = fmin(bars->least, below);
        bars->most = fmax(bars->most, above);
    }
}

static int ascending(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* Sets each bar's deviation, and returns the median bar. A step takes equally long on every rank,
 * so a straggler shows in the parts of its bar and not in the total. */
static struct bar measure_deviations(struct bars *bars)
{
    double *sorted = allocate(bars->count, sizeof *sorted);
    struct bar median = { 0 };

    for (size_t ink = 0; ink < bars->legend.count; ink++) {
        size_t count = 0;
        for (size_t i = 0; i < bars->count; i++)
            if (!isnan(bars->items[i].parts[ink]))
                sorted[count++] = bars->items[i].parts[ink];
        sort_array(sorted, count, sizeof *sorted, ascending);
        median.parts[ink] = count ? sorted[count / 2] : 0;
        for (size_t i = 0; i < bars->count; i++)
            if (!isnan(bars->items[i].parts[ink]))
                bars->items[i].deviation += fabs(bars->items[i].parts[ink] - median.parts[ink]);
    }
    free(sorted);
    return median;
}

static int by_deviation(const void *a, const void *b)
{
    const struct bar *first = a, *second = b;

    if (first->deviation != second->deviation)
        return COMPARE(second->deviation, first->deviation);
    return COMPARE(first->label->position, second->label->position);
}

static void describe_outlier(struct buffer *note, const struct bars *bars, const struct bar *bar,
                             const struct bar *median)
{
    const char *separator = ": ";
    struct text names[INK_COUNT + 1];
    struct arena arena = { 0 };

    for (size_t ink = 0; ink < bars->legend.count; ink++)
        names[ink] = buffer_text(&bars->legend.entries[ink].name);
    display_abridge(names, bars->legend.count, LONGEST_NAME, false, &arena);
    display_shorten(note, bar->label->text, LONGEST_NAME, false);
    for (size_t ink = 0; ink < bars->legend.count; ink++) {
        const double difference = bar->parts[ink] - median->parts[ink];
        if (isnan(difference) || fabs(difference) < bar->deviation / (INK_COUNT + 2))
            continue;
        buffer_add_string(note, separator);
        if (bars->legend.count > 1)
            buffer_printf(note, "%.*s ", TEXT_ARGS(names[ink]));
        buffer_add_string(note, difference > 0 ? "+" : "");
        display_figure(note, bars->measure, difference);
        separator = ", ";
    }
    buffer_add_char(note, '\n');
    arena_free(&arena);
}

static void draw_columns(struct bars *bars, struct picture *picture, struct buffer *note)
{
    const struct bar median = measure_deviations(bars);
    const size_t sharing = draw_bar_columns(bars, picture);

    if (sharing > 1)
        buffer_printf(note, "A column shows the most unusual of up to %zu bars.\n", sharing);
    sort_array(bars->items, bars->count, sizeof *bars->items, by_deviation);
    for (size_t i = 0;
         i < NAMED_OUTLIERS && bars->items[i].deviation > bars->items[0].deviation / 4; i++) {
        buffer_add_string(note, i ? "" : "Furthest from the median:\n");
        describe_outlier(note, bars, &bars->items[i], &median);
    }
}

static void draw_title(const struct grid *grid, struct picture *picture)
{
    struct buffer title = { 0 };

    if (grid->mapping->title)
        buffer_printf(&title, "%s%s", grid->mapping->title, grid->rows.title.length ? "," : "");
    else
        mapping_describe(grid->mapping, ROLE_Y, &title);
    if (grid->rows.title.length)
        buffer_printf(&title, " by %.*s", TEXT_ARGS(grid->rows.title));
    grid_describe_fold(grid, &title);
    picture_title(picture, buffer_text(&title));
    buffer_free(&title);
}

static void draw_all(struct grid *grid, struct picture *picture, size_t top)
{
    const size_t count = labels_count(&grid->rows);
    const bool upright = !top && count > MOST_ROWS && grid->rows.numeric;
    struct bars bars = { .count = upright ? count : MIN(count, top ? top : MOST_ROWS),
                         .labels = &grid->rows,
                         .measure = grid->mapping->measure };
    struct buffer note = { 0 };

    if (upright)
        labels_sort(&grid->rows);
    else
        labels_prefer_heaviest(&grid->rows, bars.count);
    name_inks(&bars, grid);
    stack_parts(&bars, grid);

    draw_title(grid, picture);
    if (upright)
        draw_columns(&bars, picture, &note);
    else
        draw_bar_rows(&bars, picture);
    if (bars.count < count)
        buffer_printf(&note, "The largest %zu of %zu bars; --top sets how many.", bars.count,
                      count);

    /* The title already names a lone figure. */
    if (bars.legend.count == 1 && !grid->columns.title.length)
        buffer_free(&bars.legend.entries[0].name);
    else
        picture_legend(picture, &bars.legend, KEY_AREA);
    picture_note(picture, "%s", buffer_string(&note));
    buffer_free(&note);
    free(bars.items);
}

static bool draw(void *state, struct picture *picture, size_t top)
{
    struct grid *grid = state;
    const bool drawn = grid_count(grid);

    grid_finish(grid);
    if (drawn)
        draw_all(grid, picture, top);
    grid_close(grid);
    free(grid);
    return drawn;
}

const struct chart chart_bars = {
    presets, { [ROLE_X] = true, [ROLE_Y] = true }, open_chart, take, draw
};
