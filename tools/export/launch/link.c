/* link.c - gives each task its launch and its step. A doubtful link is left out. */
#include "activity.h"

static void drop_unwanted(struct activity *activity)
{
    size_t kept = 0;
    for (size_t i = 0; i < activity->tasks.count; i++)
        if (activity_traits(activity, activity->tasks.items[i].traits)->sort)
            activity->tasks.items[kept++] = activity->tasks.items[i];
    activity->tasks.count = kept;
}

/* How often a graph's task has been met; NULL for any other task. Each replay repeats the ids with
 * which the task was captured, so they lead to a launch that is not the replay's. */
static size_t *runs_of(struct groups *runs, const struct activity *activity,
                       const struct device_task *task)
{
    const struct task_traits *traits = activity_traits(activity, task->traits);
    /* Each run of a collective has a name of its own. */
    const struct value key[] = { integer_value(task->link),
                                 traits->sort == TASK_COLLECTIVE ? UNKNOWN
                                                                 : integer_value(task->traits),
                                 integer_value(task->number) };
    return traits->is_in_graph ? groups_get(runs, key, NULL) : NULL;
}

/* Returns how many tasks met a repeated id. */
static size_t find_launches(struct activity *activity, struct detour detour)
{
    struct device_task *tasks = activity->tasks.items;
    struct groups *all_runs = groups_new(3, sizeof(size_t));
    for (size_t i = 0; i < activity->tasks.count; i++) {
        size_t *runs = runs_of(all_runs, activity, &tasks[i]);
        if (runs)
            ++*runs;
    }

    size_t ambiguous = 0;
    for (size_t i = 0; i < activity->tasks.count; i++) {
        const size_t *runs = runs_of(all_runs, activity, &tasks[i]);
        if (runs && *runs > 1)
            continue;
        const struct host_point *call = point_with_id(&activity->host.calls, tasks[i].link);
        if (!call && detour.find)
            call = detour.find(detour.context, &tasks[i]);
        bool is_ambiguous = call && call->is_ambiguous;
        if (point_is_sure(call))
            tasks[i].launch = host_follow(&activity->host, call, &is_ambiguous);
        ambiguous += is_ambiguous;
    }
    groups_free(all_runs);
    return ambiguous;
}

static int compare_tasks(const void *left, const void *right, void *activity)
{
    const struct device_task *a = left, *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    if (a->end != b->end)
        return COMPARE(a->end, b->end);
    const struct task_traits *first = activity_traits(activity, a->traits);
    const struct task_traits *second = activity_traits(activity, b->traits);
    const int order = value_compare(first->stream, second->stream);
    return order ? order : value_compare(first->name, second->name);
}

static bool was_issued(const struct device_task *task)
{
    return task->launch.issuer != NO_THREAD;
}

/* The device lags behind the host, so the step in which a task starts may be a later one than its
 * own. It is no later than that of the next task with a launch, nor earlier than the one before. */
static int64_t step_between(int64_t at_start, const struct device_task *before,
                            const struct device_task *after)
{
    if (before && after && before->step == after->step)
        return before->step;
    if (at_start == NO_STEP)
        return NO_STEP;
    if (after && after->step != NO_STEP && at_start > after->step)
        return after->step;
    return before ? MAX(at_start, before->step) : at_start;
}

static void guess_steps(struct activity *activity)
{
    struct device_task *tasks = activity->tasks.items;
    const struct device_task *before = NULL;
    for (size_t i = 0, next = 0; i < activity->tasks.count; i++) {
        while (next < activity->tasks.count && (next < i || !was_issued(&tasks[next])))
            next++;
        const struct device_task *after = next < activity->tasks.count ? &tasks[next] : NULL;
        /* What precedes every launch was launched before the capture, unless a graph ran it. */
        if (next == i)
            before = after;
        else if (before || !after || activity_traits(activity, tasks[i].traits)->is_in_graph)
            tasks[i].step = step_between(step_at(&activity->steps, tasks[i].start), before, after);
    }
}

static void find_steps(struct activity *activity)
{
    marked_steps_sort(&activity->steps);
    for (size_t i = 0; i < activity->tasks.count; i++) {
        struct device_task *task = &activity->tasks.items[i];
        task->step = was_issued(task) ? step_at(&activity->steps, task->launch.issue) : NO_STEP;
    }
    if (activity->steps.count && activity->may_lack_links)
        guess_steps(activity);
}

void activity_link(struct activity *activity, struct detour detour, const char *path)
{
    drop_unwanted(activity);
    host_index_launches(&activity->host);
    const size_t ambiguous = activity->needs & NEEDS_LAUNCHES ? find_launches(activity, detour) : 0;
    if (ambiguous)
        diag_warn(
            "%s: ids are repeated, as where traces were merged, so %zu of %zu tasks cannot be "
            "followed back to the host",
            path, ambiguous, activity->tasks.count);
    merge_sort(activity->tasks.items, activity->tasks.count,
               (struct ordering){ sizeof *activity->tasks.items, compare_tasks, activity });
    find_steps(activity);
}
