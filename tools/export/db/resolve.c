/* resolve.c - gives a timeline's tasks their texts, and leaves those that the profiler's text files
 * would list. */
#include "timeline.h"

/* No operation is looked up any more, so its key can change. */
static void resolve_operation(struct timeline *timeline, struct operation *operation)
{
    struct value *traits = (struct value *)groups_key(timeline->operations, operation);
    operation->traits = traits;
    timeline->has_states |= known(traits[TRAIT_STATE]);
    for (enum trait trait = 0; trait < TRAIT_BLOCK_DIM; trait++)
        if (!holds_text(traits[trait]))
            traits[trait] = names_find(timeline->strings, traits[trait]);
    traits[TRAIT_CORE] = core_name(traits[TRAIT_CORE]);

    struct value kernel[KERNEL_COLUMN_COUNT] = { [KERNEL_BLOCK_DIM] = traits[TRAIT_BLOCK_DIM],
                                                 [KERNEL_MIX_BLOCK_DIM] =
                                                     traits[TRAIT_MIX_BLOCK_DIM] };
    clear_none_values(&kind_kernels, kernel);
    traits[TRAIT_BLOCK_DIM] = kernel[KERNEL_BLOCK_DIM];
    traits[TRAIT_MIX_BLOCK_DIM] = kernel[KERNEL_MIX_BLOCK_DIM];

    operation->input_shapes = shape_value(&timeline->arena, value_text(traits[TRAIT_INPUT_SHAPES]));
    operation->output_shapes =
        shape_value(&timeline->arena, value_text(traits[TRAIT_OUTPUT_SHAPES]));
    operation->listing = (enum listing)traits[OPERATION_LISTING].integer;
    operation->is_hidden = operation->listing == LISTED_AS_COMPUTE &&
                           task_is_hidden(traits[TRAIT_NAME], traits[TRAIT_CORE]);
}

static bool overlap(const struct timeline *timeline, size_t first, size_t second)
{
    const struct packed_task *tasks = timeline->tasks.items;
    return timeline_device(timeline, first) == timeline_device(timeline, second) &&
           tasks[first].start <= tasks[second].end && tasks[second].start <= tasks[first].end;
}

/* Finds the scheduled operations that have run while no collective did. */
static void find_lone_runs(struct timeline *timeline)
{
    const struct packed_task *tasks = timeline->tasks.items;
    const size_t count = timeline->tasks.count;
    size_t longest = NOT_FOUND, next = 0; /* collectives before and after */
    for (size_t i = 0; i < count; i++) {
        struct operation *operation = timeline_operation(timeline, i);
        if (is_collective(operation) &&
            (longest == NOT_FOUND || tasks[longest].end < tasks[i].end ||
             timeline_device(timeline, longest) != timeline_device(timeline, i)))
            longest = i;
        if (operation->listing != LISTED_AS_SCHEDULE)
            continue;
        while (next < count && (next < i || !is_collective(timeline_operation(timeline, next))))
            next++;
        if (!(longest != NOT_FOUND && overlap(timeline, longest, i)) &&
            !(next < count && overlap(timeline, next, i)))
            operation->has_run_alone = true;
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
    size_t kept = 0;
    for (size_t i = 0; i < timeline->tasks.count; i++)
        if (!timeline_operation(timeline, i)->is_hidden)
            timeline->tasks.items[kept++] = timeline->tasks.items[i];
    timeline->tasks.count = kept;
    find_lone_runs(timeline);
    for (size_t i = 0; i < groups_count(timeline->operations); i++)
        mark_carrier(groups_block(timeline->operations, i));
}
