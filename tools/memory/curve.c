/* curve.c - the view curve: memory over time, as one row for each point.
 * The files are not in time order, so every point is held; with --points, a few for each series. */
#include "cards.h"
#include "diag.h"
#include "output.h"
#include "thin.h"

#include <inttypes.h>

enum { CURVE_SERIES = PLACE_COLUMN_COUNT, CURVE_TIME, CURVE_BYTES, CURVE_COLUMN_COUNT };

enum grouping { GLOBAL, BY_COMPONENT, BY_STREAM };

static const struct {
    size_t column;
    const char *name;
} figures[] = {
    { MEMORY_ALLOCATED, "allocated" },
    { MEMORY_RESERVED, "reserved" },
    { MEMORY_ACTIVE, "active" },
};

/* A track is the series of one component, or of one of its streams. */
static const size_t track_key[] = { MEMORY_COMPONENT, MEMORY_STREAM };

struct track {
    struct thin *series[COUNT_OF(figures)];
};

struct chart {
    struct groups *tracks;
    bool has_sum;
};

struct drawing {
    const struct request *request;
    enum grouping grouping;
};

/* The part of a series that is not yet written. */
struct cursor {
    const struct point *at, *end;
    char *name;
    size_t order;
};

struct cursors {
    struct cursor *items;
    size_t count, capacity;
};

/* The sum stands for its parts, unless the parts were asked for or the card has no sum. */
static bool is_drawn(const struct drawing *drawing, const struct chart *chart, enum share share)
{
    if (drawing->grouping == BY_COMPONENT)
        return share != SHARE_SUM;
    if (share == SHARE_OUTSIDE)
        return drawing->grouping == GLOBAL;
    return share == SHARE_SUM || !chart->has_sum;
}

static void take(void *context, struct card *card, const struct record *record)
{
    const struct drawing *drawing = context;
    const struct request *request = drawing->request;
    const struct value *values = record->values, time = values[MEMORY_TIME];
    const enum share share = share_of(values[MEMORY_COMPONENT]);
    struct chart *chart = card->state;
    chart->has_sum |= share == SHARE_SUM;

    if (!is_drawn(drawing, chart, share) || !name_is_sought(request, values[MEMORY_COMPONENT]) ||
        (drawing->grouping == BY_STREAM && !known(values[MEMORY_STREAM])) ||
        !number_list_holds(request->streams, values[MEMORY_STREAM]) ||
        !record_has(record, &kind_memory, MEMORY_TIME) ||
        (request->time.given && !within(request->time, shown_time(request, card, time))))
        return;

    if (!chart->tracks)
        chart->tracks = groups_new(drawing->grouping == BY_STREAM ? 2 : 1, sizeof(struct track));
    struct track *track = groups_get(chart->tracks, values, track_key);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (!known(values[figures[i].column]))
            continue;
        if (!track->series[i])
            track->series[i] = thin_new(request->points < 0 ? SIZE_MAX : (size_t)request->points);
        thin_add(track->series[i], time.integer, values[figures[i].column]);
    }
}

static void add_cursors(struct cursors *cursors, const struct drawing *drawing,
                        const struct track *track, const struct value *key)
{
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (!track->series[i])
            continue;
        size_t count;
        const struct point *points = thin_finish(track->series[i], &count);
        char *name = drawing->grouping == BY_STREAM
                         ? format("stream %" PRId64 " %s", key[1].integer, figures[i].name)
                         : format("%.*s %s", TEXT_ARGS(value_text(key[0])), figures[i].name);
        const struct cursor cursor = { points, points + count, name, cursors->count };
        APPEND(cursors, cursor);
    }
}

static bool precedes(const struct cursor *a, const struct cursor *b)
{
    return a->at->x != b->at->x ? a->at->x < b->at->x : a->order < b->order;
}

