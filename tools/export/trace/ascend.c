/* ascend.c - CANN's events: its calls, the device's tasks, and HCCL's operations. Only the name of
 * its process says for sure what an event is, and that may come last. */
#include "trace.h"

/* Older traces have no args.level, but the same word in front of the name. */
static struct value level_of_prefix(struct text prefix)
{
    static const char *const levels[] = { "model", "node", "hccl", "communication", "runtime" };
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (text_is_nocase(prefix, levels[i]))
            return string_value(levels[i]);
    return text_is(prefix, "AscendCL") ? string_value("acl") : UNKNOWN;
}

/* False if the event is no call. A copy has an arrow from its call, and a wait has none. */
static bool take_call(struct trace *trace, struct text name)
{
    const struct event *event = &trace->event;
    struct value level = text_value(text_trim(event_text(event, ARG_LEVEL)));
    struct text prefix = { 0 };
    if (memchr(name.at, '@', name.length) && text_split(&name, '@', &prefix) && !known(level))
        level = level_of_prefix(prefix);
    if (known(level))
        trace_add_call(trace, level, text_value(event_text(event, ARG_MODE)), name);
    if (text_is(name, "launch") ||
        (trace_needs(trace, NEEDS_EVENTS) && text_contains(name, "WaitEvent")))
        trace_add_point(trace, &trace->activity.host.calls, event_integer(event, ARG_LINK));
    return known(level) || prefix.length;
}

/* The runtime's own tasks are named in capitals, or as the steps of a collective. */
static bool names_a_kernel(struct text name)
{
    bool has_small_letter = false;
    for (size_t i = 0; i < name.length; i++)
        has_small_letter |= name.at[i] >= 'a' && name.at[i] <= 'z';
    return has_small_letter &&
           !list_has("Notify Wait|Notify_Wait|Notify Record|Notify_Record|Write Value|Memcpy|"
                     "Reduce_Inline|RDMASend|Other",
                     '|', name);
}

/* Without the host's record of a task, its type is only the queue that it went through. Tasks named
 * hcom_* are small parts of a collective, which has an event of its own. */
static struct task_traits traits_of_task(struct text name, struct text type)
{
    const struct value core = core_name(text_value(type));
    const enum task_sort event = MAX(sort_of_ascend_event(name), sort_of_ascend_event(type));
    if (event || text_starts(name, "hcom_"))
        return (struct task_traits){ event };
    if (core_computes(core) || text_ends(name, "AivKernel"))
        return (struct task_traits){ TASK_KERNEL, .core = core };
    const bool is_vague =
        list_has("Other FFTS_PLUS STARS_COMMON N/A", ' ', type) || text_starts(type, "KERNEL_");
    return (struct task_traits){ is_vague && names_a_kernel(name) ? TASK_KERNEL : TASK_UNWANTED };
}

static void take_task(struct trace *trace, struct text name)
{
    const struct event *event = &trace->event;
    const struct text type = event_text(event, ARG_TASK_TYPE);
    if (!trace_needs(trace, NEEDS_KERNELS | NEEDS_EVENTS))
        return;
    struct task_traits traits = traits_of_task(name, type);
    traits.stream = event_integer(event, event_has(event, ARG_STREAM) ? ARG_STREAM : FIELD_THREAD);
    trace->has_split_cores |= text_ends(type, "_SQE") || text_starts(type, "MIX_");
    trace->names_vector_cores |= text_is(value_text(traits.core), "AI_VECTOR_CORE");
    trace_add_task(trace, traits,
                   traits.sort == TASK_COPY ? event_integer(event, ARG_BYTES) : UNKNOWN);
}

/* What is left may be HCCL's. Overlap Analysis is known by its names, as it has many events. */
static void take_other(struct trace *trace, struct text name)
{
    const enum process_role role = trace_track(trace)->process->role;
    if (role == PROCESS_HCCL ||
        (role == PROCESS_UNNAMED && event_has(&trace->event, FIELD_DURATION) &&
         !list_has("Computing|Free|Communication|Communication(Not Overlapped)", '|', name)))
        trace_add_task(
            trace, (struct task_traits){ TASK_COLLECTIVE, .core = string_value("COMMUNICATION") },
            UNKNOWN);
}

static void take_iteration(struct trace *trace, struct text name)
{
    int64_t number;
    struct range time;
    if (text_starts(name, "Iteration ") &&
        parse_integer(text_after(name, strlen("Iteration ")), &number) &&
        !trace_needs(trace, NEEDS_CALLS) && trace_span(trace, &time))
        APPEND(&trace_track(trace)->process->iterations,
               (struct marked_step){ number, time.min, time.max });
}

