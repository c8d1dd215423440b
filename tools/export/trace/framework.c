/* framework.c - PyTorch's events: operators, ranges, Python's frames, and torch_npu's queue. */
#include "trace.h"

/* A GPU's trace cuts the folder of packages off each path, so only PyTorch's own can be told from
 * the user's. Built-in functions, as <built-in method add>, have no line. */
static bool is_users_function(struct text name)
{
    return text_contains(name, "): ") && !text_starts(name, "<built-in") &&
           !text_starts(name, "<frozen") && !text_starts(name, "torch/") && is_users_frame(name);
}

/* The innermost of the user's frames, which are listed from the inside. Failing that, a GPU's trace
 * has the frames as events, and Ascend's gives the innermost of all. */
static struct text source_in(struct text call_stack, bool is_of_gpu)
{
    struct text innermost = { 0 };
    for (struct text frame; text_split(&call_stack, ';', &frame);) {
        frame = text_trim(frame);
        if (frame.length && (is_of_gpu ? is_users_function : is_users_frame)(frame))
            return frame;
        innermost = innermost.length || is_of_gpu ? innermost : frame;
    }
    return innermost;
}

static void add_operator(struct trace *trace, struct text name, enum span_role role)
{
    const struct event *event = &trace->event;
    struct range time;
    if (!trace_needs(trace, NEEDS_OPERATORS) || known(step_in_name(name)))
        return;
    if (!trace_span(trace, &time)) {
        if (role != SPAN_RANGE)
            host_add_doubt(&trace->activity.host, trace_track(trace)->thread, time.min);
        return;
    }
    host_add_operator(&trace->activity.host, trace_track(trace)->thread, time,
                      &(struct operator_call){
                          name, event_text(event, ARG_SHAPES), event_text(event, ARG_DTYPES),
                          event_text(event, ARG_VALUES),
                          source_in(event_text(event, ARG_CALL_STACK), trace->is_of_gpu), role });
}

static void take_operator(struct trace *trace, struct text name)
{
    trace_add_call(trace, string_value(FRAMEWORK_LEVEL), UNKNOWN, name);
    add_operator(trace, name,
                 trace->is_of_gpu
                     ? SPAN_OPERATOR
                     : role_of_ascend_span(name, event_integer(&trace->event, ARG_SEQUENCE)));
}

static void take_range(struct trace *trace, struct text name)
{
    add_operator(trace, name, SPAN_RANGE);
}

static void take_frame(struct trace *trace, struct text name)
{
    const struct text module = module_in_frame(name);
    const bool is_needed = module.length ? trace_needs(trace, NEEDS_MODULES)
                                         : trace_needs(trace, NEEDS_SOURCES) && trace->is_of_gpu &&
                                               is_users_function(name);
    struct range time;
    if (is_needed && trace_span(trace, &time))
        host_add_named(&trace->activity.host, trace_track(trace)->thread,
                       module.length ? LAYER_MODULES : LAYER_FRAMES, time,
                       module.length ? module : name);
}

static void take_enqueue(struct trace *trace, struct text name)
{
    (void)name;
    trace_add_point(trace, &trace->activity.host.enqueues, event_integer(&trace->event, ARG_LINK));
}

static void take_dequeue(struct trace *trace, struct text name)
{
    (void)name;
    const struct value job = event_integer(&trace->event, ARG_LINK);
    struct range time;
    if (trace_needs(trace, NEEDS_LAUNCHES) && trace_span(trace, &time))
        host_add_dequeue(&trace->activity.host, trace_track(trace)->thread, time,
                         known(job) ? job.integer : -1);
}

static const struct {
    struct text category;
    void (*take)(struct trace *trace, struct text name);
} takers[] = {
    { TEXT("cpu_op"), take_operator },       { TEXT("python_function"), take_frame },
    { TEXT("enqueue"), take_enqueue },       { TEXT("dequeue"), take_dequeue },
    { TEXT("user_annotation"), take_range }, { TEXT("Operator"), take_operator },
};

bool framework_take_span(struct trace *trace)
{
    const struct text category = event_text(&trace->event, FIELD_CATEGORY);
#pragma GCC unroll 16 /* so that each category is compared as a constant */
    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        if (!text_equal(category, takers[i].category))
            continue;
        trace->has_operators = true;
        trace->has_late_operators |= trace->has_tasks;
        takers[i].take(trace, event_text(&trace->event, FIELD_NAME));
        return true;
    }
    return false;
}

void framework_take_flow(struct trace *trace, bool is_start)
{
    const struct text category = event_text(&trace->event, FIELD_CATEGORY);
    struct host *host = &trace->activity.host;
    if (trace_needs(trace, NEEDS_OPERATORS) && event_has(&trace->event, FIELD_ID) &&
        (text_is(category, "fwdbwd") || text_is(category, "forward_backward")))
        trace_add_point(trace, is_start ? &host->forwards : &host->backwards,
                        integer_value(event_flow_id(&trace->event)));
}