/* The cursors form a heap, with the earliest point on top. */
static void sift_down(struct cursors *heap, size_t parent)
{
    struct cursor *items = heap->items;
    for (size_t child = 2 * parent + 1; child < heap->count; parent = child, child += child + 1) {
        if (child + 1 < heap->count && precedes(&items[child + 1], &items[child]))
            child++;
        if (!precedes(&items[child], &items[parent]))
            return;
        const struct cursor lower = items[parent];
        items[parent] = items[child];
        items[child] = lower;
    }
}

/* Uses the cursors up. */
static void write_in_time_order(struct output *output, const struct request *request,
                                const struct card *card, struct cursors *heap)
{
    struct value row[CURVE_COLUMN_COUNT];
    memcpy(row, card->place, PLACE_COLUMN_COUNT * sizeof *row);
    for (size_t i = heap->count / 2; i-- > 0;)
        sift_down(heap, i);
    while (heap->count) {
        struct cursor *top = &heap->items[0];
        row[CURVE_SERIES] = text_value(text_trim(text_of(top->name)));
        row[CURVE_TIME] = shown_time(request, card, integer_value(top->at->x));
        row[CURVE_BYTES] = top->at->y;
        output_put(output, row);
        if (++top->at == top->end) {
            free(top->name);
            *top = heap->items[--heap->count];
        }
        sift_down(heap, 0);
    }
    free(heap->items);
}

/* Writes the card's chart, and frees it. */
static void draw(struct output *output, const struct drawing *drawing, const struct card *card)
{
    const struct chart *chart = card->state;
    if (!chart->tracks)
        return;
    struct cursors cursors = { 0 };
    groups_sort(chart->tracks, NULL);
    for (size_t i = 0; i < groups_count(chart->tracks); i++) {
        const struct track *track = groups_block(chart->tracks, i);
        const struct value *key = groups_key(chart->tracks, track);
        if (is_drawn(drawing, chart, share_of(key[0])))
            add_cursors(&cursors, drawing, track, key);
    }
    write_in_time_order(output, drawing->request, card, &cursors);

    for (size_t i = 0; i < groups_count(chart->tracks); i++) {
        const struct track *track = groups_block(chart->tracks, i);
        for (size_t figure = 0; figure < COUNT_OF(figures); figure++)
            thin_free(track->series[figure]);
    }
    groups_free(chart->tracks);
}

static enum grouping grouping_named(const char *by)
{
    if (!by || strcmp(by, "none") == 0)
        return GLOBAL;
    if (strcmp(by, "component") == 0)
        return BY_COMPONENT;
    if (strcmp(by, "stream") == 0)
        return BY_STREAM;
    diag_misuse("--by: expected stream or component for a curve, found \"%s\"", by);
}

void show_curve(const struct request *request)
{
    struct drawing drawing = { request, grouping_named(request->options.by) };
    struct schema input, result;
    schema_init(&result, NULL);
    schema_add_all(&result, kind_memory.columns, PLACE_COLUMN_COUNT);
    schema_add(&result, (struct column){ "series", TYPE_TEXT,
                                         "a component or stream, and the figure: APP reserved" });
    schema_add(&result, time_column(request, "time_us", "when the series took this value"));
    schema_add(&result, (struct column){ "bytes", TYPE_BYTES, "its value until the next point" });
    struct output *output = output_open(&request->options, &result);

    schema_init(&input, &kind_memory);
    SCHEMA_WANT(&input, MEMORY_COMPONENT, MEMORY_TIME, MEMORY_ALLOCATED, MEMORY_RESERVED,
                MEMORY_ACTIVE);
    if (drawing.grouping == BY_STREAM || request->streams)
        SCHEMA_WANT(&input, MEMORY_STREAM);
    struct cards cards = { .request = request,
                           .schema = &input,
                           .state_size = sizeof(struct chart),
                           .needs_zero = request->time.given,
                           .take = take,
                           .context = &drawing };
    cards_read(&cards, &request->options, input_read);

    groups_sort(cards.all, NULL);
    for (size_t i = 0; i < groups_count(cards.all); i++)
        draw(output, &drawing, groups_block(cards.all, i));

    output_close(output);
    cards_free(&cards);
    schema_free(&result);
    schema_free(&input);
}
