/* resolve.c - gives a timeline's tasks their texts and counters, once every table is read, and
 * leaves those that the profiler's text files would list. */
#include "counters.h"
#include "timeline.h"

static void resolve_operation(struct timeline *timeline, struct operation *operation)
{
    const struct value *key = groups_key(timeline->operations, operation);
    struct value *traits = operation->traits;
    for (enum trait trait = 0; trait < TRAIT_BLOCK_DIM; trait++)
        traits[trait] =
            holds_text(key[trait]) ? key[trait] : names_find(timeline->strings, key[trait]);
    traits[TRAIT_CORE] = core_name(traits[TRAIT_CORE]);

    struct value kernel[KERNEL_COLUMN_COUNT] = {
        [KERNEL_BLOCK_DIM] = key[TRAIT_BLOCK_DIM], [KERNEL_MIX_BLOCK_DIM] = key[TRAIT_MIX_BLOCK_DIM]
    };
    clear_none_values(&kind_kernels, kernel);
    traits[TRAIT_BLOCK_DIM] = kernel[KERNEL_BLOCK_DIM];
    traits[TRAIT_MIX_BLOCK_DIM] = kernel[KERNEL_MIX_BLOCK_DIM];

    operation->input_shapes = shape_value(&timeline->arena, value_text(traits[TRAIT_INPUT_SHAPES]));
    operation->output_shapes =
        shape_value(&timeline->arena, value_text(traits[TRAIT_OUTPUT_SHAPES]));
    operation->listing = (enum listing)key[OPERATION_LISTING].integer;
    operation->is_hidden = operation->listing == LISTED_AS_COMPUTE &&
                           task_is_hidden(traits[TRAIT_NAME], traits[TRAIT_CORE]);
}

static struct operation *operation_of_task(struct timeline *timeline, const struct task *task)
{
    return groups_block(timeline->operations, task->operation->number);
}

static bool overlap(const struct task *a, const struct task *b)
{
    return a->device == b->device && a->start <= b->end && b->start <= a->end;
}

/* Finds the scheduled operations that have run while no collective did. */
static void find_lone_runs(struct timeline *timeline)
{
    const struct task *end = timeline->tasks.items + timeline->tasks.count;
    const struct task *longest = NULL,
                      *next = timeline->tasks.items; /* collectives before and after */
    for (const struct task *task = timeline->tasks.items; task < end; task++) {
        if (task->operation->listing == LISTED_AS_COLLECTIVE &&
            (!longest || longest->device != task->device || longest->end < task->end))
            longest = task;
        if (task->operation->listing != LISTED_AS_SCHEDULE)
            continue;
        while (next < end && (next < task || next->operation->listing != LISTED_AS_COLLECTIVE))
            next++;
        if (!(longest && overlap(longest, task)) && !(next < end && overlap(next, task)))
            operation_of_task(timeline, task)->has_run_alone = true;
    }
}

/* A record has only its core to say that its task was listed among the collectives' helpers. */
static void mark_carrier(struct operation *operation)
{
    struct value *traits = operation->traits;
    if (operation->listing == LISTED_AS_SCHEDULE)
        traits[TRAIT_CORE] = core_of_scheduled(traits[TRAIT_NAME], traits[TRAIT_TYPE],
                                               traits[TRAIT_CORE], operation->has_run_alone);
}

void timeline_resolve(struct timeline *timeline)
{
    for (size_t i = 0; i < groups_count(timeline->operations); i++)
        resolve_operation(timeline, groups_block(timeline->operations, i));
    if (timeline->counters)
        counters_resolve(timeline->counters, timeline->strings);

    size_t kept = 0;
    for (size_t i = 0; i < timeline->tasks.count; i++) {
        struct task task = timeline->tasks.items[i];
        task.run = timeline->counters ? counters_take_run(timeline->counters, task.id) : NO_RUN;
        if (!task.operation->is_hidden)
            timeline->tasks.items[kept++] = task;
    }
    timeline->tasks.count = kept;
    if (kept)
        find_lone_runs(timeline);
    for (size_t i = 0; i < groups_count(timeline->operations); i++)
        mark_carrier(groups_block(timeline->operations, i));
}