void ascend_take_span(struct trace *trace)
{
    const struct event *event = &trace->event;
    const struct text name = event_text(event, FIELD_NAME);
    if (event_has(event, ARG_TASK_TYPE))
        take_task(trace, name);
    else if (text_is(event_text(event, FIELD_CATEGORY), "Iteration Time"))
        take_iteration(trace, name);
    else if (!take_call(trace, name) && !event_has(event, ARG_SUBTASK_TYPE))
        take_other(trace, name);
}

static enum process_role role_of_process(struct text name)
{
    if (text_is(name, "HCCL") || text_is(name, "Communication"))
        return PROCESS_HCCL;
    if (text_is(name, "Ascend Hardware") || text_is(name, "Task Scheduler"))
        return PROCESS_HARDWARE;
    return text_is(name, "CANN") ? PROCESS_CANN : PROCESS_OTHER;
}

void ascend_take_metadata(struct trace *trace)
{
    const struct text what = event_text(&trace->event, FIELD_NAME);
    const struct text name = event_text(&trace->event, ARG_NAME);
    const struct text labels = event_text(&trace->event, ARG_LABELS);
    int64_t device;
    if (text_is(what, "process_name"))
        trace_track(trace)->process->role = role_of_process(name);
    else if (text_is(what, "thread_name"))
        trace_track(trace)->is_plane = text_starts(name, "Plane");
    else if (text_starts(labels, "NPU ") &&
             parse_integer(text_after(labels, strlen("NPU ")), &device))
        trace_track(trace)->process->device = integer_value(device);
}

static size_t count_processes(const struct trace *trace, enum process_role role)
{
    size_t count = 0;
    for (size_t i = 0; i < groups_count(trace->processes); i++)
        count += ((const struct process *)groups_block(trace->processes, i))->role == role;
    return count;
}

/* A trace that was cut down may name no process, and then every event with a level is a call. */
static void leave_out_other_calls(struct trace *trace)
{
    if (!count_processes(trace, PROCESS_CANN))
        return;
    for (size_t i = 0; i < calls_site_count(&trace->calls); i++) {
        struct site *site = groups_block(trace->calls.sites, i);
        const struct track *track =
            trace_track_at(trace, (size_t)site->parts[SITE_PROCESS].integer);
        site->left_out = !text_is(value_text(site->parts[SITE_LEVEL]), FRAMEWORK_LEVEL) &&
                         track->process->role != PROCESS_CANN;
    }
}

/* Where nothing else tells several devices apart, the lowest five bits of a process's id do. */
static struct value device_of(const struct process *process, bool has_several)
{
    return !known(process->device) && has_several && known(process->id)
               ? integer_value(process->id.integer & 31)
               : process->device;
}

static void complete_task(const struct trace *trace, struct task_traits *traits, size_t devices)
{
    const struct track *track = trace_track_at(trace, traits->track);
    const enum process_role role = track->process->role;
    traits->device = device_of(track->process, devices > 1);
    if (traits->sort == TASK_COLLECTIVE)
        traits->sort =
            (role == PROCESS_HCCL && !track->is_plane) ||
                    (role == PROCESS_UNNAMED && text_starts(value_text(traits->name), "hcom_"))
                ? TASK_COLLECTIVE
                : TASK_UNWANTED;
    else if (devices && role != PROCESS_HARDWARE && role != PROCESS_UNNAMED)
        traits->sort = TASK_UNWANTED;
    /* CANN of 2025 calls a chip's cube cores and its vector cores alike. */
    if (trace->has_split_cores && !trace->names_vector_cores &&
        text_is(value_text(traits->core), "AI_CORE"))
        traits->core = UNKNOWN;
}

void ascend_finish(struct trace *trace)
{
    leave_out_other_calls(trace);
    const size_t devices = count_processes(trace, PROCESS_HARDWARE);
    for (size_t i = 0; i < activity_trait_count(&trace->activity); i++)
        complete_task(trace, activity_traits(&trace->activity, i), devices);
    trace->activity.may_lack_links = true;
}

void ascend_find_iterations(struct trace *trace)
{
    const struct activity *activity = &trace->activity;
    const bool has_several = count_processes(trace, PROCESS_HARDWARE) > 1;
    for (size_t i = 0; !activity->steps.count && i < groups_count(trace->processes); i++) {
        struct process *process = groups_block(trace->processes, i);
        const struct value device = device_of(process, has_several);
        marked_steps_sort(&process->iterations);
        for (size_t t = 0; process->iterations.count && t < activity->tasks.count; t++) {
            struct device_task *task = &activity->tasks.items[t];
            if (task->step == NO_STEP &&
                (!has_several ||
                 value_compare(activity_traits(activity, task->traits)->device, device) == 0))
                task->step = step_at(&process->iterations, task->start);
        }
    }
}
