/* curve.c - the view curve: memory over time, as one row for each point.
 * The files are not in time order, so points go through a sorter, which spills to disk. With
 * --points, each series holds about 300 bytes for each point asked for. */
#include "cards.h"

#include <inttypes.h>

enum { CURVE_SERIES = IDENTITY_COLUMN_COUNT, CURVE_TIME, CURVE_BYTES, CURVE_COLUMN_COUNT };

enum curves_by { GLOBAL, BY_COMPONENT, BY_STREAM };

static const struct {
    size_t column;
    const char *name;
} figures[] = {
    { MEMORY_ALLOCATED, "allocated" },
    { MEMORY_RESERVED, "reserved" },
    { MEMORY_ACTIVE, "active" },
};

struct series {
    const struct card *card; /* NULL until its first point */
    enum component_role role;
    struct value name;
    struct downsample *downsample; /* only with --points */
};

/* The series of one component of a card, or of one of its streams. */
struct track {
    struct series series[COUNT_OF(figures)];
};

static const size_t track_key[] = { MEMORY_COMPONENT, MEMORY_STREAM };

struct chart {
    struct groups *tracks;
    bool has_sum;
};

struct curve_point {
    const struct series *series;
    int64_t time, bytes;
    uint64_t serial;
};

struct drawing {
    const struct request *request;
    enum curves_by by;
    struct sorter *sorter;
    uint64_t point_count;
    bool saw_stream;
    struct arena names;
    struct output *output;
};

/* The sum is drawn instead of its parts, unless the parts were asked for or the card has no sum. */
static bool is_drawn(const struct drawing *drawing, const struct card *card,
                     enum component_role role)
{
    if (drawing->by == BY_COMPONENT)
        return role != COMPONENT_SUM;
    if (role == COMPONENT_OTHER)
        return drawing->by == GLOBAL;
    return role == COMPONENT_SUM || !((const struct chart *)card->state)->has_sum;
}

static struct value series_name(struct drawing *drawing, const struct value *record,
                                const char *figure)
{
    char *name = drawing->by == BY_STREAM
                     ? format("stream %" PRId64 " %s", record[MEMORY_STREAM].integer, figure)
                     : format("%.*s %s", TEXT_ARGS(value_text(record[MEMORY_COMPONENT])), figure);
    const struct text kept = text_copy(&drawing->names, text_trim(text_of(name)));
    free(name);
    return text_value(kept);
}

static void add_point(struct drawing *drawing, const struct series *series, int64_t time,
                      struct value bytes)
{
    sorter_add(drawing->sorter,
               &(struct curve_point){ series, time, bytes.integer, drawing->point_count++ });
}

static void take(void *context, struct card *card, const struct record *record)
{
    struct drawing *drawing = context;
    const struct request *request = drawing->request;
    const struct value *values = record->values, time = values[MEMORY_TIME];
    const enum component_role role = component_role_of(values[MEMORY_COMPONENT]);
    struct chart *chart = card->state;
    if (!chart->tracks)
        chart->tracks = groups_new(drawing->by == BY_STREAM ? 2 : 1, sizeof(struct track));
    chart->has_sum |= role == COMPONENT_SUM;
    drawing->saw_stream |= known(values[MEMORY_STREAM]);

    if (!is_drawn(drawing, card, role) || !name_matches(request, values[MEMORY_COMPONENT]) ||
        (drawing->by == BY_STREAM && !known(values[MEMORY_STREAM])) ||
        !number_list_holds(request->streams, values[MEMORY_STREAM]) ||
        !record_has(record, &kind_memory, MEMORY_TIME) ||
        (request->time.given && !within(request->time, shown_time(request, card, time))))
        return;

    struct track *track = groups_get(chart->tracks, values, track_key);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        struct series *series = &track->series[i];
        const struct value bytes = values[figures[i].column];
        if (!known(bytes))
            continue;
        if (!series->card)
            *series =
                (struct series){ card, role, series_name(drawing, values, figures[i].name),
                                 request->points < 0 ? NULL
                                                     : downsample_new((size_t)request->points) };
        if (series->downsample)
            downsample_add(series->downsample, time.integer, bytes);
        else
            add_point(drawing, series, time.integer, bytes);
    }
}

