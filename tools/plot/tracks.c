/* tracks.c - sorts activities out by capture and track, and marks their steps.
 * Holds each capture, track and step; the spans are in a merger, and their names in captions. */
#include "tracks.h"

#include "captions.h"
#include "merger.h"

#include <inttypes.h>

#define NO_STEP INT64_MIN

/* Dates and times since boot cannot share an origin, so the clock is a part of a capture's key. */
enum { KEY_RANK, KEY_CAPTURE, KEY_DIR, KEY_CLOCK, CAPTURE_KEYS };
enum { KEY_WORK = CAPTURE_KEYS, KEY_DEVICE, KEY_STREAM, KEY_THREAD, TRACK_KEYS };

enum {
    SPAN_RANK,
    SPAN_CAPTURE,
    SPAN_DIR,
    SPAN_ORIGIN,
    SPAN_WORK,
    SPAN_DEVICE,
    SPAN_STREAM,
    SPAN_THREAD,
    SPAN_LANE,
    SPAN_STEP,
    SPAN_START,
    SPAN_DURATION,
    SPAN_COUNT,
    SPAN_TOTAL,
    SPAN_DETAILS,
    SPAN_COLUMNS = SPAN_DETAILS + DETAIL_COUNT
};

static const struct column columns[SPAN_COLUMNS] = {
    [SPAN_RANK] = { "rank", TYPE_INTEGER, "the process's number in the job" },
    [SPAN_CAPTURE] = { "capture", TYPE_TEXT, "the run of the profiler" },
    [SPAN_DIR] = { "dir", TYPE_TEXT, "the capture's directory" },
    [SPAN_ORIGIN] = { "origin_us", TYPE_STAMP, "the start of the capture's first span" },
    [SPAN_WORK] = { "work", TYPE_TEXT, "step, compute, comm or host" },
    [SPAN_DEVICE] = { "device", TYPE_INTEGER, "the card that ran it" },
    [SPAN_STREAM] = { "stream", TYPE_INTEGER, "the stream that ran it" },
    [SPAN_THREAD] = { "thread", TYPE_INTEGER, "the host's thread that made the call" },
    [SPAN_LANE] = { "lane", TYPE_INTEGER, "from 0; the spans of a lane never overlap" },
    [SPAN_STEP] = { "step", TYPE_INTEGER, "the step that it belongs to" },
    [SPAN_START] = { "start_us", TYPE_DURATION, "counted from origin_us" },
    [SPAN_DURATION] = { "duration_us", TYPE_DURATION, "from its start to its end" },
    [SPAN_COUNT] = { "count", TYPE_INTEGER, "the spans that were merged into it, or 1" },
    [SPAN_TOTAL] = { "total_us", TYPE_DURATION, "the sum of their durations" },
    [SPAN_DETAILS + DETAIL_NAME] = { "name", TYPE_TEXT, "of merged spans, that of the longest" },
    [SPAN_DETAILS + DETAIL_TYPE] = { "type", TYPE_TEXT,
                                     "of a step, what it reaches over: tasks, comm or calls" },
    [SPAN_DETAILS + DETAIL_CORE] = { "core", TYPE_TEXT, "the part of the chip that ran a kernel" },
    [SPAN_DETAILS + DETAIL_GROUP] = { "group", TYPE_TEXT, "a collective's group" },
    [SPAN_DETAILS + DETAIL_LEVEL] = { "level", TYPE_TEXT, "a call's layer of the host's software" },
    [SPAN_DETAILS + DETAIL_SHAPES] = { "input_shapes", TYPE_TEXT, "a kernel's inputs" },
};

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
    struct step *step; /* that of its latest span, which the next one mostly shares */
};

struct step {
    int64_t number;
    struct extent device, host;
    bool computes;
};

struct tracks {
    struct groups *captures, *tracks, *steps;
    struct merger *merger;
    struct captions *captions;
    uint64_t budget, blocks;
    struct output *output;
};

