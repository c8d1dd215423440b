/* trace.c - the event in hand, as a track, a point, a call or a task. */
#include "trace.h"

static bool event_says(const struct event *event, enum event_field field, struct value text)
{
    return text_equal(event_text(event, field), value_text(text));
}

static struct track *find_track(struct trace *trace)
{
    const struct event *event = &trace->event;
    const struct value key[] = { trace->folder_device, text_value(event_text(event, FIELD_PROCESS)),
                                 text_value(event_text(event, FIELD_THREAD)) };
    struct track *track = groups_get(trace->tracks, key, NULL);
    if (track->process)
        return track;
    /* Ascend draws one thread in the process of PyTorch, and again in that of CANN. */
    *track = (struct track){ groups_get(trace->processes, key, NULL),
                             (uint32_t)groups_count(trace->tracks) - 1,
                             host_thread(&trace->activity.host, event_key(event, FIELD_THREAD),
                                         trace->is_of_gpu ? key[1] : UNKNOWN) };
    track->thread_id = event_integer(event, FIELD_THREAD);
    track->names = groups_key(trace->tracks, track) + 1;
    track->process->id = event_integer(event, FIELD_PROCESS);
    if (!known(track->process->device))
        track->process->device = trace->folder_device;
    return track;
}

/* Most events are on the track of the one before. */
struct track *trace_track(struct trace *trace)
{
    const struct track *last = trace->last_track;
    if (!last || !event_says(&trace->event, FIELD_THREAD, last->names[1]) ||
        !event_says(&trace->event, FIELD_PROCESS, last->names[0]))
        trace->last_track = find_track(trace);
    return trace->last_track;
}

bool trace_span(struct trace *trace, struct range *time)
{
    const bool is_good = event_span(&trace->event, time);
    trace->has_unix_times |= is_good && is_unix_time(time->min);
    return is_good;
}

void trace_add_point(struct trace *trace, struct points *points, struct value id)
{
    int64_t time;
    if (trace_needs(trace, NEEDS_LAUNCHES) && known(id) && id.integer != NO_LINK &&
        event_start(&trace->event, &time))
        APPEND(points, (struct host_point){ id.integer, time, trace_track(trace)->thread });
}

void trace_add_call(struct trace *trace, struct value level, struct value mode, struct text name)
{
    struct range time;
    if (!trace_needs(trace, NEEDS_CALLS) || !trace_span(trace, &time))
        return;
    const struct track *track = trace_track(trace);
    const struct value key[SITE_PART_COUNT] = {
        [SITE_PROCESS] = integer_value(track->number),
        [SITE_THREAD] = track->thread_id,
        [SITE_LEVEL] = level,
        [SITE_MODE] = mode,
        [SITE_NAME] = text_value(name),
    };
    calls_add(&trace->calls, key, time.min, time.max - time.min);
}

void trace_add_task(struct trace *trace, struct task_traits traits, struct value size)
{
    const struct event *event = &trace->event;
    struct range time;
    if (!activity_needs(&trace->activity, traits.sort) || !trace_span(trace, &time))
        return;
    traits.name = text_value(event_text(event, FIELD_NAME));
    traits.track = trace_track(trace)->number;
    traits.is_in_graph = id_of(event_integer(event, ARG_MODEL)) != NO_ID;
    activity_add(&trace->activity, &traits, time, size, event_integer(event, ARG_LINK),
                 id_of(event_integer(event, ARG_TASK)));
    trace->has_tasks = true;
}

/* At level 0 Ascend's traces have no calls, and some of AMD's have calls without ids. Both still
 * have an arrow from each launch to its task. */
void trace_take_arrow(struct trace *trace, bool is_start)
{
    const struct event *event = &trace->event;
    const struct text category = event_text(event, FIELD_CATEGORY);
    const bool is_needed = trace->is_of_gpu
                               ? trace->has_calls_without_ids &&
                                     (text_is(category, "ac2g") || text_is(category, "async_gpu"))
                               : text_is(category, "HostToDevice");
    int64_t time;
    if (!is_needed || !trace_needs(trace, NEEDS_LAUNCHES) || !event_has(event, FIELD_ID))
        return;
    if (is_start)
        trace_add_point(trace, &trace->spare_calls, integer_value(event_flow_id(event)));
    else if (event_start(event, &time))
        APPEND(&trace->arrow_ends,
               (struct host_point){ event_flow_id(event), time, trace_track(trace)->number });
}

const struct host_point *trace_find_spare_call(const void *context, const struct device_task *task)
{
    const struct trace *trace = context;
    const uint32_t track = activity_traits(&trace->activity, task->traits)->track;
    const struct host_point *end = point_at(&trace->arrow_ends, track, task->start);
    return end && end->is_ambiguous
               ? end
               : point_with_id(&trace->spare_calls, end ? end->id : task->link);
}
