/* occupancy.h - steps and idle gaps, from the union of each device's tasks.
 * Tasks may come in any order. Memory grows with the steps and the types, not with the tasks. */
#ifndef PROF_ASCEND_OCCUPANCY_H
#define PROF_ASCEND_OCCUPANCY_H

#include "kinds.h"

/* What is remembered of a task besides its times. */
struct task_label {
    struct value type;               /* its name, where the profile has no types */
    struct value name;               /* unknown unless names are kept */
    struct value op, source, stream; /* unknown unless launches are kept */
    bool communicates, receives, carries;
};

/* When the host asked for a task, and when it launched it. Either may be NO_TIME. */
struct launch_times {
    int64_t issue, launch;
};

#define NO_TIME INT64_MIN

/* Time in which a device ran no task. */
struct gap {
    const struct value *step; /* the step's identity and number, as in its record */
    int64_t start, duration;
    const struct task_label *before, *after;
    struct launch_times asked; /* for the task after it */
    int64_t after_duration;
};

struct derived_step {
    struct value record[STEP_COLUMN_COUNT]; /* without the time of preparing */
    int64_t start;                          /* of its first task */
    int64_t end;  /* its last moment; later than start and length say, if steps interleave */
    bool outside; /* the tasks between a device's numbered steps */
};

/* Either function may be NULL. All gaps are visited before any step. */
struct occupancy_visitor {
    void *context;
    void (*gap)(void *context, const struct gap *gap);
    void (*step)(void *context, const struct derived_step *step);
};

/* How much of the time from `from` to `to` lies before `until`. */
static inline int64_t time_covered(int64_t from, int64_t to, int64_t until)
{
    return until > from ? MIN(until, to) - from : 0;
}

/* Of a steps record: its computing, exposed communication and free time, if all are known. */
struct value step_length(const struct value *step);

struct occupancy;

/* Wants the columns that occupancy_add() reads. */
void occupancy_want(struct schema *kernels);

struct occupancy *occupancy_new(bool keeps_names);
/* Also keeps each task's op, source, stream, issue_us and launch_us, where the caller wants them.
 */
struct occupancy *occupancy_new_with_launches(bool keeps_names);
void occupancy_free(struct occupancy *occupancy);

void occupancy_add(struct occupancy *occupancy, const struct record *kernel);
/* Call it once, after the last task. Reports the tasks that had no start time. */
void occupancy_visit(struct occupancy *occupancy, const struct occupancy_visitor *visitor);

/* Warns if the steps' computing holds kernels that also communicate. */
void occupancy_warn_of_fused(const struct occupancy *occupancy);

#endif
