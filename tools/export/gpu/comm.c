/* comm.c - the kernels of NCCL and its kin, as communication operations. */
#include "gpu.h"

#include <inttypes.h>

/* The key of trace->collectives. Older traces have none of it. */
enum { KEY_OP, KEY_GROUP, KEY_GROUP_ID, KEY_GROUP_SIZE, KEY_COUNT };

bool gpu_names_a_collective(struct text kernel)
{
    kernel = without_prefix(kernel, "void ");
    return text_starts(kernel, "nccl") || text_starts(kernel, "rccl") ||
           text_starts(kernel, "msccl");
}

/* By the names of c10::ScalarType; 0 for any other. */
static int64_t size_of_element(struct text type)
{
    static const char *const by_size[] = { [1] = "Byte Char Bool",
                                           [2] = "Half BFloat16 Short UInt16",
                                           [4] = "Float Int UInt32",
                                           [8] = "Double Long UInt64 ComplexFloat" };
    for (size_t size = 1; size < COUNT_OF(by_size); size++)
        if (list_has(by_size[size], ' ', type))
            return (int64_t)size;
    return text_starts(type, "Float8_");
}

/* The groups that split_group makes of one all get the same name, so the first rank is added. */
static struct value id_of_group(struct buffer *room, struct text name, struct text ranks)
{
    ranks = without_prefix(ranks, "[");
    ranks.length = skip_digits(ranks, 0);
    if (!name.length || !ranks.length || text_is(ranks, "0"))
        return text_value(name);
    buffer_printf(room, "%.*s@%.*s", TEXT_ARGS(name), TEXT_ARGS(ranks));
    return text_value(buffer_text(room));
}

void gpu_take_collective(struct trace *trace, struct task_traits traits)
{
    const struct event *event = &trace->event;
    struct buffer id = { 0 };
    const struct value key[KEY_COUNT] = {
        text_value(event_text(event, ARG_COLLECTIVE)), text_value(event_text(event, ARG_GROUP)),
        id_of_group(&id, event_text(event, ARG_GROUP_ID), event_text(event, ARG_GROUP_RANKS)),
        event_integer(event, ARG_GROUP_SIZE)
    };
    if (!trace->collectives)
        trace->collectives = groups_new(KEY_COUNT, 0);
    traits.collective = groups_key(trace->collectives, groups_get(trace->collectives, key, NULL));
    buffer_free(&id);

    const int64_t size = size_of_element(event_text(event, ARG_ELEMENT_TYPE));
    struct value bytes = event_integer(event, ARG_ELEMENTS);
    if (!size || __builtin_mul_overflow(bytes.integer, size, &bytes.integer))
        bytes = UNKNOWN;
    trace_add_task(trace, traits, bytes);
}

void gpu_naming_free(struct gpu_naming *naming)
{
    groups_free(naming->counts);
    buffer_free(&naming->name);
}

/* The operation in a name such as _allgather_base or ncclKernel_AllReduce_RING_LL_Sum_float, as
 * HCCL spells it, so that a port compares with its original. Else the name. */
static struct value operation_in(struct value name)
{
    static const char *const spellings[][2] = { { "allreduce", "allReduce" },
                                                { "all_reduce", "allReduce" },
                                                { "allgather", "allGather" },
                                                { "all_gather", "allGather" },
                                                { "reducescatter", "reduceScatter" },
                                                { "reduce_scatter", "reduceScatter" },
                                                { "all_to_allv", "alltoallv" },
                                                { "all_to_all", "alltoall" },
                                                { "alltoall", "alltoall" },
                                                { "broadcast", "broadcast" },
                                                { "reduce", "reduce" },
                                                { "sendrecv", "SendRecv" },
                                                { "recv", "receive" } };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text_contains_nocase(value_text(name), spellings[i][0]))
            return string_value(spellings[i][1]);
    return name;
}

/* The kernel SendRecv also does all-to-all, gather and scatter, so its name alone says nothing. */
static struct value kind_of(struct text op, struct text type)
{
    if (!op.length && text_contains(type, "SendRecv"))
        return UNKNOWN;
    const bool is_p2p = text_contains_nocase(op, "send") || text_contains_nocase(op, "recv") ||
                        (text_is(op, "coalesced") && text_contains(type, "SendRecv"));
    return string_value(is_p2p ? "p2p" : "collective");
}

/* The n-th collective of a group in a step is the same one on every member, so that is its name.
 * Nothing pairs a send with its receive, or says how many ran before the first step. */
static struct value name_of(struct gpu_naming *naming, const struct value *record,
                            bool is_countable)
{
    if (!is_countable || !known(record[COMM_GROUP_ID]) ||
        !text_is(value_text(record[COMM_KIND]), "collective"))
        return UNKNOWN;
    if (!naming->counts)
        naming->counts = groups_new(3, sizeof(int64_t));
    int64_t *count = groups_get(naming->counts, record,
                                (const size_t[]){ COL_DEVICE, COMM_STEP, COMM_GROUP_ID });
    naming->name.length = 0;
    buffer_printf(&naming->name, "%.*s_%" PRId64, TEXT_ARGS(value_text(record[COMM_OP])),
                  (*count)++);
    return text_value(buffer_text(&naming->name));
}

void gpu_describe_collective(struct gpu_naming *naming, const struct trace *trace,
                             const struct device_task *task, struct value *record)
{
    const struct task_traits *traits = activity_traits(&trace->activity, task->traits);
    const struct value *key = traits->collective;
    const struct text type = value_text(traits->type);
    record[COMM_KIND] = kind_of(value_text(key[KEY_OP]), type);
    record[COMM_OP] = operation_in(known(key[KEY_OP]) ? key[KEY_OP] : traits->type);
    record[COMM_GROUP] =
        text_is(value_text(key[KEY_GROUP]), "undefined") ? UNKNOWN : key[KEY_GROUP];
    record[COMM_GROUP_ID] = key[KEY_GROUP_ID];
    record[COMM_GROUP_SIZE] = key[KEY_GROUP_SIZE];
    record[COMM_BYTES] = task_size(task);
    record[COMM_NAME] = name_of(naming, record,
                                task->step != NO_STEP || (!trace->activity.steps.count &&
                                                          task->launch.caller != NO_THREAD));
}