struct tracks *tracks_new(const struct options *options, struct outfile *file)
{
    struct tracks *tracks = allocate(1, sizeof *tracks);
    struct schema schema;

    schema_init(&schema, NULL);
    schema_add_all(&schema, columns, SPAN_COLUMNS);
    tracks->output = output_open_in(file, options, &schema, NULL);
    schema_free(&schema);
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
    output_close(tracks->output);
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
    if (!known(activity->step))
        return;
    if (!track->step || track->step->number != activity->step.integer) {
        key[CAPTURE_KEYS] = activity->step;
        track->step = groups_get(tracks->steps, key, NULL);
        track->step->number = activity->step.integer;
    }
    extend(on_host ? &track->step->host : &track->step->device, start, end);
    track->step->computes |= activity->work == WORK_COMPUTE;
}

/* The device runs behind the host, and a step is marked where the device works on it. */
static void add_steps(struct tracks *tracks)
{
    for (size_t i = 0; i < groups_count(tracks->steps); i++) {
        const struct step *step = groups_block(tracks->steps, i);
        const struct value *step_key = groups_key(tracks->steps, step);
        const struct extent extent = step->device.exists ? step->device : step->host;
        const char *basis = step->computes ? "tasks" : step->device.exists ? "comm" : "calls";
        const struct value details[DETAIL_COUNT] = { [DETAIL_TYPE] = string_value(basis) };
        const uint64_t caption = captions_put(tracks->captions, details);
        struct value key[TRACK_KEYS] = { [KEY_WORK] = integer_value(WORK_STEP) };

        memcpy(key, step_key, CAPTURE_KEYS * sizeof *key);
        merger_add(tracks->merger, &(struct span){ &track_of(tracks, key)->spans, extent.start,
                                                   extent.end, caption, step->number });
    }
}

static void order_tracks(struct tracks *tracks)
{
    groups_sort(tracks->tracks, NULL);
    for (size_t i = 0; i < groups_count(tracks->tracks); i++) {
        struct track *track = groups_block(tracks->tracks, i);
        track->spans.order = i;
    }
}

static void write_block(void *context, const void *item)
{
    struct tracks *tracks = context;
    const struct block *block = item;
    const struct track *track = (const struct track *)block->longest.track;
    const struct value *key = groups_key(tracks->tracks, track);
    const int64_t step = block->longest.step, origin = track->capture->extent.start;

    if (++tracks->blocks > tracks->budget)
        return;
    struct value record[SPAN_COLUMNS] = {
        [SPAN_RANK] = key[KEY_RANK],
        [SPAN_CAPTURE] = key[KEY_CAPTURE],
        [SPAN_DIR] = key[KEY_DIR],
        [SPAN_ORIGIN] = integer_value(origin),
        [SPAN_WORK] = string_value(work_names[key[KEY_WORK].integer]),
        [SPAN_DEVICE] = key[KEY_DEVICE],
        [SPAN_STREAM] = key[KEY_STREAM],
        [SPAN_THREAD] = key[KEY_THREAD],
        [SPAN_LANE] = integer_value((int64_t)block->lane),
        [SPAN_STEP] = step == NO_STEP ? UNKNOWN : integer_value(step),
        [SPAN_START] = integer_value(checked_subtract(block->start, origin)),
        [SPAN_DURATION] = integer_value(checked_subtract(block->end, block->start)),
        [SPAN_COUNT] = integer_value(block->count),
        [SPAN_TOTAL] = integer_value(block->total),
    };
    captions_get(tracks->captions, block->longest.caption, &record[SPAN_DETAILS]);
    output_put(tracks->output, record);
}

void tracks_write(struct tracks *tracks, uint64_t budget)
{
    tracks->budget = budget;
    add_steps(tracks);
    order_tracks(tracks);
    merger_drain(tracks->merger, budget, write_block, tracks);
    if (tracks->blocks > budget)
        diag_warn("only the first %" PRIu64 " of %" PRIu64 " lanes fit, at one span each; choose "
                  "ranks with -r, or raise -n",
                  budget, tracks->blocks);
}
