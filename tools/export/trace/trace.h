/* trace.h - one pass over a capture's trace: Ascend's trace_view.json or msprof*.json, or the one
 * that PyTorch writes of a GPU. An event may come before or after those that explain it, so what is
 * needed is kept until the end. The document itself is never held. */
#ifndef EXPORT_TRACE_TRACE_H
#define EXPORT_TRACE_TRACE_H

#include "../calls.h"
#include "../launch/activity.h"
#include "document.h"
#include "event.h"

enum process_role { PROCESS_UNNAMED, PROCESS_OTHER, PROCESS_CANN, PROCESS_HARDWARE, PROCESS_HCCL };

struct process {
    enum process_role role;
    struct value id, device;
    struct marked_steps iterations; /* the device's own steps, in a static graph */
};

/* A row of the picture: a thread, or a stream. */
struct track {
    struct process *process;
    uint32_t number;
    uint32_t thread; /* the host's number for it */
    bool is_plane;   /* it holds the small tasks of collectives */
    struct value thread_id;
    const struct value *names; /* its pid and its tid, as they are written */
};

/* Zeroed but for `activity.needs`, and for `calls` if those are needed, it is ready for use. */
struct trace {
    struct activity activity;
    struct calls calls;
    struct document document;
    unsigned threads; /* that may read it */
    bool is_of_gpu, is_damaged;
    uint64_t event_count;

    struct event event;
    struct value folder_device; /* in the path of the file being read */
    struct groups *processes, *tracks;
    struct track *last_track;              /* in that file */
    struct points spare_calls, arrow_ends; /* for tasks whose ids lead to no launch call */
    bool has_unix_times;
    bool has_tasks, has_operators, has_late_operators; /* so far */

    /* Ascend's */
    bool has_split_cores, names_vector_cores;

    /* A GPU's */
    bool has_calls_without_ids;
    struct groups *collectives, *types;
    struct sorter *allocations;
    uint64_t allocation_count;
};

/* load.c: reads the files of the role, and notes in the capture what they lack. */
void trace_load(struct trace *trace, const struct capture *capture, enum role role);
/* The two halves of that, without a capture. */
void trace_read(struct trace *trace, struct source *source);
void trace_finish(struct trace *trace, const char *name);

/* The same for a job, which it then places. */
void trace_load_for(struct trace *trace, struct job *job, enum role role);
/* Sets the job's rank and epoch. */
void trace_place_job(const struct trace *trace, struct job *job);
void trace_free(struct trace *trace);

/* The rest is for those who take the events, and is about the one in hand. */

static inline bool trace_needs(const struct trace *trace, enum need need)
{
    return trace->activity.needs & need;
}

struct track *trace_track(struct trace *trace);

static inline struct track *trace_track_at(const struct trace *trace, size_t number)
{
    return groups_block(trace->tracks, number);
}

/* False, reported, if its times are bad. */
bool trace_span(struct trace *trace, struct range *time);
/* These add it, if that is needed. */
void trace_add_point(struct trace *trace, struct points *points, struct value id);
void trace_add_call(struct trace *trace, struct value level, struct value mode, struct text name);
void trace_add_task(struct trace *trace, struct task_traits traits, struct value size);

void trace_take_arrow(struct trace *trace, bool is_start);
/* The detour to a task's launch, by an arrow or to a call of a GPU's driver; given the trace. */
const struct host_point *trace_find_spare_call(const void *context, const struct device_task *task);

/* framework.c: PyTorch's own events, which are much alike for both sorts of device. False if the
 * span is none of them. */
bool framework_take_span(struct trace *trace);
void framework_take_flow(struct trace *trace, bool is_start);

/* ascend.c */
void ascend_take_span(struct trace *trace);
void ascend_take_metadata(struct trace *trace);
/* Drops what turned out to be of other processes, and completes the tasks. */
void ascend_finish(struct trace *trace);
/* Where the host marked no steps, gives each linked task the iteration of its device. */
void ascend_find_iterations(struct trace *trace);

#endif
