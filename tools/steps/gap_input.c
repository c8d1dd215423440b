/* gap_input.c - kernels, and the events and calls beside them. Holds no record itself. */
#include "gap_input.h"

enum { KERNELS, EVENTS, CALLS, KIND_COUNT };

struct reading {
    struct input *input;
    struct occupancy *occupancy;
    struct consumer consumers[KIND_COUNT];
    bool has_kernels;
};

static void take_kernel(void *context, const struct record *record)
{
    struct reading *reading = context;
    occupancy_add(reading->occupancy, record);
    reading->has_kernels = true;
}

static bool pass_over(void *context, const struct layout *layout)
{
    (void)context;
    (void)layout;
    return false;
}

static void init_schema(struct schema *schema, const struct kind *kind, bool by_dir)
{
    schema_init(schema, kind);
    SCHEMA_WANT(schema, COL_RANK, COL_CAPTURE, COL_DEVICE);
    schema->wanted[COL_DIR] = by_dir;
}

static void want_kernels(struct input *input, struct schema *kernels, struct gap_needs needs)
{
    occupancy_want(kernels);
    kernels->wanted[KERNEL_STREAM] = needs.events;
    kernels->wanted[KERNEL_OP] = needs.op;
    kernels->wanted[KERNEL_SOURCE] = needs.source;
    kernels->wanted[KERNEL_ISSUE] = needs.issues;
    kernels->wanted[KERNEL_LAUNCH] = needs_launches(needs);
    for (size_t column = KERNEL_OP; column < KERNEL_COLUMN_COUNT; column++)
        if (kernels->wanted[column] && !needs.is_incidental)
            input_expect(input, kernels->columns[column].name);
}

/* The selection is among the kernels: of the other kinds, only whole ranks are left out. A file of
 * one kind may be a pipe, so it is read once, as whichever kind it turns out to be. */
static void read_several_kinds(struct reading *reading, const struct selection *selection)
{
    const struct selection ranks = { .ranks = selection->ranks };
    struct consumer *consumers = reading->consumers;
    input_ask(reading->input, (struct input_request){ consumers, 1, .from = ASK_PROFILES });
    for (size_t i = EVENTS; i < KIND_COUNT; i++)
        if (consumers[i].take)
            input_ask(reading->input, (struct input_request){ &consumers[i], 1, &ranks,
                                                              ASK_PROFILES, .may_lack = true });

    struct late_selection late = { selection_without(*selection, ranks), consumers[KERNELS] };
    consumers[KERNELS] = late_selection_open(&late);
    input_ask(reading->input,
              (struct input_request){ consumers, KIND_COUNT, &ranks, ASK_FILES_OF_ONE_KIND });
    late_selection_close(&late);
    if (!reading->has_kernels && !diag_failed() && selection_is_empty(selection))
        diag_warn("the input has no kernels, and so no gaps");
}

struct occupancy *read_gap_input(const struct options *options, struct gap_needs needs,
                                 struct causes *causes)
{
    const bool is_plain = !needs.op && !needs.source && !needs_launches(needs);
    struct schema kernels, events, calls;
    init_schema(&kernels, &kind_kernels, needs.dir);
    init_schema(&events, &kind_device_events, needs.dir);
    init_schema(&calls, &kind_calls, needs.dir);
    struct reading reading = {
        input_open(options, needs.events || needs.calls ? INPUT_ASKED_AGAIN : INPUT_ASKED_ONCE),
        is_plain ? occupancy_new(needs.names) : occupancy_new_with_launches(needs.names),
        { [KERNELS] = { &kernels, &reading, .take = take_kernel },
          [EVENTS] = { &events, .begin = pass_over },
          [CALLS] = { &calls, .begin = pass_over } },
    };
    want_kernels(reading.input, &kernels, needs);
    if (needs.events)
        reading.consumers[EVENTS] = causes_event_consumer(causes, &events);
    if (needs.calls)
        reading.consumers[CALLS] = causes_call_consumer(causes, &calls);

    if (!is_plain && (options->path_count > 1 || input_has_profile(reading.input)))
        read_several_kinds(&reading, &options->selection);
    else
        input_ask(reading.input, (struct input_request){ reading.consumers, 1 });
    input_close(reading.input);
    schema_free(&kernels);
    schema_free(&events);
    schema_free(&calls);
    return reading.occupancy;
}