static void add_downsampled(struct drawing *drawing, const struct chart *chart)
{
    for (size_t index = 0; index < groups_count(chart->tracks); index++) {
        const struct track *track = groups_block(chart->tracks, index);
        for (size_t figure = 0; figure < COUNT_OF(figures); figure++) {
            const struct series *series = &track->series[figure];
            size_t count = 0;
            const struct point *points =
                series->downsample ? downsample_finish(series->downsample, &count) : NULL;
            for (size_t i = 0; i < count; i++)
                add_point(drawing, series, points[i].x, points[i].y);
            downsample_free(series->downsample);
        }
    }
}

static int by_card_and_time(const void *left, const void *right)
{
    const struct curve_point *a = left, *b = right;
    if (a->series->card != b->series->card)
        return identity_compare(a->series->card->identity, b->series->card->identity);
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->serial, b->serial);
}

static void write_point(void *context, const void *item)
{
    const struct drawing *drawing = context;
    const struct curve_point *point = item;
    const struct card *card = point->series->card;
    if (!is_drawn(drawing, card, point->series->role))
        return;
    struct value row[CURVE_COLUMN_COUNT];
    memcpy(row, card->identity, IDENTITY_COLUMN_COUNT * sizeof *row);
    row[CURVE_SERIES] = point->series->name;
    row[CURVE_TIME] = shown_time(drawing->request, card, integer_value(point->time));
    row[CURVE_BYTES] = integer_value(point->bytes);
    output_put(drawing->output, row);
}

static enum curves_by curves_by_named(const char *by)
{
    if (!by || strcmp(by, "none") == 0)
        return GLOBAL;
    if (strcmp(by, "component") == 0)
        return BY_COMPONENT;
    if (strcmp(by, "stream") == 0)
        return BY_STREAM;
    diag_misuse("--by: expected stream or component for a curve, found \"%s\"", by);
}

static const struct chart *chart_at(const struct cards *cards, size_t index)
{
    return ((const struct card *)groups_block(cards->all, index))->state;
}

void show_curve(const struct request *request)
{
    struct drawing drawing = { .request = request, .by = curves_by_named(request->options.by) };
    struct schema input, result;
    schema_init(&result, NULL);
    schema_add_all(&result, kind_memory.columns, IDENTITY_COLUMN_COUNT);
    schema_add(&result, (struct column){ "series", TYPE_TEXT,
                                         "a component or stream, and the figure: APP reserved" });
    schema_add(&result, time_column(request, "time_us", "when the series took this value"));
    schema_add(&result, (struct column){ "bytes", TYPE_BYTES, "its value until the next point" });
    drawing.output = output_open(&request->options, &result);
    drawing.sorter = sorter_new(sizeof(struct curve_point), by_card_and_time);

    schema_init(&input, &kind_memory);
    SCHEMA_WANT(&input, MEMORY_COMPONENT, MEMORY_TIME, MEMORY_ALLOCATED, MEMORY_RESERVED,
                MEMORY_ACTIVE);
    input.wanted[COL_DIR] = output_uses(drawing.output, COL_DIR);
    if (drawing.by == BY_STREAM || request->streams)
        SCHEMA_WANT(&input, MEMORY_STREAM);
    struct cards cards = { .request = request,
                           .schema = &input,
                           .state_size = sizeof(struct chart),
                           .needs_zero = request->time.given,
                           .take = take,
                           .context = &drawing };
    cards_read(&cards);
    if (input.wanted[MEMORY_STREAM] && groups_count(cards.all) && !drawing.saw_stream)
        diag_warn("no memory record names its stream, so there is no curve by stream");
    for (size_t i = 0; i < groups_count(cards.all); i++)
        add_downsampled(&drawing, chart_at(&cards, i));
    sorter_drain(drawing.sorter, write_point, &drawing);

    output_close(drawing.output);
    sorter_free(drawing.sorter);
    arena_free(&drawing.names);
    for (size_t i = 0; i < groups_count(cards.all); i++)
        groups_free(chart_at(&cards, i)->tracks);
    cards_free(&cards);
    schema_free(&result);
    schema_free(&input);
}
