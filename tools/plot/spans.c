/* spans.c - reads kernels, communication and calls as the activities of a timeline.
 * Holds a note on each capture. */
#include "chart.h"
#include "tracks.h"

#include <inttypes.h>

enum { USUAL_BUDGET = 100000 };
enum { KERNELS, COMM, CALLS, KINDS };

struct capture_note {
    bool has_kernels;
    /* A collective is both a row of kernels and a record of comm. The first to come is shown. */
    const struct kind *collectives_from;
};

struct spans {
    struct tracks *tracks;
    struct groups *notes;
    bool fills_in; /* comm is being read again, for the captures that have kernels */
    uint64_t records, untimed[KINDS];
};

static const struct kind *const kinds[KINDS] = { &kind_kernels, &kind_comm, &kind_calls };
static const size_t capture_columns[] = { COL_RANK, COL_CAPTURE, COL_DIR };

static void add(struct spans *spans, size_t kind, const struct activity *activity)
{
    spans->records++;
    if (known(activity->start) && known(activity->duration))
        tracks_add(spans->tracks, activity);
    else
        spans->untimed[kind]++;
}

static bool supplies_collectives(struct capture_note *note, const struct kind *kind)
{
    if (!note->collectives_from)
        note->collectives_from = kind;
    return note->collectives_from == kind;
}

static void take_kernel(void *context, const struct record *record)
{
    struct spans *spans = context;
    const struct value *kernel = record->values;
    const enum kernel_role role =
        kernel_role(kernel[KERNEL_NAME], kernel[KERNEL_TYPE], kernel[KERNEL_CORE]);
    struct capture_note *note = groups_get(spans->notes, kernel, capture_columns);

    note->has_kernels = true;
    if (role == KERNEL_COMMUNICATES && !supplies_collectives(note, &kind_kernels))
        return;
    add(spans, KERNELS,
        &(struct activity){ role == KERNEL_COMMUNICATES || role == KERNEL_CARRIES ? WORK_COMM
                                                                                  : WORK_COMPUTE,
                            kernel, .stream = kernel[KERNEL_STREAM], .step = kernel[KERNEL_STEP],
                            .start = kernel[KERNEL_START], .duration = kernel[KERNEL_DURATION],
                            .details = { [DETAIL_NAME] = kernel[KERNEL_NAME],
                                         [DETAIL_TYPE] = kernel[KERNEL_TYPE],
                                         [DETAIL_CORE] = kernel[KERNEL_CORE],
                                         [DETAIL_SHAPES] = kernel[KERNEL_INPUT_SHAPES] } });
}

static void take_operation(void *context, const struct record *record)
{
    struct spans *spans = context;
    const struct value *op = record->values;
    struct capture_note *note = groups_get(spans->notes, op, capture_columns);

    if ((spans->fills_in && !note->has_kernels) || !supplies_collectives(note, &kind_comm))
        return;
    add(spans, COMM,
        &(struct activity){ WORK_COMM, op, .step = op[COMM_STEP], .start = op[COMM_START],
                            .duration = op[COMM_ELAPSED],
                            .details = { [DETAIL_NAME] = op[COMM_NAME],
                                         [DETAIL_TYPE] = op[COMM_OP],
                                         [DETAIL_GROUP] = op[COMM_GROUP] } });
}

static void take_call(void *spans, const struct record *record)
{
    const struct value *call = record->values;

    add(spans, CALLS,
        &(struct activity){
            WORK_HOST, call, .thread = call[CALL_THREAD], .step = call[CALL_STEP],
            .start = call[CALL_START], .duration = call[CALL_DURATION],
            .details = { [DETAIL_NAME] = call[CALL_NAME], [DETAIL_LEVEL] = call[CALL_LEVEL] } });
}

static void want_columns(struct schema *schemas)
{
    for (size_t kind = 0; kind < KINDS; kind++) {
        schema_init(&schemas[kind], kinds[kind]);
        schema_want_list(&schemas[kind], capture_columns, COUNT_OF(capture_columns));
    }
    SCHEMA_WANT(&schemas[KERNELS], COL_DEVICE, KERNEL_STEP, KERNEL_STREAM, KERNEL_NAME, KERNEL_TYPE,
                KERNEL_CORE, KERNEL_START, KERNEL_DURATION, KERNEL_INPUT_SHAPES);
    SCHEMA_WANT(&schemas[COMM], COL_DEVICE, COMM_STEP, COMM_OP, COMM_NAME, COMM_GROUP, COMM_START,
                COMM_ELAPSED);
    SCHEMA_WANT(&schemas[CALLS], CALL_STEP, CALL_THREAD, CALL_LEVEL, CALL_NAME, CALL_START,
                CALL_DURATION);
}

static bool some_lack_collectives(const struct groups *notes)
{
    for (size_t i = 0; i < groups_count(notes); i++)
        if (!((const struct capture_note *)groups_block(notes, i))->collectives_from)
            return true;
    return false;
}

static void ask_profiles(struct input *input, const struct consumer *best_first, size_t count)
{
    input_ask(input,
              (struct input_request){ best_first, count, .from = ASK_PROFILES, .may_lack = true });
}

/* From a database, comm costs as much as kernels do, so it is read only where it adds something. */
static void read_operands(struct spans *spans, const struct options *options,
                          const struct consumer *consumers)
{
    struct input *input = input_open(options, INPUT_ASKED_AGAIN);

    ask_profiles(input, &consumers[KERNELS], 2); /* or else comm */
    spans->fills_in = true;
    if (some_lack_collectives(spans->notes))
        ask_profiles(input, &consumers[COMM], 1);
    spans->fills_in = false;
    ask_profiles(input, &consumers[CALLS], 1);
    /* Asked without may_lack, prof-export reports what is missing and how to collect it. */
    if (!spans->records && !diag_failed())
        input_ask(input, (struct input_request){ consumers, KINDS, .from = ASK_PROFILES });
    input_ask(input, (struct input_request){ consumers, KINDS, .from = ASK_FILES_OF_ONE_KIND });
    input_close(input);
}

void write_spans(const struct options *options, uint64_t budget, struct outfile *file)
{
    struct spans spans = { tracks_new(options, file),
                           groups_new(COUNT_OF(capture_columns), sizeof(struct capture_note)) };
    struct schema schemas[KINDS];
    const struct consumer consumers[KINDS] = {
        [KERNELS] = { &schemas[KERNELS], &spans, .take = take_kernel },
        [COMM] = { &schemas[COMM], &spans, .take = take_operation },
        [CALLS] = { &schemas[CALLS], &spans, .take = take_call },
    };

    want_columns(schemas);
    read_operands(&spans, options, consumers);
    for (size_t kind = 0; kind < KINDS; kind++)
        if (spans.untimed[kind])
            diag_warn("%" PRIu64 " records of %s have no start or no duration, and are left out",
                      spans.untimed[kind], kinds[kind]->name);
    if (spans.records || !diag_failed())
        tracks_write(spans.tracks, budget ? budget : USUAL_BUDGET);

    tracks_free(spans.tracks);
    groups_free(spans.notes);
    for (size_t kind = 0; kind < KINDS; kind++)
        schema_free(&schemas[kind]);
}
