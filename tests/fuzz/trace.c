/* trace.c - the reader of traces and the launch chain. Any bytes give tasks in order, with valid
 * text. A trace that was invented here, however it was shuffled, thinned, cut or given repeated
 * ids, never puts a kernel down to another's operator: kernel 7 has aten::7, or none. */
#include "events.h"

#include "../../tools/export/trace/trace.h"

#include <zlib.h>

/* An invented trace starts with a checksum of the rest, which the fuzzer's changes break. */
#define SEAL "{\"seal\":\"%08lx\","
enum { SEAL_LENGTH = sizeof "{\"seal\":\"01234567\"," - 1 };

static char *seal_of(struct text rest)
{
    return format(SEAL, crc32(0, (const Bytef *)rest.at, (uInt)rest.length));
}

static bool is_sealed(struct text input)
{
    if (input.length < SEAL_LENGTH)
        return false;
    char *seal = seal_of(text_after(input, SEAL_LENGTH));
    const bool is = text_starts(input, seal);
    free(seal);
    return is;
}

static void check_kernel(const struct value *kernel, bool is_invented, bool is_intact)
{
    for (size_t i = 0; i < KERNEL_COLUMN_COUNT; i++)
        CHECK(utf8_valid(value_text(kernel[i])));
    CHECK(!known(kernel[KERNEL_ISSUE]) ||
          kernel[KERNEL_ISSUE].integer <= kernel[KERNEL_LAUNCH].integer);
    CHECK(!is_intact || known(kernel[KERNEL_OP]));
    if (is_invented && known(kernel[KERNEL_OP]))
        CHECK(text_equal(text_after(value_text(kernel[KERNEL_OP]), strlen("aten::")),
                         text_after(value_text(kernel[KERNEL_NAME]), strlen("kernel"))));
}

/* Returns the number of tasks. */
static size_t check_as(struct text input, bool is_of_gpu, bool is_invented, bool is_intact)
{
    struct trace trace = { .activity.needs = NEEDS_CALLS - 1, .is_of_gpu = is_of_gpu };
    struct source *source = source_from_memory(input, "trace");
    trace_read(&trace, source);
    trace_finish(&trace, "trace");
    const struct device_task *tasks = trace.activity.tasks.items;
    const size_t count = trace.activity.tasks.count;
    for (size_t i = 0; i < count; i++) {
        struct value kernel[KERNEL_COLUMN_COUNT] = { 0 };
        CHECK(tasks[i].start <= tasks[i].end && (!i || tasks[i - 1].start <= tasks[i].start));
        activity_fill_kernel(&trace.activity, &tasks[i], kernel);
        check_kernel(kernel, is_invented, is_intact);
    }
    trace_free(&trace);
    source_close(source);
    return count;
}

enum { KERNELS = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text input = { (const char *)data, size };
    const bool is_invented = is_sealed(input);
    const bool is_intact = is_invented && text_contains(input, "intact");
    struct buffer messages = { 0 };
    diag_hold(&messages);
    const size_t count = check_as(input, false, is_invented, is_intact) +
                         check_as(input, true, is_invented, is_intact);
    CHECK(!is_intact || (count == KERNELS && !messages.length));
    check_skimming(input);
    diag_hold(NULL);
    buffer_free(&messages);
    return 0;
}

struct events {
    char **items;
    size_t count, capacity;
};

#define ADD(events, phase, thread, start, more, ...)                                        \
    APPEND(events, format("{\"ph\":\"" phase "\",\"pid\":1,\"tid\":%d,\"ts\":%d," more "}", \
                          thread, start, __VA_ARGS__))

enum way { ON_GPU, BY_CALL, BY_ARROW, WAY_COUNT };

/* Operators run on thread 1, the queue on thread 2, and kernels on stream 3. */
static void add_kernel(struct events *events, enum way way, int n, int link, int job)
{
    const int time = 100 * n;
    ADD(events, "X", 1, time, "\"dur\":50,\"cat\":\"cpu_op\",\"name\":\"aten::%d\",\"args\":{%s}",
        n,
        way == ON_GPU ? "\"Input Dims\":[[2,3],[[4]],[]]"
                      : "\"Call stack\":\"a.py(1): f;\\r\\nb\"");
    if (way == ON_GPU) {
        ADD(events, "X", 1, time + 1,
            "\"dur\":5,\"cat\":\"cuda_runtime\",\"args\":{\"correlation\":%d}", link);
        ADD(events, "X", 3, time + 150,
            "\"dur\":9,\"cat\":\"kernel\",\"name\":\"kernel%d\",\"args\":{\"correlation\":%d}", n,
            link);
        return;
    }
    ADD(events, "X", 1, time + 1, "\"dur\":2,\"cat\":\"enqueue\",\"args\":{\"correlation_id\":%d}",
        job);
    ADD(events, "X", 2, time + 110,
        "\"dur\":20,\"cat\":\"dequeue\",\"args\":{\"correlation_id\":%d}", job);
    ADD(events, "X", 3, time + 150,
        "\"dur\":9,\"name\":\"kernel%d\",\"args\":{\"Task Type\":\"AI_CORE\",\"connection_id\":%d}",
        n, link);
    if (way == BY_CALL) {
        ADD(events, "X", 2, time + 115,
            "\"dur\":5,\"name\":\"Node@launch\",\"args\":{\"connection_id\":%d}", link);
    } else {
        ADD(events, "s", 2, time + 115, "\"cat\":\"HostToDevice\",\"id\":\"%d\"", link);
        ADD(events, "f", 3, time + 150, "\"cat\":\"HostToDevice\",\"id\":\"%d\"", link);
    }
}

static void invent_launches(struct buffer *whole, uint64_t seed)
{
    enum { INTACT, REPEATS_LINK, REPEATS_JOB, THINNED, CUT, HARM_COUNT };
    const enum way way = (enum way)random_below(&seed, WAY_COUNT);
    const size_t harm = random_below(&seed, HARM_COUNT);
    struct events events = { 0 };
    for (int n = 0; n < KERNELS; n++)
        add_kernel(&events, way, n, harm == REPEATS_LINK ? n / 2 : n,
                   harm == REPEATS_JOB ? n / 2 : n);

    struct buffer rest = { 0 };
    buffer_printf(&rest, "%s\"traceEvents\":[{}", harm == INTACT ? "\"intact\":1," : "");
    while (events.count) {
        char **event = &events.items[random_below(&seed, events.count)];
        if (harm != THINNED || random_below(&seed, 5))
            buffer_printf(&rest, ",%s", *event);
        free(*event);
        *event = events.items[--events.count];
    }
    buffer_add_string(&rest, "]}");
    rest.length -= harm == CUT ? random_below(&seed, rest.length) : 0;

    char *seal = seal_of(buffer_text(&rest));
    buffer_printf(whole, "%s%s", seal, buffer_string(&rest));
    free(seal);
    free(events.items);
    buffer_free(&rest);
}

size_t fuzz_invent(uint8_t *to, size_t room, uint64_t seed)
{
    struct buffer text = { 0 };
    if (random_below(&seed, 2))
        invent_launches(&text, seed);
    else
        invent_odd_events(&text, &seed);
    return hand_over(&text, to, room);
}
