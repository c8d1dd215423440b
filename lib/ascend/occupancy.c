/* occupancy.c - one sweep over each device's tasks, in the order of their starts.
 * Each moment belongs to the step of the task that started last. So no time is counted twice, and
 * the gap between two steps belongs to the earlier one, as it does in step_trace_time.csv. */
#include "occupancy.h"

#include "task.h"

#include <inttypes.h>

/* One device in one capture. */
struct track {
    size_t serial; /* from 1, in order of appearance, so that sorted input stays sorted */
    bool has_tasks, has_numbered_steps, has_collectives;
    uint64_t untimed; /* tasks without a start */
    char *first_untimed;
    char *path; /* of its first task, where nothing else tells the capture */
    bool has_several_paths;
};

struct step {
    struct track *track;
    const struct value *key;
    bool begun;
    int64_t start, end, length, computing, communicating, busy, bubble;
};

struct task {
    int64_t start, end;
    struct step *step;
    const struct task_label *label;
};

struct launched_task {
    struct task task;
    struct launch_times asked;
};

/* A label's key. The last three are part of it only where launches are kept. */
enum { LABEL_TYPE, LABEL_NAME, LABEL_ROLE, LABEL_OP, LABEL_SOURCE, LABEL_STREAM, LABEL_KEY_COUNT };

struct occupancy {
    struct groups *tracks, *steps, *labels;
    struct sorter *tasks;
    bool keeps_names, keeps_launches;
};

struct sweep {
    const struct occupancy_visitor *visitor;
    bool has_launches;
    struct step *step; /* NULL before a track's first task */
    int64_t now, computing_until, communicating_until;
    const struct task_label *last_to_end;
};

static const size_t step_key[] = { COL_RANK, COL_CAPTURE, COL_DEVICE, COL_DIR, KERNEL_STEP };

INLINE int compare_starts(const struct task *a, const struct task *b)
{
    int order = COMPARE(a->step->track->serial, b->step->track->serial);
    if (!order)
        order = COMPARE(a->start, b->start);
    if (!order)
        order = value_compare(a->step->key[STEP_STEP], b->step->key[STEP_STEP]);
    return order ? order : value_compare(a->label->type, b->label->type);
}

/* Ties are broken by every field that shows in the results, so input order cannot change them. */
static int compare_tasks(const void *left, const void *right)
{
    const struct task *a = left, *b = right;
    int order = compare_starts(a, b);
    if (!order)
        order = value_compare(a->label->name, b->label->name);
    return order ? order : COMPARE(a->end, b->end);
}

/* Names come last, so that showing them changes no gap's cause. */
static int compare_launched_tasks(const void *left, const void *right)
{
    const struct launched_task *a = left, *b = right;
    int order = compare_starts(&a->task, &b->task);
    if (!order)
        order = COMPARE(b->asked.launch, a->asked.launch);
    if (!order)
        order = COMPARE(b->asked.issue, a->asked.issue);
    if (!order)
        order = value_compare(a->task.label->op, b->task.label->op);
    if (!order)
        order = value_compare(a->task.label->stream, b->task.label->stream);
    if (!order)
        order = value_compare(a->task.label->source, b->task.label->source);
    return order ? order : compare_tasks(left, right);
}

void occupancy_want(struct schema *kernels)
{
    SCHEMA_WANT(kernels, COL_RANK, COL_CAPTURE, COL_DEVICE, KERNEL_STEP, KERNEL_NAME, KERNEL_TYPE,
                KERNEL_CORE, KERNEL_START, KERNEL_DURATION);
}

static struct occupancy *new_occupancy(bool keeps_names, bool keeps_launches)
{
    struct occupancy *occupancy = allocate(1, sizeof *occupancy);
    occupancy->tracks = groups_new(IDENTITY_COLUMN_COUNT, sizeof(struct track));
    occupancy->steps = groups_new(COUNT_OF(step_key), sizeof(struct step));
    occupancy->labels =
        groups_new(keeps_launches ? LABEL_KEY_COUNT : LABEL_OP, sizeof(struct task_label));
    occupancy->tasks = keeps_launches
                           ? sorter_new(sizeof(struct launched_task), compare_launched_tasks)
                           : sorter_new(sizeof(struct task), compare_tasks);
    occupancy->keeps_names = keeps_names;
    occupancy->keeps_launches = keeps_launches;
    return occupancy;
}

struct occupancy *occupancy_new(bool keeps_names)
{
    return new_occupancy(keeps_names, false);
}

struct occupancy *occupancy_new_with_launches(bool keeps_names)
{
    return new_occupancy(keeps_names, true);
}

