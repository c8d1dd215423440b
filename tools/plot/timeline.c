/* timeline.c - sorts events by track and time, and spreads those that overlap over lanes.
 * Holds each track, and the lanes of one; the events wait in a sorter, and their names in captions.
 */
#include "timeline.h"

#include "captions.h"
#include "lanes.h"
#include "show/show.h"

enum { WRITE_BYTES = 64 << 10, NAMED_RANKS = 16 };
enum { KEY_PROCESS, KEY_KIND, KEY_DEVICE, KEY_TRACK, TRACK_KEYS };
enum { CAPTION_NAME, CAPTION_DETAILS, CAPTION_WIDTH = CAPTION_DETAILS + DETAILS };

#define ABSENT INT64_MIN

const struct kind *const track_records[TRACK_KINDS] = { &kind_calls, &kind_kernels, &kind_tensors,
                                                        &kind_kernels };

static const char *const categories[TRACK_KINDS] = { "calls", "kernels", "tensors", "launches" };

const size_t detail_columns[TRACK_KINDS][DETAILS] = {
    [TRACK_CALLS] = { CALL_LEVEL, CALL_MODE },
    [TRACK_KERNELS] = { KERNEL_TYPE, KERNEL_CORE, KERNEL_INPUT_SHAPES, KERNEL_OUTPUT_SHAPES },
    [TRACK_LAUNCHES] = { KERNEL_TOP_OP, KERNEL_OP_SHAPES, KERNEL_RANGE, KERNEL_MODULE,
                         KERNEL_SOURCE },
};

/* One capture of one rank. */
struct process {
    size_t pid;
    bool has[TRACK_KINDS];
    bool has_other_cores; /* than those of an NPU */
};

struct track {
    size_t number;
    const struct process *process;
    enum track_kind kind;
};

struct slice {
    const struct track *track;
    uint64_t caption;
    int64_t start, end, number, delay; /* each may be ABSENT */
    uint64_t serial, arrow;
};

/* The range of the events' times. Unix times have one clock, and relative times another. */
struct clock {
    bool used;
    int64_t first, last;
};

struct timeline {
    struct groups *processes, *tracks;
    struct captions *captions;
    struct sorter *sorter;
    uint64_t count;
    struct clock clocks[2];

    struct outfile *file;
    struct buffer text, scratch;
    bool started;
    struct value caption[CAPTION_WIDTH]; /* of the slice being written */
    struct slice previous;
    struct lanes lanes; /* of the track being written; each is a thread to a viewer */
    size_t tid, last_tid;
};

static bool is_launch(const struct slice *slice)
{
    return slice->track->kind == TRACK_LAUNCHES;
}

/* A slice comes before those that it contains. Launches come first, because a viewer that meets the
 * head of an arrow before its tail, at the same instant, drops it. */
static int by_track_and_time(const void *a, const void *b)
{
    const struct slice *first = a, *second = b;

    if (is_launch(first) != is_launch(second))
        return is_launch(first) ? -1 : 1;
    if (first->track != second->track)
        return COMPARE(first->track->number, second->track->number);
    if (first->start != second->start)
        return COMPARE(first->start, second->start);
    if (first->end != second->end)
        return COMPARE(second->end, first->end);
    return COMPARE(first->serial, second->serial);
}

struct timeline *timeline_new(void)
{
    struct timeline *timeline = allocate(1, sizeof *timeline);

    timeline->processes = groups_new(COL_CAPTURE + 1, sizeof(struct process));
    timeline->tracks = groups_new(TRACK_KEYS, sizeof(struct track));
    timeline->captions = captions_new(CAPTION_WIDTH);
    timeline->sorter = sorter_new(sizeof(struct slice), by_track_and_time);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    lanes_clear(&timeline->lanes);
    groups_free(timeline->processes);
    groups_free(timeline->tracks);
    captions_free(timeline->captions);
    sorter_free(timeline->sorter);
    buffer_free(&timeline->text);
    buffer_free(&timeline->scratch);
    free(timeline);
}

