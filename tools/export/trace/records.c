/* records.c - a trace as kernels, steps, collectives and calls. */
#include "../derived_steps.h"
#include "../find/settings.h"
#include "../gpu/gpu.h"
#include "../sources.h"
#include "../traffic.h"
#include "kept.h"

/* Finding a kernel's operators takes as long as writing it, so one thread does that for a batch
 * while another writes the batch before. */
enum { BATCH_KERNELS = 256, BATCH_THREADS = 2 };

struct kernel_writing {
    struct job *job;
    const struct activity *activity;
    struct buffer *messages;  /* where the job's thread holds its own */
    struct groups *last_ends; /* by device */
    atomic_size_t tickets;
    struct turn turn;
};

static void emit_kernel(const struct kernel_writing *writing, const struct value *filled)
{
    struct value *kernel =
        memcpy(job_record(writing->job), filled, KERNEL_COLUMN_COUNT * sizeof *filled);
    const int64_t start = kernel[KERNEL_START].integer;
    struct value *last_end = groups_get(writing->last_ends, &kernel[COL_DEVICE], NULL);
    kernel[KERNEL_WAIT] = integer_value(known(*last_end) ? MAX(0, start - last_end->integer) : 0);
    *last_end = integer_value(start + kernel[KERNEL_DURATION].integer);
    job_emit(writing->job);
}

static void write_kernels(void *context, unsigned worker)
{
    (void)worker;
    struct kernel_writing *writing = context;
    const struct activity *activity = writing->activity;
    struct value(*kernels)[KERNEL_COLUMN_COUNT] = allocate(BATCH_KERNELS, sizeof *kernels);
    diag_hold(writing->messages);
    for (size_t ticket; (ticket = writing->tickets++) * BATCH_KERNELS < activity->tasks.count;) {
        const size_t first = ticket * BATCH_KERNELS;
        const size_t count = MIN(activity->tasks.count - first, BATCH_KERNELS);
        memset(kernels, 0, count * sizeof *kernels);
        for (size_t i = 0; i < count; i++)
            activity_fill_kernel(activity, &activity->tasks.items[first + i], kernels[i]);
        turn_wait(&writing->turn, ticket);
        for (size_t i = 0; i < count; i++)
            emit_kernel(writing, kernels[i]);
        turn_pass(&writing->turn);
    }
    free(kernels);
}

void read_trace_kernels(struct job *job)
{
    const unsigned for_steps = job_wants(job, KERNEL_STEP) ? NEEDS_LAUNCHES : 0;
    struct trace *trace =
        trace_fetch(job, NEEDS_KERNELS | for_steps | needs_of_launch_columns(job), 0);
    struct kernel_writing writing = { job, &trace->activity, diag_held(),
                                      groups_new(1, sizeof(struct value)), .turn = TURN_INIT };
    threads_run(trace_needs(trace, NEEDS_OPERATORS) ? MIN(job->threads, BATCH_THREADS) : 1,
                write_kernels, &writing);
    file_note_lacks(job->file, LACKS_TYPES);
    groups_free(writing.last_ends);
    trace_keep(trace);
}

static struct trace *fetch_with_steps(struct job *job)
{
    return trace_fetch(job, NEEDS_KERNELS | NEEDS_LAUNCHES,
                       NEEDS_OPERATORS | NEEDS_MODULES | NEEDS_SHAPES | NEEDS_SOURCES |
                           NEEDS_VALUES);
}

/* A trace may begin with much that was launched before its first step, and that time counts too. */
void read_trace_steps(struct job *job)
{
    struct trace *trace = fetch_with_steps(job);
    struct occupancy *occupancy = occupancy_new(false);
    for (size_t i = 0; i < trace->activity.tasks.count; i++) {
        struct value kernel[KERNEL_COLUMN_COUNT] = { 0 };
        activity_fill_kernel(&trace->activity, &trace->activity.tasks.items[i], kernel);
        occupancy_add(occupancy, &(struct record){ kernel, job->file->name });
    }
    emit_derived_steps(job, occupancy, &trace->activity.steps, true);
    trace_keep(trace);
}

void read_trace_comm(struct job *job)
{
    struct trace *trace = fetch_with_steps(job);
    struct gpu_naming naming = { 0 };
    struct traffic traffic;
    traffic_init(&traffic, job);
    for (size_t i = 0; i < trace->activity.tasks.count; i++) {
        const struct device_task *task = &trace->activity.tasks.items[i];
        const struct task_traits *traits = activity_traits(&trace->activity, task->traits);
        if (traits->sort != TASK_COLLECTIVE ||
            kernel_role(traits->name, UNKNOWN, traits->core) != KERNEL_COMMUNICATES)
            continue;
        const struct entry entry = { task_step(task), .name = traits->name };
        struct value *record =
            trace->is_of_gpu ? job_record(job) : traffic_operation(&traffic, &entry);
        record[COL_DEVICE] = traits->device;
        record[COMM_STEP] = entry.step;
        record[COMM_START] = integer_value(task->start);
        record[COMM_ELAPSED] = integer_value(task->end - task->start);
        if (trace->is_of_gpu)
            gpu_describe_collective(&naming, trace, task, record);
        job_emit(job);
    }
    gpu_naming_free(&naming);
    traffic_free(&traffic);
    trace_keep(trace);
}

static void warn_if_no_calls(const struct trace *trace, const struct job *job)
{
    const bool takes_framework = job->schema->kind == &kind_calls;
    for (size_t i = 0; i < calls_site_count(&trace->calls); i++) {
        const struct site *site = groups_block(trace->calls.sites, i);
        if (!site->left_out &&
            (takes_framework || !text_is(value_text(site->parts[SITE_LEVEL]), FRAMEWORK_LEVEL)))
            return;
    }
    if (trace->event_count && !trace->is_damaged)
        diag_warn("%s: holds no calls of %s; %s", job->file->name,
                  trace->is_of_gpu ? "the runtime" : "CANN",
                  capture_remedy(job->capture, RECORDS_CALLS));
}

void read_trace_calls(struct job *job)
{
    struct trace trace = { .activity.needs = NEEDS_CALLS, .calls = calls_for(job) };
    trace_load_for(&trace, job, job->provider->role);
    warn_if_no_calls(&trace, job);
    calls_emit(&trace.calls, job);
    trace_free(&trace);
}
