/* tracks.c - sorts activities out by capture and track, and marks their steps.
 * Holds each capture, track and step; the spans are in a merger, and their names in captions. */
#include "tracks.h"

#include "captions.h"
#include "merger.h"

#include <inttypes.h>

#define HEADER                                                                             \
    "rank,capture,dir,origin_us,work,device,stream,thread,lane,step,start_us,duration_us," \
    "count,total_us,name,type,core,group,level,input_shapes\n"

#define NO_STEP INT64_MIN

enum { WRITE_BYTES = 64 << 10 };

/* Dates and times since boot cannot share an origin, so the clock is a part of a capture's key. */
enum { KEY_RANK, KEY_CAPTURE, KEY_DIR, KEY_CLOCK, CAPTURE_KEYS };
enum { KEY_WORK = CAPTURE_KEYS, KEY_DEVICE, KEY_STREAM, KEY_THREAD, TRACK_KEYS };

static const char *const work_names[WORK_KINDS] = { "step", "compute", "comm", "host" };

/* Zeroed, it covers nothing. */
struct extent {
    bool exists;
    int64_t start, end;
};

struct capture {
    size_t number;
    struct extent extent;
};

struct track {
    struct span_track spans; /* first, so that a span leads to its track */
    struct capture *capture;
    struct text cells; /* those that all its records start with */
};

struct step {
    struct extent device, host;
};

struct tracks {
    struct groups *captures, *tracks, *steps;
    struct merger *merger;
    struct captions *captions;

    uint64_t budget, blocks;
    struct outfile *file;
    struct buffer text;
    struct arena arena;
};

struct tracks *tracks_new(void)
{
    struct tracks *tracks = allocate(1, sizeof *tracks);

    tracks->captures = groups_new(CAPTURE_KEYS, sizeof(struct capture));
    tracks->tracks = groups_new(TRACK_KEYS, sizeof(struct track));
    tracks->steps = groups_new(CAPTURE_KEYS + 1, sizeof(struct step));
    tracks->merger = merger_new();
    tracks->captions = captions_new(DETAIL_COUNT);
    return tracks;
}

void tracks_free(struct tracks *tracks)
{
    merger_free(tracks->merger);
    captions_free(tracks->captions);
    groups_free(tracks->captures);
    groups_free(tracks->tracks);
    groups_free(tracks->steps);
    buffer_free(&tracks->text);
    arena_free(&tracks->arena);
    free(tracks);
}

static void extend(struct extent *extent, int64_t start, int64_t end)
{
    *extent = extent->exists
                  ? (struct extent){ true, MIN(extent->start, start), MAX(extent->end, end) }
                  : (struct extent){ true, start, end };
}

/* A profile gives the kernels of each capture in order, and later the calls of each. */
static struct track *track_of(struct tracks *tracks, const struct value *key)
{
    struct track *track = groups_get(tracks->tracks, key, NULL);

    if (!track->capture) {
        track->capture = groups_get(tracks->captures, key, NULL);
        if (!track->capture->number)
            track->capture->number = groups_count(tracks->captures);
        track->spans.side = value_is(key[KEY_WORK], WORK_HOST) ? SIDE_HOST : SIDE_DEVICE;
        track->spans.batch = track->capture->number;
    }
    return track;
}

void tracks_add(struct tracks *tracks, const struct activity *activity)
{
    const int64_t start = activity->start.integer;
    const int64_t end = checked_add(start, activity->duration.integer);
    const bool on_host = activity->work == WORK_HOST;
    struct value key[TRACK_KEYS] = {
        [KEY_RANK] = activity->identity[COL_RANK],
        [KEY_CAPTURE] = activity->identity[COL_CAPTURE],
        [KEY_DIR] = activity->identity[COL_DIR],
        [KEY_CLOCK] = integer_value(is_unix_time(start)),
        [KEY_WORK] = integer_value(activity->work),
        [KEY_DEVICE] = on_host ? UNKNOWN : activity->identity[COL_DEVICE],
        [KEY_STREAM] = activity->stream,
        [KEY_THREAD] = activity->thread,
    };
    struct track *track = track_of(tracks, key);

    extend(&track->capture->extent, start, end);
    merger_add(tracks->merger,
               &(struct span){ &track->spans, start, end,
                               captions_put(tracks->captions, activity->details),
                               known(activity->step) ? activity->step.integer : NO_STEP });
    if (known(activity->step)) {
        key[CAPTURE_KEYS] = activity->step;
        struct step *step = groups_get(tracks->steps, key, NULL);
        extend(on_host ? &step->host : &step->device, start, end);
    }
}

