/* line.c - gathers a curve for each series, and assigns the inks.
 * Holds a downsampled copy of each series, whatever its length. */
#include "line.h"

#include "chart.h"

#include <inttypes.h>
#include <math.h>

/* Curves beyond the first few will be part of a band, where fewer points are enough. */
enum { FINE_POINTS = 2000, FINE_CURVES = 64, COARSE_POINTS = 256 };

static const struct preset presets[] = {
    { "time_us,bytes",
      { "time_us", "bytes", [ROLE_SERIES] = IDENTITY ",series" },
      .title = "Memory over time" },
    { "node,bytes",
      { "node", "bytes,total_bytes", [ROLE_SERIES] = IDENTITY ",graph" },
      .title = "Static memory by node" },
    { "time_us,reserved_bytes",
      { "time_us", "allocated_bytes,reserved_bytes", [ROLE_SERIES] = IDENTITY ",component" } },
    { "alloc_us,bytes", { "alloc_us", "bytes", [ROLE_SERIES] = IDENTITY } },
    { "start_us,rank,duration_us", { "start_us", "duration_us", [ROLE_SERIES] = IDENTITY } },
    { "start_us,rank", { "start_us", [ROLE_SERIES] = IDENTITY } },
    { "step,computing_us", { "step", "step_us", [ROLE_SERIES] = IDENTITY } },
    { "start_us", { "start_us" } },
    { "time_us", { "time_us" } },
    { "step", { "step" } },
    { 0 },
};

struct line_chart {
    const struct mapping *mapping;
    struct labels series, families;
    struct keys family_keys;
    struct lines lines; /* for each series, a curve for each figure */
    uint64_t without_x; /* records whose x is unknown */
};

static void *open_chart(struct mapping *mapping, const struct value *first)
{
    mapping_guess_number(mapping, ROLE_X, first);
    mapping_guess_figures(mapping, ROLE_Y, first, INK_COUNT);
    mapping_guess_labels(mapping, ROLE_SERIES, first, SIZE_MAX);
    mapping_require(mapping, ROLE_X, 1);
    mapping_require(mapping, ROLE_Y, SIZE_MAX);
    mapping_measure(mapping, ROLE_Y);

    struct line_chart *chart = allocate(1, sizeof *chart);
    const struct keys series = mapping->roles[ROLE_SERIES];
    const size_t x = mapping->roles[ROLE_X].items[0];
    double number = 0;

    chart->mapping = mapping;
    for (size_t i = 0; i < series.count; i++)
        if (!list_has(IDENTITY, ',', text_of(mapping_name(mapping, series.items[i]))))
            APPEND(&chart->family_keys, series.items[i]);
    labels_open(&chart->series, mapping, series);
    labels_open(&chart->families, mapping, chart->family_keys);

    /* x is kept as an integer, because a double would round a timestamp. */
    chart->lines.x_measure = measure_of(mapping_name(mapping, x));
    chart->lines.y_measure = mapping->measure;
    value_number(first[x], &number);
    chart->lines.scale = chart->lines.x_measure == MEASURE_BYTES                        ? 1
                         : chart->lines.x_measure == MEASURE_TIME || fabs(number) > 1e9 ? US
                                                                                        : 1000000;
    return chart;
}

static bool read_x(struct line_chart *chart, const struct record *record, int64_t *x)
{
    const size_t column = chart->mapping->roles[ROLE_X].items[0];
    const struct value value = record->values[column];

    if (parse_scaled(value_text(value), chart->lines.scale, x))
        return true;
    if (!known(value))
        chart->without_x++;
    else
        record_reject(record, "%s: expected a number within %.0e, found \"%.*s\"",
                      mapping_name(chart->mapping, column),
                      (double)INT64_MAX / (double)chart->lines.scale, (int)MIN(value.length, 60),
                      value.at);
    return false;
}

static void take(void *state, const struct record *record)
{
    struct line_chart *chart = state;
    const struct keys figures = chart->mapping->roles[ROLE_Y];
    int64_t x;

    if (!read_x(chart, record, &x))
        return;
    const struct label *label = labels_get(&chart->series, record->values);
    for (size_t layer = 0; layer < figures.count; layer++) {
        const size_t index = label->position * figures.count + layer;
        double y;
        if (index == chart->lines.count)
            APPEND(&chart->lines,
                   (struct curve){
                       label, labels_get(&chart->families, record->values), layer,
                       downsample_new(index < FINE_CURVES ? FINE_POINTS : COARSE_POINTS) });
        if (mapping_figure(chart->mapping, record, figures.items[layer], &y))
            downsample_add(chart->lines.items[index].downsample, x, real_value(y));
    }
}