static const struct track *track_of(struct timeline *timeline, const struct event *event)
{
    struct process *process = groups_get(timeline->processes, event->record, NULL);

    if (!process->pid)
        process->pid = groups_count(timeline->processes);
    process->has[event->kind] = true;
    if (event->kind == TRACK_KERNELS) {
        const struct value core = event->record[KERNEL_CORE];
        process->has_other_cores |=
            known(core) && core_role(core) == KERNEL_COMPUTES && !core_computes(core);
    }

    const struct value key[TRACK_KEYS] = {
        [KEY_PROCESS] = integer_value((int64_t)process->pid),
        [KEY_KIND] = integer_value(event->kind),
        [KEY_DEVICE] = event->kind == TRACK_KERNELS ? event->record[COL_DEVICE] : UNKNOWN,
        [KEY_TRACK] = event->track,
    };
    struct track *track = groups_get(timeline->tracks, key, NULL);
    if (!track->process)
        *track = (struct track){ groups_count(timeline->tracks), process, event->kind };
    return track;
}

static uint64_t caption_of(struct timeline *timeline, const struct event *event)
{
    const size_t *columns = detail_columns[event->kind];
    struct value caption[CAPTION_WIDTH] = { [CAPTION_NAME] = event->name };

    for (size_t i = 0; i < DETAILS && columns[i]; i++)
        caption[CAPTION_DETAILS + i] = event->record[columns[i]];
    return captions_put(timeline->captions, caption);
}

static struct clock *clock_of(struct timeline *timeline, const struct slice *slice)
{
    return &timeline->clocks[is_date((double)(slice->start == ABSENT ? slice->end : slice->start) /
                                     US)];
}

static int64_t or_absent(struct value value)
{
    return value.tag == TAG_INTEGER ? value.integer : ABSENT;
}

void timeline_add(struct timeline *timeline, const struct event *event)
{
    const struct slice slice = { track_of(timeline, event), caption_of(timeline, event),
                                 or_absent(event->start),   or_absent(event->end),
                                 or_absent(event->number),  or_absent(event->delay),
                                 timeline->count++,         event->arrow };
    const int64_t first = slice.start == ABSENT ? slice.end : slice.start;
    const int64_t last = MAX(slice.start, slice.end);
    struct clock *clock = clock_of(timeline, &slice);

    *clock = clock->used ? (struct clock){ true, MIN(clock->first, first), MAX(clock->last, last) }
                         : (struct clock){ true, first, last };
    sorter_add(timeline->sorter, &slice);
}

uint64_t timeline_count(const struct timeline *timeline)
{
    return timeline->count;
}

static void append_named(struct buffer *text, const char *name, struct value value)
{
    if (!known(value))
        return;
    buffer_printf(text, "%s%s ", text->length ? " " : "", name);
    value_append(text, value, &(struct column){ .type = TYPE_INTEGER });
}

void timeline_check(const struct timeline *timeline, enum track_kind kind)
{
    const size_t count = groups_count(timeline->processes);
    struct buffer ranks = { 0 };
    size_t lacking = 0;

    for (size_t i = 0; i < count; i++) {
        const struct process *process = groups_block(timeline->processes, i);
        const struct value rank = groups_key(timeline->processes, process)[COL_RANK];
        if (!process->has[kind] && lacking++ < NAMED_RANKS && known(rank))
            buffer_printf(&ranks, "%s%lld", ranks.length ? ", " : " ", (long long)rank.integer);
    }
    if (lacking && lacking < count)
        diag_warn("no %s for %zu of %zu ranks:%s%s", track_records[kind]->name, lacking, count,
                  buffer_string(&ranks), lacking > NAMED_RANKS ? ", ..." : "");
    buffer_free(&ranks);
}

/* These run for each event, for which printf is too slow. */
INLINE void append_integer(struct buffer *text, const char *key, int64_t number)
{
    buffer_add_string(text, key);
    text->length = (size_t)(print_integer(buffer_room(text, NUMBER_ROOM), number) - text->bytes);
}

INLINE void append_time(struct buffer *text, const char *key, int64_t ns)
{
    buffer_add_string(text, key);
    text->length = (size_t)(print_micros(buffer_room(text, NUMBER_ROOM), ns) - text->bytes);
}

