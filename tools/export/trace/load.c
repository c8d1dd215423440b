/* load.c - hands each event of a trace to whoever takes it, and links the tasks at the end. */
#include "../gpu/gpu.h"
#include "kept.h"
#include "pieces.h"
#include "trace.h"

static void take_span(struct trace *trace)
{
    const struct value step = step_in_name(event_text(&trace->event, FIELD_NAME));
    struct range time;
    /* A GPU's streams repeat the host's ranges. */
    if (text_is(event_text(&trace->event, FIELD_CATEGORY), "gpu_user_annotation") ||
        (known(step) && !trace_span(trace, &time)))
        return;
    if (known(step))
        APPEND(trace_needs(trace, NEEDS_CALLS) ? &trace->calls.steps : &trace->activity.steps,
               (struct marked_step){ step.integer, time.min, time.max });
    if (!framework_take_span(trace))
        (trace->is_of_gpu ? gpu_take_span : ascend_take_span)(trace);
}

static void take_event(void *context)
{
    struct trace *trace = context;
    const struct text phase = event_text(&trace->event, FIELD_PHASE);
    trace->event_count += phase.length > 0;
    switch (phase.length == 1 ? phase.at[0] : '\0') {
    case 'X':
        take_span(trace);
        break;
    case 's':
    case 'f':
        framework_take_flow(trace, phase.at[0] == 's');
        trace_take_arrow(trace, phase.at[0] == 's');
        break;
    case 'i':
    case 'I':
        if (trace->is_of_gpu)
            gpu_take_instant(trace);
        break;
    case 'M':
        ascend_take_metadata(trace);
        break;
    default:
        break;
    }
}

static uint64_t unless_needed(const struct trace *trace, enum need need, enum event_field field)
{
    return trace_needs(trace, need) ? 0 : UINT64_C(1) << field;
}

static bool read_events(void *context, struct json *json)
{
    struct trace *trace = context;
    const uint64_t unwanted = unless_needed(trace, NEEDS_SHAPES, ARG_SHAPES) |
                              unless_needed(trace, NEEDS_SHAPES, ARG_DTYPES) |
                              unless_needed(trace, NEEDS_VALUES, ARG_VALUES) |
                              unless_needed(trace, NEEDS_SOURCES, ARG_CALL_STACK);
    trace->event.path = json->source->name;
    const struct event_taker taker = { ~unwanted, &trace->event, take_event, trace };
    return events_read(json, &taker, trace->threads) == JSON_ARRAY_END;
}

static void begin(struct trace *trace)
{
    trace->processes = groups_new(2, sizeof(struct process));
    trace->tracks = groups_new(3, sizeof(struct track));
    trace->document = (struct document){ read_events, NULL, trace, trace->is_of_gpu };
}

void trace_read(struct trace *trace, struct source *source)
{
    if (!trace->tracks)
        begin(trace);
    trace->last_track = NULL;
    const bool is_whole = source && document_read(&trace->document, source);
    if (is_whole && !trace->event_count)
        diag_warn("%s: holds no trace events", source->name);
    trace->is_damaged |= !is_whole;
}

/* The profilers write all operators before the first task. In a damaged trace of another order,
 * some may be lost, and a kernel would get the operator around its own. */
static void forget_doubtful_issues(struct trace *trace)
{
    if (trace->is_damaged && (trace->has_late_operators || !trace->has_operators))
        for (size_t i = 0; i < trace->activity.tasks.count; i++)
            trace->activity.tasks.items[i].launch.issuer = NO_THREAD;
}

void trace_finish(struct trace *trace, const char *name)
{
    (trace->is_of_gpu ? gpu_finish : ascend_finish)(trace);
    marked_steps_sort(&trace->calls.steps);
    points_index_by_id(&trace->spare_calls);
    points_index_by_place(&trace->arrow_ends);
    activity_link(&trace->activity, (struct detour){ trace_find_spare_call, trace }, name);
    points_free(&trace->spare_calls);
    points_free(&trace->arrow_ends);
    ascend_find_iterations(trace);
    forget_doubtful_issues(trace);
    host_index_operators(&trace->activity.host);
    /* Some tools that rewrite a trace add the epoch to its times, and keep it too. */
    if (trace->has_unix_times)
        trace->document.epoch = 0;
}

static unsigned lacks_of(const struct trace *trace)
{
    bool has[TASK_SORT_COUNT] = { 0 };
    for (size_t i = 0; i < activity_trait_count(&trace->activity); i++)
        has[activity_traits(&trace->activity, i)->sort] = true;
    unsigned lacks = trace->allocation_count ? 0 : LACKS_MEMORY;
    if (trace_needs(trace, NEEDS_KERNELS) && !has[TASK_COLLECTIVE])
        lacks |= LACKS_COLLECTIVES | (has[TASK_KERNEL] ? 0 : LACKS_KERNELS);
    return lacks;
}

void trace_load(struct trace *trace, const struct capture *capture, enum role role)
{
    const struct file *first = capture->files[role];
    const char *name = first->name;
    trace_drop_kept();
    trace->is_of_gpu = role == ROLE_GPU_TRACE;
    for (const struct file *file = first; file; file = file->next) {
        struct source *source = file_open(file);
        trace->folder_device = device_of_timeline(file->path);
        trace_read(trace, source);
        source_close(source);
    }
    trace_finish(trace, name);
    if (!trace->is_damaged)
        file_note_lacks(first, lacks_of(trace));
}

void trace_load_for(struct trace *trace, struct job *job, enum role role)
{
    trace->threads = job->threads;
    trace_load(trace, job->capture, role);
    trace_place_job(trace, job);
}

void trace_place_job(const struct trace *trace, struct job *job)
{
    job->epoch = trace->document.epoch;
    if (known(trace->document.rank))
        job->rank = trace->document.rank;
}

void trace_free(struct trace *trace)
{
    activity_free(&trace->activity);
    calls_free(&trace->calls);
    for (size_t i = 0; i < groups_count(trace->processes); i++)
        free(((struct process *)groups_block(trace->processes, i))->iterations.items);
    groups_free(trace->processes);
    groups_free(trace->tracks);
    groups_free(trace->collectives);
    groups_free(trace->types);
    sorter_free(trace->allocations);
}
