/* events.c - a GPU's kernels and copies, and the calls of CUDA or HIP that launch them. */
#include "gpu.h"

/* The oldest traces have only the process and the thread, and may name that one "stream 7". */
static struct task_traits traits_of(const struct event *event, enum task_sort sort)
{
    return (struct task_traits){
        sort,
        .device = event_integer(event, event_has(event, ARG_DEVICE) ? ARG_DEVICE : FIELD_PROCESS),
        .stream = event_integer(event, event_has(event, ARG_STREAM) ? ARG_STREAM : FIELD_THREAD)
    };
}

static struct value blocks_in(struct text grid)
{
    int64_t blocks = 1, size;
    for (struct text item; text_split(&grid, ';', &item);)
        if (!parse_integer(item, &size) || __builtin_mul_overflow(blocks, size, &blocks))
            return UNKNOWN;
    return integer_value(blocks);
}

static void take_kernel(struct trace *trace)
{
    const struct event *event = &trace->event;
    const bool communicates = gpu_names_a_collective(event_text(event, FIELD_NAME));
    struct task_traits traits = traits_of(event, communicates ? TASK_COLLECTIVE : TASK_KERNEL);
    traits.core = string_value(communicates ? "COMMUNICATION" : "GPU");
    if (communicates)
        gpu_take_collective(trace, traits);
    else
        trace_add_task(trace, traits, blocks_in(event_text(event, ARG_GRID)));
}

static void take_copy(struct trace *trace)
{
    trace_add_task(trace, traits_of(&trace->event, TASK_COPY),
                   event_integer(&trace->event, ARG_BYTES));
}

/* Most calls only ask or wait. The others cannot be listed, as an old profiler names a new call
 * INVALID. */
static bool may_launch(struct text call)
{
    static const char *const idle[] = { "Get",       "Event", "IsCapturing", "Set",
                                        "Occupancy", "Peek",  "Synchronize" };
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        if (text_contains(call, idle[i]))
            return false;
    return true;
}

static void take_call(struct trace *trace, struct points *launches)
{
    const struct text name = event_text(&trace->event, FIELD_NAME);
    trace_add_call(trace, string_value("runtime"), UNKNOWN, name);
    trace->has_calls_without_ids |= !event_has(&trace->event, ARG_LINK);
    if (trace_needs(trace, NEEDS_LAUNCHES) && may_launch(name))
        trace_add_point(trace, launches, event_integer(&trace->event, ARG_LINK));
}

static void take_runtime_call(struct trace *trace)
{
    take_call(trace, &trace->activity.host.calls);
}

/* A call of the driver has the id of the runtime's call that made it, if one did. */
static void take_driver_call(struct trace *trace)
{
    take_call(trace, &trace->spare_calls);
}

/* Those with capitals are of 2022 and before. */
static const struct {
    struct text category;
    void (*take)(struct trace *trace);
} takers[] = {
    { TEXT("cuda_runtime"), take_runtime_call },
    { TEXT("kernel"), take_kernel },
    { TEXT("cuda_driver"), take_driver_call },
    { TEXT("gpu_memcpy"), take_copy },
    { TEXT("gpu_memset"), take_copy },
    { TEXT("Runtime"), take_runtime_call },
    { TEXT("Kernel"), take_kernel },
    { TEXT("Memcpy"), take_copy },
    { TEXT("Memset"), take_copy },
};

void gpu_take_span(struct trace *trace)
{
    const struct text category = event_text(&trace->event, FIELD_CATEGORY);
#pragma GCC unroll 16 /* so that each category is compared as a constant */
    for (size_t i = 0; i < COUNT_OF(takers); i++)
        if (text_equal(category, takers[i].category))
            takers[i].take(trace);
}

/* Appends a C++ function's name without its result, its templates' arguments and its parameters.
 * An angle bracket within round ones, as in <(1 > 2)>, closes nothing. */
static void append_type(struct buffer *type, struct text name)
{
    static const char anonymous[] = "(anonymous namespace)::";
    int angles = 0, rounds = 0;
    for (; name.length; name = text_after(name, 1)) {
        while (text_starts(name, anonymous) && name.length > strlen(anonymous))
            name = text_after(name, strlen(anonymous));
        const char c = name.at[0];
        if (c == '(' && !angles)
            break;
        if (c == '(' || (c == ')' && rounds))
            rounds += c == '(' ? 1 : -1;
        else if (!rounds && (c == '<' || (c == '>' && angles)))
            angles += c == '<' ? 1 : -1;
        else if (!angles)
            buffer_add_char(type, c);
        if (text_is(buffer_text(type), "void ") ||
            text_is(buffer_text(type), "std::enable_if::type "))
            type->length = 0;
    }
}

void gpu_finish(struct trace *trace)
{
    struct buffer room = { 0 };
    trace->types = groups_new(1, 0);
    for (size_t i = 0; i < activity_trait_count(&trace->activity); i++) {
        struct task_traits *traits = activity_traits(&trace->activity, i);
        room.length = 0;
        append_type(&room, value_text(traits->name));
        const struct value type = text_value(text_trim(buffer_text(&room)));
        traits->type = known(type)
                           ? *groups_key(trace->types, groups_get(trace->types, &type, NULL))
                           : traits->name;
    }
    buffer_free(&room);
}
