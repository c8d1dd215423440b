/* prof-plot - any records as a picture in the terminal or in SVG, or as a timeline.
 * A picture holds its bars, cells or downsampled curves; a timeline's events wait in a sorter. */
#include "chart.h"
#include "svg.h"

enum view_index { VIEW_AUTO, VIEW_LINE, VIEW_BARS, VIEW_HEAT, VIEW_TRACE, VIEW_SPANS };

static const struct view views[] = {
    [VIEW_AUTO] = { "auto", "whichever of line, bars and heat suits the columns" },
    [VIEW_LINE] = { "line", "a curve for each series, thinned so that its peaks stay" },
    [VIEW_BARS] = { "bars", "a stacked bar for each rank or name" },
    [VIEW_HEAT] = { "heat", "a figure by rows and columns, such as source by destination" },
    [VIEW_TRACE] = { "trace", "kernels, calls and tensors as Chrome trace events, for Perfetto" },
    [VIEW_SPANS] = { "spans", "kernels, communication and calls in lanes, merged to fit, as CSV" },
    { 0 },
};

static struct {
    const char *roles[ROLE_COUNT], *fold, *title, *labels;
    bool svg, list_columns;
    int64_t width, height, top;
} opt = { .width = -1 };

#define PICTURES "auto,line,bars,heat"

static const struct flag flags[] = {
    { 'x', "x", "COLS", FLAG_STRING, &opt.roles[ROLE_X],
      "a line's position, a bar's label, a heat map's column", PICTURES },
    { 'y', "y", "COLS", FLAG_STRING, &opt.roles[ROLE_Y],
      "the figures of lines and bars; a heat map's row", PICTURES },
    { 'z', "z", "COL", FLAG_STRING, &opt.roles[ROLE_Z], "a heat map's figure", "auto,heat" },
    { 0, "series", "COLS", FLAG_STRING, &opt.roles[ROLE_SERIES],
      "a line, or a part of each bar, for each value; or none", "auto,line,bars" },
    { 0, "fold", "HOW", FLAG_STRING, &opt.fold,
      "sum, mean, min or max of the records of one bar or cell", "auto,bars,heat" },
    { 'n', "top", "N", FLAG_COUNT, &opt.top,
      "keep the N largest bars, or named rows and columns; merge into N spans",
      "auto,bars,heat,spans" },
    { 0, "svg", NULL, FLAG_SWITCH, &opt.svg, "write SVG; so does -o NAME.svg", PICTURES },
    { 0, "title", "TEXT", FLAG_STRING, &opt.title, "the title; empty for none", PICTURES },
    { 0, "label", "COL=TEXT", FLAG_STRING, &opt.labels,
      "call columns by these names; commas part several", PICTURES },
    { 0, "width", "N", FLAG_COUNT, &opt.width, "in cells, or in pixels for SVG", PICTURES },
    { 0, "height", "N", FLAG_COUNT, &opt.height, "of the area inside the axes, likewise",
      PICTURES },
    { 0, "list-columns", NULL, FLAG_SWITCH, &opt.list_columns, "explain the columns", "spans" },
    { 0 },
};

static const struct command command = {
    .name = "prof-plot",
    .purpose = "draw any records in the terminal or as SVG, or make a timeline of them",
    .examples = "prof-memory curve run -r 0 | prof-plot line\n"
                "prof-steps run | prof-plot bars --svg > steps.svg\n"
                "prof-comm links run | prof-plot heat\n"
                "prof-kernels run -g rank,type | prof-plot bars -x rank -y total_us --series type\n"
                "prof-plot trace run -r 0 > trace.json\n"
                "prof-plot spans run -n 1000 | prof-table\n",
    .views = views,
    .flags = flags,
    .without = "by,columns,sort,csv,tsv,ndjson,no-header,line-buffered",
};

struct plot_run {
    const struct options *options;
    enum fold fold;
    struct schema schema;
    struct mapping mapping; /* has a schema from the first input on */
    char *kind;             /* that of the first section, in a stream of several */
    const struct chart *chart;
    void *state; /* the chart's, from the first record on */
};

static const struct chart *choose_chart(size_t view, const struct mapping *mapping)
{
    if (view != VIEW_AUTO)
        return view == VIEW_LINE ? &chart_line : view == VIEW_BARS ? &chart_bars : &chart_heat;
    if (opt.roles[ROLE_Z] || (mapping_has(mapping, "src,dst") && !opt.roles[ROLE_SERIES]))
        return &chart_heat;
    if (mapping->roles[ROLE_X].count)
        return measure_of(mapping_name(mapping, mapping->roles[ROLE_X].items[0])) >= MEASURE_TIME
                   ? &chart_line
                   : &chart_bars;
    return mapping_has(mapping, "time_us,bytes") || mapping_has(mapping, "node,bytes") ||
                   mapping_has(mapping, "time_us,origin_us")
               ? &chart_line
               : &chart_bars;
}

/* A profiler's file has its own units and quirks, which only prof-export knows. */
static bool is_from_profiler(const struct layout *layout)
{
    /* Our own headers may match a kind's spellings too, but have no units as in Duration(us). */
    bool has_units = false;

    for (size_t i = 0; i < layout->width; i++)
        has_units |= text_ends(layout->names[i], ")");
    return layout->kind && layout->vendor && has_units;
}

