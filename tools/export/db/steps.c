/* steps.c - derives steps from the main database, for a capture that has no step trace.
 * Holds the timeline. */
#include "../sources.h"
#include "timeline.h"

struct derivation {
    struct job *job;
    struct groups *host_starts; /* by device and step */
};

static void add_tasks(struct occupancy *occupancy, const struct timeline *timeline,
                      const char *path)
{
    struct value kernel[KERNEL_COLUMN_COUNT] = { 0 };
    for (size_t i = 0; i < timeline->tasks.count; i++) {
        const struct task *task = &timeline->tasks.items[i];
        kernel[COL_DEVICE] = id_value(task->device);
        kernel[KERNEL_STEP] = task->window ? integer_value(task->window->step) : UNKNOWN;
        kernel[KERNEL_NAME] = task->operation->traits[TRAIT_NAME];
        kernel[KERNEL_TYPE] = task->operation->traits[TRAIT_TYPE];
        kernel[KERNEL_CORE] = task->operation->traits[TRAIT_CORE];
        kernel[KERNEL_START] = integer_value(task->start);
        kernel[KERNEL_DURATION] = integer_value(task->end - task->start);
        occupancy_add(occupancy, &(struct record){ kernel, path, i + 1 });
    }
}

static struct groups *index_host_starts(const struct timeline *timeline)
{
    struct groups *starts = groups_new(2, sizeof(int64_t));
    for (size_t i = 0; i < timeline->windows.count; i++) {
        const struct window *window = &timeline->windows.items[i];
        const struct value key[] = { id_value(window->device), integer_value(window->step) };
        *(int64_t *)groups_get(starts, key, NULL) = window->host_start;
    }
    return starts;
}

/* Like the profiler's, the step trace has no row for the tasks outside its steps. */
static void emit_step(void *context, const struct derived_step *step)
{
    const struct derivation *derivation = context;
    if (step->outside)
        return;
    struct value *record = job_record(derivation->job);
    memcpy(record, step->record, sizeof step->record);

    const struct value key[] = { record[COL_DEVICE], record[STEP_STEP] };
    const int64_t *host_start = groups_find(derivation->host_starts, key, NULL);
    if (host_start)
        record[STEP_PREPARING] = integer_value(checked_subtract(step->start, *host_start));
    job_emit(derivation->job);
}

void read_database_steps(struct job *job)
{
    const struct timeline_request request = { .steps = true, .threads = job->threads };
    struct timeline timeline;

    if (timeline_load(&timeline, job->file, request)) {
        struct derivation derivation = { job, index_host_starts(&timeline) };
        struct occupancy *occupancy = occupancy_new(false);
        add_tasks(occupancy, &timeline, job->file->name);
        occupancy_visit(occupancy, &(struct occupancy_visitor){ &derivation, .step = emit_step });
        occupancy_warn_of_fused(occupancy);
        occupancy_free(occupancy);
        groups_free(derivation.host_starts);
    }
    timeline_free(&timeline);
}