void occupancy_free(struct occupancy *occupancy)
{
    if (!occupancy)
        return;
    for (size_t i = 0; i < groups_count(occupancy->tracks); i++) {
        const struct track *track = groups_block(occupancy->tracks, i);
        free(track->first_untimed);
        free(track->path);
    }
    groups_free(occupancy->tracks);
    groups_free(occupancy->steps);
    groups_free(occupancy->labels);
    sorter_free(occupancy->tasks);
    free(occupancy);
}

static struct step *step_of(struct occupancy *occupancy, const struct value *kernel)
{
    struct step *step = groups_get(occupancy->steps, kernel, step_key);
    if (step->track)
        return step;
    step->key = groups_key(occupancy->steps, step);
    step->track = groups_get(occupancy->tracks, kernel, NULL);
    if (!step->track->serial)
        step->track->serial = groups_count(occupancy->tracks);
    step->track->has_numbered_steps |= known(kernel[KERNEL_STEP]);
    return step;
}

static const struct task_label *label_of(struct occupancy *occupancy, const struct value *kernel,
                                         enum kernel_role role)
{
    const struct value name = kernel[KERNEL_NAME];
    const bool carries = role == KERNEL_CARRIES;
    const bool communicates = (carries ? core_role(kernel[KERNEL_CORE]) : role) != KERNEL_COMPUTES;
    const bool receives = communicates && text_starts(value_text(name), "hcom_receive");
    const struct value key[] = {
        [LABEL_TYPE] = known(kernel[KERNEL_TYPE]) ? kernel[KERNEL_TYPE] : name,
        [LABEL_NAME] = occupancy->keeps_names ? name : UNKNOWN,
        [LABEL_ROLE] = integer_value(communicates | receives << 1 | carries << 2),
        [LABEL_OP] = kernel[KERNEL_OP],
        [LABEL_SOURCE] = kernel[KERNEL_SOURCE],
        [LABEL_STREAM] = kernel[KERNEL_STREAM],
    };
    const size_t count = groups_count(occupancy->labels);
    struct task_label *label = groups_get(occupancy->labels, key, NULL);
    if (groups_count(occupancy->labels) > count) {
        const struct value *kept = groups_key(occupancy->labels, label);
        *label =
            (struct task_label){ kept[LABEL_TYPE], kept[LABEL_NAME], .communicates = communicates,
                                 .receives = receives, .carries = carries };
        if (occupancy->keeps_launches) {
            label->op = kept[LABEL_OP];
            label->source = kept[LABEL_SOURCE];
            label->stream = kept[LABEL_STREAM];
        }
    }
    return label;
}

/* Two lone files of one device may be slices of one capture, but also two ranks or two runs. */
static void note_path(struct track *track, const char *path)
{
    if (!track->path)
        track->path = format("%s", path);
    if (track->has_several_paths || strcmp(track->path, path) == 0)
        return;
    track->has_several_paths = true;
    diag_warn("%s and %s name no rank or capture, and are taken as slices of one timeline; if "
              "they are not, put each in a directory such as rank0",
              track->path, path);
}

static int64_t time_of(struct value stamp)
{
    return known(stamp) ? stamp.integer : NO_TIME;
}

void occupancy_add(struct occupancy *occupancy, const struct record *kernel)
{
    const struct value *values = kernel->values;
    const struct value start = values[KERNEL_START], duration = values[KERNEL_DURATION];
    const enum kernel_role role =
        kernel_role(values[KERNEL_NAME], values[KERNEL_TYPE], values[KERNEL_CORE]);
    if (role == KERNEL_IS_NOTHING || (role == KERNEL_CARRIES && !(known(start) && known(duration))))
        return;

    struct task task = { .start = start.integer, .step = step_of(occupancy, values) };
    struct track *track = task.step->track;
    if (!known(values[COL_RANK]) && !known(values[COL_CAPTURE]))
        note_path(track, kernel->path);
    if (!known(start)) {
        if (!track->untimed++)
            track->first_untimed = record_location(kernel);
    } else if (!known(duration)) {
        record_reject(kernel, "duration_us: expected a duration, found none");
    } else {
        task.end = checked_add(task.start, duration.integer);
        task.label = label_of(occupancy, values, role);
        track->has_collectives |= role == KERNEL_COMMUNICATES;
        /* Where launches are not kept, the sorter copies only the task. */
        sorter_add(occupancy->tasks,
                   &(struct launched_task){
                       task, { time_of(values[KERNEL_ISSUE]), time_of(values[KERNEL_LAUNCH]) } });
        track->has_tasks = true;
    }
}

static void report_untimed(const struct track *track)
{
    if (track->untimed && track->has_tasks)
        diag_bad("%s: start_us: expected a start time, found none; tasks left out: %" PRIu64,
                 track->first_untimed, track->untimed);
    else if (track->untimed)
        diag_error("%s: steps and gaps need start times, and these are missing or were rounded "
                   "by a spreadsheet; use the profiler's own file",
                   track->first_untimed);
}