/* Drops the curves that have no point, and finds the extent of the others. */
static void finish_curves(struct lines *lines)
{
    struct point first = { .x = INT64_MAX }, last = { .x = INT64_MIN };
    size_t kept = 0;

    for (size_t i = 0; i < lines->count; i++) {
        struct curve curve = lines->items[i];
        curve.points = downsample_finish(curve.downsample, &curve.count);
        if (!curve.count) {
            downsample_free(curve.downsample);
            continue;
        }
        curve.peak = -INFINITY;
        for (size_t p = 0; p < curve.count; p++) {
            curve.peak = fmax(curve.peak, curve.points[p].y.real);
            lines->y_least = fmin(lines->y_least, curve.points[p].y.real);
        }
        lines->y_most = fmax(lines->y_most, curve.peak);
        first.x = MIN(first.x, curve.points[0].x);
        last.x = MAX(last.x, curve.points[curve.count - 1].x);
        lines->items[kept++] = curve;
    }
    lines->count = kept;
    if (is_date(point_x(lines, first)) && lines->x_measure != MEASURE_BYTES)
        lines->origin = first.x;
    lines->x_least = point_x(lines, first);
    lines->x_most = point_x(lines, last);
}

static int by_peak(const void *a, const void *b)
{
    const struct curve *first = a, *second = b;

    if (first->peak != second->peak)
        return COMPARE(second->peak, first->peak);
    return COMPARE(first->ink, second->ink);
}

/* Up to INK_COUNT curves get an ink each. With more, curves that differ only in rank share an ink,
 * and those for which no ink is left are grey. The highest curves get their inks first. */
static void assign_inks(struct lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        lines->items[i].ink = i; /* for now, to keep equal peaks in their order */
    if (lines->count > INK_COUNT)
        sort_array(lines->items, lines->count, sizeof *lines->items, by_peak);

    for (size_t i = 0; i < lines->count; i++) {
        struct curve *curve = &lines->items[i];
        size_t ink = 0;
        while (ink < INK_OTHERS && lines->leaders[ink] &&
               (lines->count <= INK_COUNT || lines->leaders[ink]->family != curve->family ||
                lines->leaders[ink]->layer != curve->layer))
            ink++;
        curve->ink = ink;
        if (!lines->members[ink]++)
            lines->leaders[ink] = curve;
    }
}

static void draw_legend(const struct line_chart *chart, struct picture *picture)
{
    const struct lines *lines = &chart->lines;
    const struct keys figures = chart->mapping->roles[ROLE_Y];
    struct legend legend = { 0 };
    bool banded = false;

    for (size_t ink = 0; ink <= INK_OTHERS && lines->leaders[ink]; ink++) {
        const struct curve *curve = lines->leaders[ink];
        struct legend_entry *entry = &legend.entries[legend.count++];
        entry->ink = ink;
        if (labels_count(&chart->series) > 1)
            buffer_add(&entry->name, curve->label->text.at, curve->label->text.length);
        if (figures.count > 1 || !entry->name.length) {
            buffer_add_string(&entry->name, entry->name.length ? " " : "");
            visible_append(&entry->name,
                           mapping_heading(chart->mapping, figures.items[curve->layer]));
        }
        buffer_printf(&entry->detail, ", peak %s",
                      picture_figure(picture, lines->y_measure, curve->peak));
        if (lines->members[ink] > 1)
            buffer_printf(&entry->detail, " (highest of %zu)", lines->members[ink]);
        banded |= lines->members[ink] > 1;
    }
    picture_legend(picture, &legend, KEY_LINE);
    if (banded)
        picture_note(picture,
                     "The band behind a line spans all the curves of which it is the highest.");
}

static void draw_all(struct line_chart *chart, struct picture *picture)
{
    struct buffer title = { 0 }, x_title = { 0 };

    labels_name(&chart->series);
    assign_inks(&chart->lines);
    mapping_describe(chart->mapping, ROLE_X, &x_title);
    mapping_describe(chart->mapping, ROLE_Y, &title);
    buffer_printf(&title, " by %s", buffer_string(&x_title));
    buffer_add_string(&x_title, chart->lines.origin ? ", from the first record" : "");
    chart->lines.x_title = buffer_text(&x_title);

    picture_title(picture,
                  chart->mapping->title ? text_of(chart->mapping->title) : buffer_text(&title));
    draw_lines(&chart->lines, picture);
    draw_legend(chart, picture);
    buffer_free(&title);
    buffer_free(&x_title);
}

static bool draw(void *state, struct picture *picture, size_t top)
{
    struct line_chart *chart = state;

    if (top)
        diag_warn("--top has no effect on lines");
    if (chart->without_x)
        diag_warn("%" PRIu64 " of the records are not drawn: their %s is unknown", chart->without_x,
                  mapping_name(chart->mapping, chart->mapping->roles[ROLE_X].items[0]));
    finish_curves(&chart->lines);
    const bool drawn = chart->lines.count;
    if (drawn)
        draw_all(chart, picture);

    for (size_t i = 0; i < chart->lines.count; i++)
        downsample_free(chart->lines.items[i].downsample);
    free(chart->lines.items);
    labels_close(&chart->series);
    labels_close(&chart->families);
    free(chart->family_keys.items);
    free(chart);
    return drawn;
}

const struct chart chart_line = {
    presets, { [ROLE_X] = true, [ROLE_Y] = true, [ROLE_SERIES] = true }, open_chart, take, draw
};