/* The device runs behind the host, and a step is marked where the device works on it. */
static void add_steps(struct tracks *tracks)
{
    const uint64_t caption = captions_put(tracks->captions, (struct value[DETAIL_COUNT]){ 0 });

    for (size_t i = 0; i < groups_count(tracks->steps); i++) {
        const struct step *step = groups_block(tracks->steps, i);
        const struct value *step_key = groups_key(tracks->steps, step);
        const struct extent extent = step->device.exists ? step->device : step->host;
        struct value key[TRACK_KEYS] = { [KEY_WORK] = integer_value(WORK_STEP) };

        memcpy(key, step_key, CAPTURE_KEYS * sizeof *key);
        merger_add(tracks->merger,
                   &(struct span){ &track_of(tracks, key)->spans, extent.start, extent.end, caption,
                                   step_key[CAPTURE_KEYS].integer });
    }
}

static void append_cell(struct buffer *text, struct value value, enum type type)
{
    if (holds_text(value))
        csv_append_cell(text, value_text(value), ',');
    else
        value_append(text, value, &(struct column){ .type = type });
    buffer_add_char(text, ',');
}

static void order_tracks(struct tracks *tracks)
{
    struct buffer *text = &tracks->text;

    groups_sort(tracks->tracks, NULL);
    for (size_t i = 0; i < groups_count(tracks->tracks); i++) {
        struct track *track = groups_block(tracks->tracks, i);
        const struct value *key = groups_key(tracks->tracks, track);

        for (size_t part = KEY_RANK; part <= KEY_DIR; part++)
            append_cell(text, key[part], TYPE_INTEGER);
        append_cell(text, integer_value(track->capture->extent.start), TYPE_STAMP);
        append_cell(text, string_value(work_names[key[KEY_WORK].integer]), TYPE_TEXT);
        for (size_t part = KEY_DEVICE; part <= KEY_THREAD; part++)
            append_cell(text, key[part], TYPE_INTEGER);
        track->cells = text_copy(&tracks->arena, buffer_text(text));
        track->spans.order = i;
        text->length = 0;
    }
}

static void flush(struct tracks *tracks)
{
    outfile_write(tracks->file, buffer_text(&tracks->text).at, tracks->text.length);
    tracks->text.length = 0;
}

static void write_block(void *context, const void *item)
{
    struct tracks *tracks = context;
    const struct block *block = item;
    const struct track *track = (const struct track *)block->longest.track;
    const int64_t step = block->longest.step, origin = track->capture->extent.start;
    struct buffer *text = &tracks->text;

    if (++tracks->blocks > tracks->budget)
        return;
    buffer_add(text, track->cells.at, track->cells.length);
    append_cell(text, integer_value((int64_t)block->lane), TYPE_INTEGER);
    append_cell(text, step == NO_STEP ? UNKNOWN : integer_value(step), TYPE_INTEGER);
    append_cell(text, integer_value(checked_subtract(block->start, origin)), TYPE_DURATION);
    append_cell(text, integer_value(checked_subtract(block->end, block->start)), TYPE_DURATION);
    append_cell(text, integer_value(block->count), TYPE_INTEGER);
    value_append(text, integer_value(block->total), &(struct column){ .type = TYPE_DURATION });
    captions_append(tracks->captions, block->longest.caption, text);
    buffer_add_char(text, '\n');
    if (text->length >= WRITE_BYTES)
        flush(tracks);
}

void tracks_write(struct tracks *tracks, uint64_t budget, struct outfile *file)
{
    tracks->budget = budget;
    tracks->file = file;
    add_steps(tracks);
    order_tracks(tracks);
    buffer_add_string(&tracks->text, HEADER);
    merger_drain(tracks->merger, budget, write_block, tracks);
    flush(tracks);
    if (tracks->blocks > budget)
        diag_warn("only the first %" PRIu64 " of %" PRIu64 " lanes fit, at one span each; choose "
                  "ranks with -r, or raise -n",
                  budget, tracks->blocks);
}
