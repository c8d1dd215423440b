/* curve.c - the views curve and series: memory over time, as one row for each point or curve.
 * The files are not in time order, so points go through a sorter, which spills to disk. With
 * --points, each series holds about 300 bytes for each point asked for. */
#include "cards.h"

#include <inttypes.h>

enum { CURVE_SERIES = IDENTITY_COLUMN_COUNT, CURVE_TIME, CURVE_BYTES, CURVE_COLUMN_COUNT };

enum curves_by { GLOBAL, BY_COMPONENT, BY_STREAM, BY_COUNT };

static const char *const by_names[BY_COUNT] = { "none", "component", "stream" };

static const struct {
    size_t column;
    const char *name;
} figures[] = {
    { MEMORY_ALLOCATED, "allocated" },
    { MEMORY_RESERVED, "reserved" },
    { MEMORY_ACTIVE, "active" },
};

struct series {
    const struct card *card;
    enum component_role role;
    struct value name;
    int64_t point_count;
    struct downsample *downsample; /* only with --points */
};

/* The series of one component of a card, or of one of its streams. */
struct track {
    struct series series[COUNT_OF(figures)];
};

static const size_t track_key[] = { MEMORY_COMPONENT, MEMORY_STREAM };

struct chart {
    struct groups *tracks[BY_COUNT];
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
    struct sorter *sorter; /* NULL if the points are only counted */
    uint64_t point_count;
    bool saw_stream;
    struct arena names;
    struct output *output;
};

/* The sum is drawn instead of its parts, unless the parts were asked for or the card has no sum. */
static bool is_drawn(enum curves_by by, const struct card *card, enum component_role role)
{
    if (by == BY_COMPONENT)
        return role != COMPONENT_SUM;
    if (role == COMPONENT_OTHER)
        return by == GLOBAL;
    return role == COMPONENT_SUM || !((const struct chart *)card->state)->has_sum;
}

static struct value series_name(struct drawing *drawing, enum curves_by by,
                                const struct value *record, const char *figure)
{
    char *name = by == BY_STREAM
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

static void add_to_track(struct drawing *drawing, enum curves_by by, const struct card *card,
                         enum component_role role, const struct value *record)
{
    const int64_t limit = drawing->request->points, time = record[MEMORY_TIME].integer;
    struct groups **tracks = &((struct chart *)card->state)->tracks[by];
    if (!*tracks)
        *tracks = groups_new(by == BY_STREAM ? 2 : 1, sizeof(struct track));
    struct track *track = groups_get(*tracks, record, track_key);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        struct series *series = &track->series[i];
        const struct value bytes = record[figures[i].column];
        if (!known(bytes))
            continue;
        if (!series->point_count++) {
            series->card = card;
            series->role = role;
            series->name = series_name(drawing, by, record, figures[i].name);
            series->downsample = limit < 0 ? NULL : downsample_new((size_t)limit);
        }
        if (series->downsample)
            downsample_add(series->downsample, time, bytes);
        else if (drawing->sorter)
            add_point(drawing, series, time, bytes);
    }
}

static enum component_role note_role(struct card *card, const struct value *record)
{
    const enum component_role role = component_role_of(record[MEMORY_COMPONENT]);
    ((struct chart *)card->state)->has_sum |= role == COMPONENT_SUM;
    return role;
}

static bool is_on_curve(enum curves_by by, const struct card *card, enum component_role role,
                        const struct value *record)
{
    return is_drawn(by, card, role) && (by != BY_STREAM || known(record[MEMORY_STREAM]));
}

static void take(void *context, struct card *card, const struct record *record)
{
    struct drawing *drawing = context;
    const struct request *request = drawing->request;
    const struct value *values = record->values, time = values[MEMORY_TIME];
    const enum component_role role = note_role(card, values);
    drawing->saw_stream |= known(values[MEMORY_STREAM]);
    if (is_on_curve(drawing->by, card, role, values) &&
        name_matches(request, values[MEMORY_COMPONENT]) &&
        number_list_holds(request->streams, values[MEMORY_STREAM]) &&
        record_has(record, &kind_memory, MEMORY_TIME) &&
        (!request->time.given || within(request->time, shown_time(request, card, time))))
        add_to_track(drawing, drawing->by, card, role, values);
}

static const struct chart *chart_at(const struct cards *cards, size_t index)
{
    return ((const struct card *)groups_block(cards->all, index))->state;
}

/* Visits each series that has a point, card by card. */
static void each_series(struct drawing *drawing, const struct cards *cards,
                        void (*visit)(struct drawing *, const struct series *))
{
    for (size_t card = 0; card < groups_count(cards->all); card++) {
        const struct groups *tracks = chart_at(cards, card)->tracks[drawing->by];
        for (size_t i = 0; tracks && i < groups_count(tracks); i++) {
            const struct track *track = groups_block(tracks, i);
            for (size_t figure = 0; figure < COUNT_OF(figures); figure++)
                if (track->series[figure].point_count)
                    visit(drawing, &track->series[figure]);
        }
    }
}