/* Once the columns to draw are decided, the others need not be converted: kernels have thirty. */
static void want_only_drawn(struct plot_run *run)
{
    for (size_t role = 0; role < ROLE_COUNT; role++)
        if (run->chart->needs[role] && !run->mapping.decided[role])
            return;
    for (size_t i = 0; i < run->schema.count; i++)
        run->schema.wanted[i] = mapping_draws(&run->mapping, i) ||
                                i == mapping_find(&run->mapping, "slow") ||
                                i == mapping_step(&run->mapping);
}

static void map_columns(struct plot_run *run, const struct layout *layout)
{
    mapping_close(&run->mapping);
    mapping_open(&run->mapping, &run->schema, layout);
    run->mapping.fold = run->fold;
    if (opt.labels)
        mapping_relabel(&run->mapping, opt.labels);
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (opt.roles[role])
            mapping_choose(&run->mapping, role, opt.roles[role]);
    run->chart = choose_chart(run->options->view, &run->mapping);
    mapping_apply(&run->mapping, run->chart->presets);
}

static bool begin(void *context, const struct layout *layout)
{
    struct plot_run *run = context;

    if (is_from_profiler(layout) && !opt.roles[ROLE_Y]) {
        diag_error("%s: a profiler's file of %s; pass it through `prof-export %s`, or name its "
                   "columns with -x and -y",
                   layout->path, layout->kind->name, layout->kind->name);
        return false;
    }
    if (layout->section && !run->kind)
        run->kind = format("%s", layout->section);
    if (layout->section && strcmp(layout->section, run->kind) != 0)
        diag_fatal(
            "%s: a picture shows one kind, and this holds %s and %s; choose with prof-export KIND",
            layout->path, run->kind, layout->section);
    if (!layout->width)
        return true;
    if (!run->state)
        map_columns(run, layout);
    else if (!mapping_fits(&run->mapping, layout))
        return false;
    if (selection_is_empty(&run->options->selection))
        want_only_drawn(run);
    return true;
}

static void take(void *context, const struct record *record)
{
    struct plot_run *run = context;

    if (!run->state)
        run->state = run->chart->open(&run->mapping, record->values);
    run->chart->take(run->state, record);
}

static enum fold choose_fold(void)
{
    if (!opt.fold)
        return FOLD_BY_NAME;
    for (enum fold fold = FOLD_SUM; fold <= FOLD_MAX; fold++)
        if (strcmp(opt.fold, fold_names[fold]) == 0)
            return fold;
    diag_misuse("--fold: expected sum, mean, min or max, found \"%s\"", opt.fold);
}

static size_t checked_size(const char *flag, int64_t size, int64_t least)
{
    if (size < least || size > MAX_DISPLAY_WIDTH)
        diag_misuse("%s: expected %d to %d for this format", flag, (int)least, MAX_DISPLAY_WIDTH);
    return (size_t)size;
}

static struct picture choose_picture(const struct options *options)
{
    enum { LEAST_CELLS = 30, USUAL_CELLS = 80, LEAST_ROWS = 4 };
    enum { LEAST_PIXELS = 320, USUAL_PIXELS = 860, LEAST_PIXEL_ROWS = 100 };
    const bool svg = opt.svg || (options->output && text_ends(text_of(options->output), ".svg"));
    const struct display display = display_detect(options->output, -1);
    struct picture picture = {
        .svg = svg,
        .unicode = svg || display.unicode,
        .color = !svg && display.color,
        .width = svg             ? USUAL_PIXELS
                 : display.width ? MAX(display.width, LEAST_CELLS)
                                 : USUAL_CELLS,
        .title = opt.title,
        .y = SVG_MARGIN,
    };

    if (opt.width >= 0)
        picture.width = checked_size("--width", opt.width, svg ? LEAST_PIXELS : LEAST_CELLS);
    if (opt.height)
        picture.height = checked_size("--height", opt.height, svg ? LEAST_PIXEL_ROWS : LEAST_ROWS);
    return picture;
}

static void write_picture(const struct options *options, struct outfile *file)
{
    struct plot_run run = { .options = options, .fold = choose_fold() };
    struct picture picture = choose_picture(options);

    schema_init(&run.schema, NULL);
    run.schema.takes_all = true;
    input_read(options, &(struct consumer){ &run.schema, &run, .begin = begin, .take = take }, 1);

    if (run.state && run.chart->draw(run.state, &picture, (size_t)opt.top)) {
        picture_write(&picture, file);
    } else if (!diag_failed()) {
        picture_title(&picture, text_of(""));
        picture_note(&picture, "Nothing to draw: %s.",
                     run.state ? "every figure is unknown" : "no records");
        picture_write(&picture, file);
    }
    free(run.kind);
    mapping_close(&run.mapping);
    schema_free(&run.schema);
}

int main(int argc, char **argv)
{
    struct options options;

    options_parse(&options, &command, argc, argv);
    if (options.view == VIEW_SPANS && options.output && text_ends(text_of(options.output), ".svg"))
        diag_misuse("spans writes CSV, not a picture; prof-report draws it");
    options.list_columns = opt.list_columns;
    options_need_input(&options);
    struct outfile *file = outfile_open(options.output);
    if (file) {
        if (options.view == VIEW_TRACE)
            write_trace(&options, file);
        else if (options.view == VIEW_SPANS)
            write_spans(&options, (uint64_t)opt.top, file);
        else
            write_picture(&options, file);
        outfile_close(file, !diag_failed());
    }
    options_free(&options);
    return diag_finish();
}