static int64_t busy_until(const struct sweep *sweep)
{
    return MAX(sweep->computing_until, sweep->communicating_until);
}

/* Charges the time up to `to`, in which no task starts, to the current step. */
static void advance(struct sweep *sweep, int64_t to)
{
    struct step *step = sweep->step;
    step->length = checked_add(step->length, checked_subtract(to, sweep->now));
    step->computing += time_covered(sweep->now, to, sweep->computing_until);
    step->communicating += time_covered(sweep->now, to, sweep->communicating_until);
    step->busy += time_covered(sweep->now, to, busy_until(sweep));
    step->end = sweep->now = to;
}

static void end_track(struct sweep *sweep)
{
    if (sweep->step)
        advance(sweep, busy_until(sweep));
    sweep->step = NULL;
}

static void visit_gap(const struct sweep *sweep, int64_t from, const struct task *after)
{
    struct gap gap = { sweep->step->key,         from,         after->start - from,
                       sweep->last_to_end,       after->label, { NO_TIME, NO_TIME },
                       after->end - after->start };
    if (sweep->has_launches)
        gap.asked = ((const struct launched_task *)after)->asked;
    sweep->visitor->gap(sweep->visitor->context, &gap);
}

static void sweep_task(void *context, const void *item)
{
    struct sweep *sweep = context;
    const struct task *task = item;
    struct step *step = task->step;
    /* A carrier's time is also in its collective's row, if the device has such rows. */
    if (task->label->carries && step->track->has_collectives)
        return;

    if (sweep->step && sweep->step->track == step->track) {
        advance(sweep, task->start);
    } else {
        end_track(sweep);
        sweep->now = sweep->computing_until = sweep->communicating_until = task->start;
    }
    const int64_t idle_from = busy_until(sweep);
    if (task->start > idle_from && sweep->visitor->gap)
        visit_gap(sweep, idle_from, task);
    if (task->end >= idle_from)
        sweep->last_to_end = task->label;

    int64_t *until =
        task->label->communicates ? &sweep->communicating_until : &sweep->computing_until;
    *until = MAX(*until, task->end);
    if (task->label->receives)
        step->bubble = checked_add(step->bubble, task->end - task->start);
    if (!step->begun)
        step->start = task->start;
    step->begun = true;
    sweep->step = step;
}

struct value step_length(const struct value *step)
{
    const struct value parts[] = { step[STEP_COMPUTING], step[STEP_COMM_EXPOSED], step[STEP_FREE] };
    int64_t length = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!known(parts[i]))
            return UNKNOWN;
        length = checked_add(length, parts[i].integer);
    }
    return integer_value(length);
}

static struct derived_step derive(const struct step *step)
{
    const int64_t exposed = step->busy - step->computing;
    struct derived_step derived = {
        .record = {
            [STEP_COMPUTING] = integer_value(step->computing),
            [STEP_COMM_EXPOSED] = integer_value(exposed),
            [STEP_OVERLAPPED] = integer_value(step->communicating - exposed),
            [STEP_COMM] = integer_value(step->communicating),
            [STEP_FREE] = integer_value(step->length - step->busy),
            [STEP_STAGE] = integer_value(step->length - step->bubble),
            [STEP_BUBBLE] = integer_value(step->bubble),
        },
        .start = step->start,
        .end = step->end,
        .outside = step->track->has_numbered_steps && !known(step->key[STEP_STEP]),
    };
    memcpy(derived.record, step->key, COUNT_OF(step_key) * sizeof *step->key);
    return derived;
}

void occupancy_visit(struct occupancy *occupancy, const struct occupancy_visitor *visitor)
{
    for (size_t i = 0; i < groups_count(occupancy->tracks); i++)
        report_untimed(groups_block(occupancy->tracks, i));

    struct sweep sweep = { visitor, occupancy->keeps_launches };
    sorter_drain(occupancy->tasks, sweep_task, &sweep);
    end_track(&sweep);

    groups_sort(occupancy->steps, NULL);
    for (size_t i = 0; visitor->step && i < groups_count(occupancy->steps); i++) {
        const struct step *step = groups_block(occupancy->steps, i);
        const struct derived_step derived = derive(step);
        if (step->begun)
            visitor->step(visitor->context, &derived);
    }
}

void occupancy_warn_of_fused(const struct occupancy *occupancy)
{
    for (size_t i = 0; i < groups_count(occupancy->labels); i++) {
        const struct task_label *label = groups_block(occupancy->labels, i);
        if (!label->communicates && !label->carries &&
            type_is_fused_collective(value_text(label->type))) {
            warn_of_fused_collective(value_text(label->type));
            return;
        }
    }
}