static void close_drawing(struct drawing *drawing, struct cards *cards)
{
    output_close(drawing->output);
    arena_free(&drawing->names);
    for (size_t i = 0; i < groups_count(cards->all); i++)
        for (enum curves_by by = GLOBAL; by < BY_COUNT; by++)
            groups_free(chart_at(cards, i)->tracks[by]);
    cards_free(cards);
}

static void add_downsampled(struct drawing *drawing, const struct series *series)
{
    size_t count = 0;
    const struct point *points =
        series->downsample ? downsample_finish(series->downsample, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        add_point(drawing, series, points[i].x, points[i].y);
    downsample_free(series->downsample);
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
    if (!is_drawn(drawing->by, card, point->series->role))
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
    for (enum curves_by named = GLOBAL; named < BY_COUNT; named++)
        if (!by || strcmp(by, by_names[named]) == 0)
            return named;
    diag_misuse("--by: expected stream or component for a curve, found \"%s\"", by);
}

static void start_result(struct schema *result)
{
    schema_init(result, NULL);
    schema_add_all(result, kind_memory.columns, IDENTITY_COLUMN_COUNT);
    schema_add(result, (struct column){ "series", TYPE_TEXT,
                                        "a component or stream, and the figure: APP reserved" });
}

static void want_points(struct schema *input, const struct output *output)
{
    schema_init(input, &kind_memory);
    SCHEMA_WANT(input, MEMORY_COMPONENT, MEMORY_TIME, MEMORY_ALLOCATED, MEMORY_RESERVED,
                MEMORY_ACTIVE);
    input->wanted[COL_DIR] = output_uses(output, COL_DIR);
}

void show_curve(const struct request *request)
{
    struct drawing drawing = { .request = request, .by = curves_by_named(request->options.by) };
    struct schema input, result;
    start_result(&result);
    schema_add(&result, time_column(request, "time_us", "when the series took this value"));
    schema_add(&result, (struct column){ "bytes", TYPE_BYTES, "its value until the next point" });
    drawing.output = output_open(&request->options, &result);
    drawing.sorter = sorter_new(sizeof(struct curve_point), by_card_and_time);

    want_points(&input, drawing.output);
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
    each_series(&drawing, &cards, add_downsampled);
    sorter_drain(drawing.sorter, write_point, &drawing);

    sorter_free(drawing.sorter);
    close_drawing(&drawing, &cards);
    schema_free(&result);
    schema_free(&input);
}

/* The view series */

enum { SERIES_BY = CURVE_SERIES + 1, SERIES_POINTS, SERIES_COLUMN_COUNT };

static void count_record(void *context, struct card *card, const struct record *record)
{
    struct drawing *drawing = context;
    const enum component_role role = note_role(card, record->values);
    if (!name_matches(drawing->request, record->values[MEMORY_COMPONENT]) ||
        !record_has(record, &kind_memory, MEMORY_TIME))
        return;
    for (enum curves_by by = GLOBAL; by < BY_COUNT; by++)
        if (is_on_curve(by, card, role, record->values))
            add_to_track(drawing, by, card, role, record->values);
}

static void write_series(struct drawing *drawing, const struct series *series)
{
    if (!is_drawn(drawing->by, series->card, series->role))
        return;
    struct value row[SERIES_COLUMN_COUNT];
    memcpy(row, series->card->identity, IDENTITY_COLUMN_COUNT * sizeof *row);
    row[CURVE_SERIES] = series->name;
    row[SERIES_BY] = string_value(by_names[drawing->by]);
    row[SERIES_POINTS] = integer_value(series->point_count);
    output_put(drawing->output, row);
}

void show_series(const struct request *request)
{
    struct schema input, result;
    start_result(&result);
    schema_add(&result, (struct column){ "by", TYPE_TEXT, "the --by of a curve that draws it" });
    schema_add(&result, (struct column){ "points", TYPE_INTEGER, "how many it has, unthinned" });
    struct drawing drawing = { request, .output = output_open(&request->options, &result) };

    want_points(&input, drawing.output);
    SCHEMA_WANT(&input, MEMORY_STREAM);
    struct cards cards = { .request = request,
                           .schema = &input,
                           .state_size = sizeof(struct chart),
                           .skips_origin = true,
                           .take = count_record,
                           .context = &drawing };
    cards_read(&cards);
    for (drawing.by = GLOBAL; drawing.by < BY_COUNT; drawing.by++)
        each_series(&drawing, &cards, write_series);

    close_drawing(&drawing, &cards);
    schema_free(&result);
    schema_free(&input);
}
