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

/* A record has only its core to say that the task was listed among the collectives' helpers. */
static void mark_carrier(struct timeline *timeline, const struct task *task, bool in_collective)
{
    struct value *traits =
        ((struct operation *)groups_block(timeline->operations, task->operation->number))->traits;
    traits[TRAIT_CORE] = core_of_scheduled(traits[TRAIT_NAME], traits[TRAIT_TYPE],
                                           traits[TRAIT_CORE], in_collective);
}

static void mark_carriers(struct timeline *timeline)
{
    const struct task *collective = NULL, *scheduled = NULL; /* the last of each to end so far */
    for (size_t i = 0; i < timeline->tasks.count; i++) {
        const struct task *task = &timeline->tasks.items[i];
        const enum listing listing = task->operation->listing;
        if (listing == LISTED_AS_COMPUTE)
            continue;
        const struct task **own = listing == LISTED_AS_SCHEDULE ? &scheduled : &collective;
        const struct task *other = listing == LISTED_AS_SCHEDULE ? collective : scheduled;
        const bool meet = other && other->device == task->device && other->end >= task->start;
        if (listing == LISTED_AS_SCHEDULE || meet)
            mark_carrier(timeline, listing == LISTED_AS_SCHEDULE ? task : other, meet);
        if (!*own || (*own)->device != task->device || (*own)->end < task->end)
            *own = task;
    }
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
    mark_carriers(timeline);
}