static void start_event(struct timeline *timeline, char phase, size_t pid, size_t tid)
{
    struct buffer *text = &timeline->text;

    if (text->length >= WRITE_BYTES) {
        outfile_write(timeline->file, text->bytes, text->length);
        text->length = 0;
    }
    if (timeline->started)
        buffer_add_char(text, ',');
    buffer_add_string(text, "\n{\"ph\":\"");
    buffer_add_char(text, phase);
    append_integer(text, "\",\"pid\":", (int64_t)pid);
    append_integer(text, ",\"tid\":", (int64_t)tid);
    buffer_add_char(text, ',');
    timeline->started = true;
}

/* Writes the name, taken from timeline->scratch, and the sort index of a process or thread. */
static void write_name(struct timeline *timeline, const char *what, size_t pid, size_t tid,
                       size_t sort_index)
{
    start_event(timeline, 'M', pid, tid);
    buffer_printf(&timeline->text, "\"name\":\"%s_name\",\"args\":{\"name\":", what);
    json_append_string(&timeline->text, buffer_text(&timeline->scratch));
    buffer_add_string(&timeline->text, "}}");
    start_event(timeline, 'M', pid, tid);
    buffer_printf(&timeline->text, "\"name\":\"%s_sort_index\",\"args\":{\"sort_index\":%zu}}",
                  what, sort_index);
}

static void write_processes(struct timeline *timeline)
{
    groups_sort(timeline->processes, NULL);
    for (size_t i = 0; i < groups_count(timeline->processes); i++) {
        const struct process *process = groups_block(timeline->processes, i);
        const struct value *key = groups_key(timeline->processes, process);
        timeline->scratch.length = 0;
        append_named(&timeline->scratch, "rank", key[COL_RANK]);
        append_named(&timeline->scratch, "capture", key[COL_CAPTURE]);
        buffer_add_string(&timeline->scratch, timeline->scratch.length ? "" : "profile");
        write_name(timeline, "process", process->pid, 0, i);
    }
}

static void name_new_lane(struct timeline *timeline, const struct track *track)
{
    const struct value *key = groups_key(timeline->tracks, track);
    struct buffer *name = &timeline->scratch;

    name->length = 0;
    if (track->kind != TRACK_KERNELS)
        buffer_add_string(name, track->kind == TRACK_CALLS ? "host" : "launches");
    else if (!track->process->has_other_cores)
        buffer_add_string(name, "NPU");
    append_named(name, "device", key[KEY_DEVICE]);
    append_named(name, track->kind == TRACK_KERNELS ? "stream" : "thread", key[KEY_TRACK]);
    buffer_add_string(name, name->length ? "" : "device");
    if (timeline->lanes.count > 1)
        buffer_printf(name, " (%zu)", timeline->lanes.count);
    write_name(timeline, "thread", track->process->pid, ++timeline->last_tid,
               track->kind == TRACK_LAUNCHES ? TRACK_CALLS : track->kind);
}

static void append_description(struct timeline *timeline, const struct slice *slice, int64_t time)
{
    const struct value name = timeline->caption[CAPTION_NAME];
    struct buffer *text = &timeline->text;

    append_time(text, "\"ts\":", time);
    buffer_add_string(text, ",\"cat\":\"");
    buffer_add_string(text, categories[slice->track->kind]);
    buffer_add_string(text, "\",\"name\":");
    json_append_string(text, known(name) ? value_text(name) : text_of("?"));
}

static void append_arguments(struct timeline *timeline, const struct slice *slice)
{
    const enum track_kind kind = slice->track->kind;
    const struct value *details = &timeline->caption[CAPTION_DETAILS];
    struct buffer *text = &timeline->text;

    buffer_add_string(text, ",\"args\":{");
    for (size_t i = 0; i < DETAILS; i++) {
        if (known(details[i])) {
            buffer_add_char(text, '"');
            buffer_add_string(text, track_records[kind]->columns[detail_columns[kind][i]].name);
            buffer_add_string(text, "\":");
            json_append_string(text, value_text(details[i]));
            buffer_add_char(text, ',');
        }
    }
    if (slice->number != ABSENT) {
        append_integer(text, kind == TRACK_TENSORS ? "\"bytes\":" : "\"step\":", slice->number);
        buffer_add_char(text, ',');
    }
    if (slice->delay != ABSENT) {
        append_time(text, "\"delay_us\":", slice->delay);
        buffer_add_char(text, ',');
    }
    if (slice->start == ABSENT || slice->end == ABSENT)
        buffer_printf(text, "\"%s\":true,",
                      slice->end == ABSENT ? "never_released" : "allocated_before");
    text->length -= text->bytes[text->length - 1] == ',';
    buffer_add_string(text, "}}");
}

