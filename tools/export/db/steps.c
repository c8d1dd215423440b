/* steps.c - derives steps from the main database, for a capture that has no step trace.
 * Holds the timeline. */
#include "../derived_steps.h"
#include "../sources.h"
#include "device.h"

static void add_tasks(struct occupancy *occupancy, const struct timeline *timeline,
                      const char *path)
{
    struct value kernel[KERNEL_COLUMN_COUNT] = { 0 };
    for (size_t i = 0; i < timeline->tasks.count; i++) {
        const struct task task = timeline_task(timeline, i);
        kernel[COL_DEVICE] = id_value(task.queue.device);
        kernel[KERNEL_STEP] = task.window ? integer_value(task.window->step) : UNKNOWN;
        kernel[KERNEL_NAME] = task.operation->traits[TRAIT_NAME];
        kernel[KERNEL_TYPE] = task.operation->traits[TRAIT_TYPE];
        kernel[KERNEL_CORE] = task.operation->traits[TRAIT_CORE];
        kernel[KERNEL_START] = integer_value(task.start);
        kernel[KERNEL_DURATION] = integer_value(task.end - task.start);
        occupancy_add(occupancy, &(struct record){ kernel, path, i + 1 });
    }
}

/* Like the profiler's, the step trace has no row for the tasks outside its steps. */
void read_database_steps(struct job *job)
{
    struct device_tables *tables =
        device_tables_fetch(job->file, (struct device_request){ DETAIL_STEPS });
    if (!tables)
        return;
    const struct timeline *timeline = &tables->timeline;
    struct occupancy *occupancy = occupancy_new(false);
    struct marked_steps on_host = { 0 };
    for (size_t i = 0; i < timeline->windows.count; i++) {
        const struct window *window = &timeline->windows.items[i];
        APPEND(&on_host, (struct marked_step){ window->step, window->host_start });
    }
    add_tasks(occupancy, timeline, job->file->name);
    emit_derived_steps(job, occupancy, &on_host, false);
    free(on_host.items);
    device_tables_give_back(tables);
}