/* A viewer ties each end of an arrow to the slice that is open on that thread at that time. */
static void write_arrow_end(struct timeline *timeline, const struct slice *slice, int64_t time)
{
    struct buffer *text = &timeline->text;

    start_event(timeline, is_launch(slice) ? 's' : 'f', slice->track->process->pid, timeline->tid);
    append_time(text, "\"ts\":", time);
    append_integer(text, ",\"cat\":\"launch\",\"name\":\"launch\",\"id\":", (int64_t)slice->arrow);
    buffer_add_string(text, is_launch(slice) ? "}" : ",\"bp\":\"e\"}");
}

/* The replay of a graph launches hundreds of kernels, which get one slice with an arrow to each. */
static bool repeats_launch(const struct timeline *timeline, const struct slice *slice)
{
    const struct slice *previous = &timeline->previous;
    return is_launch(slice) && slice->track == previous->track && slice->start == previous->start &&
           captions_equal(timeline->captions, slice->caption, previous->caption);
}

static void write_span(struct timeline *timeline, const struct slice *slice, int64_t start,
                       int64_t end)
{
    if (slice->track != timeline->previous.track)
        lanes_clear(&timeline->lanes);
    if (!repeats_launch(timeline, slice)) {
        captions_get(timeline->captions, slice->caption, timeline->caption);
        const size_t before = timeline->lanes.count;
        /* A call goes inside the call that made it; a kernel is never part of another. */
        const size_t lane =
            lanes_place(&timeline->lanes, start, end, slice->track->kind == TRACK_CALLS);
        if (lane == before)
            name_new_lane(timeline, slice->track);
        timeline->tid = timeline->last_tid + 1 - timeline->lanes.count + lane;
        start_event(timeline, 'X', slice->track->process->pid, timeline->tid);
        append_description(timeline, slice, start);
        append_time(&timeline->text, ",\"dur\":", end - start);
        append_arguments(timeline, slice);
    }
    if (slice->arrow)
        write_arrow_end(timeline, slice, start);
    timeline->previous = *slice;
}

static void write_slice(void *context, const void *item)
{
    struct timeline *timeline = context;
    const struct slice *slice = item;
    const struct clock *clock = clock_of(timeline, slice);
    const int64_t start = slice->start == ABSENT ? 0 : checked_subtract(slice->start, clock->first);
    const int64_t end =
        checked_subtract(slice->end == ABSENT ? clock->last : slice->end, clock->first);
    const size_t pid = slice->track->process->pid;
    struct buffer *text = &timeline->text;

    if (slice->track->kind != TRACK_TENSORS) {
        write_span(timeline, slice, start, end);
        return;
    }
    /* Hundreds of tensors live at once, so they are async events, which a viewer packs itself. */
    captions_get(timeline->captions, slice->caption, timeline->caption);
    start_event(timeline, 'b', pid, 0);
    buffer_printf(text, "\"id2\":{\"local\":\"0x%llx\"},", (unsigned long long)slice->serial);
    append_description(timeline, slice, start);
    append_arguments(timeline, slice);
    start_event(timeline, 'e', pid, 0);
    buffer_printf(text, "\"id2\":{\"local\":\"0x%llx\"},", (unsigned long long)slice->serial);
    append_description(timeline, slice, end);
    buffer_add_char(text, '}');
}

void timeline_write(struct timeline *timeline, struct outfile *file)
{
    const struct clock *clocks = timeline->clocks;

    if (clocks[0].used && clocks[1].used)
        diag_warn("some times are dates and others are not, so each sort starts at zero and they "
                  "do not line up; prof-memory tensors needs --absolute");
    timeline->file = file;
    /* Viewers read times as doubles, which would round a date to a quarter of a microsecond. */
    append_time(&timeline->text, "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"origin_us\":\"",
                clocks[clocks[1].used].first);
    buffer_add_string(&timeline->text, "\"},\"traceEvents\":[");
    write_processes(timeline);
    sorter_drain(timeline->sorter, write_slice, timeline);
    buffer_add_string(&timeline->text, "\n]}\n");
    outfile_write(file, timeline->text.bytes, timeline->text.length);
}
