/* kernels.c - kernels and their statistics from MindSpore's `profiler` directory.
 * The timeline streams; the framework file and the AI CPU tasks are held. */
#include "../sources.h"
#include "graph.h"
#include "tables.h"

struct cpu_task {
    struct value name, type, start, duration, wait;
    uint64_t line;
};

struct merger {
    struct job *job;
    struct graph *graph;
    struct {
        struct cpu_task *items; /* in the file's order, which is that of their starts */
        size_t count, capacity;
    } cpu_tasks;
    size_t emitted; /* of those */
    struct arena arena;
};

static void scan_whole(const struct merger *merger, enum role role, const struct kind *kind,
                       struct consumer consumer)
{
    const struct capture *capture = merger->job->capture;
    struct schema schema;
    schema_init(&schema, kind);
    for (size_t column = IDENTITY_COLUMN_COUNT; column < kind->count; column++)
        SCHEMA_WANT(&schema, column);
    consumer.schema = &schema;
    table_scan(capture->files[role], capture->identity, &consumer);
    schema_free(&schema);
}

static void hold_cpu_task(void *context, const struct record *record)
{
    struct merger *merger = context;
    const struct value *row = record->values;
    struct cpu_task task = { value_copy(&merger->arena, row[AICPU_NAME]),
                             value_copy(&merger->arena, row[AICPU_TYPE]),
                             row[AICPU_START],
                             row[AICPU_EXECUTION],
                             row[AICPU_DISPATCH],
                             record->line };
    int64_t span;
    if (!known(task.duration) && known(task.start) && known(row[AICPU_END]) &&
        !__builtin_sub_overflow(row[AICPU_END].integer, task.start.integer, &span))
        task.duration = integer_value(span);
    APPEND(&merger->cpu_tasks, task);
}

static struct value *kernel_record(struct merger *merger, struct value name)
{
    const struct node *node = graph_next(merger->graph, name);
    struct value *record = job_record(merger->job);
    record[KERNEL_NAME] = name;
    record[KERNEL_TYPE] = node->type;
    record[KERNEL_CORE] = known(node->core) ? node->core : string_value("AI_CORE");
    record[KERNEL_TASK] = node->task;
    record[KERNEL_BLOCK_DIM] = node->block_dim;
    record[KERNEL_MODEL] = node->model;
    record[KERNEL_INPUT_SHAPES] = node->inputs.shapes;
    record[KERNEL_INPUT_DTYPES] = node->inputs.dtypes;
    record[KERNEL_INPUT_FORMATS] = node->inputs.formats;
    record[KERNEL_OUTPUT_SHAPES] = node->outputs.shapes;
    record[KERNEL_OUTPUT_DTYPES] = node->outputs.dtypes;
    record[KERNEL_OUTPUT_FORMATS] = node->outputs.formats;
    return record;
}

/* An unknown `limit` lies after every start. */
static void emit_cpu_tasks_until(struct merger *merger, struct value limit)
{
    for (; merger->emitted < merger->cpu_tasks.count; merger->emitted++) {
        const struct cpu_task *task = &merger->cpu_tasks.items[merger->emitted];
        if (value_compare(task->start, limit) > 0)
            return;
        struct value *record = kernel_record(merger, task->name);
        record[KERNEL_TYPE] = task->type;
        record[KERNEL_CORE] = string_value("AI_CPU");
        record[KERNEL_START] = task->start;
        record[KERNEL_DURATION] = task->duration;
        record[KERNEL_WAIT] = task->wait;
        job_locate(merger->job, merger->job->capture->files[ROLE_MINDSPORE_AICPU]->name,
                   task->line);
        job_emit(merger->job);
    }
}

static void emit_execution(void *context, const struct record *execution)
{
    struct merger *merger = context;
    const struct value *row = execution->values;
    emit_cpu_tasks_until(merger, row[EXECUTION_START]);
    struct value *record = kernel_record(merger, row[EXECUTION_NAME]);
    record[KERNEL_STREAM] = row[EXECUTION_STREAM];
    record[KERNEL_START] = row[EXECUTION_START];
    record[KERNEL_DURATION] = row[EXECUTION_DURATION];
    job_locate(merger->job, execution->path, execution->line);
    job_emit(merger->job);
}

static bool wants_detail(const struct job *job)
{
    bool wanted = job_wants(job, KERNEL_TASK) || job_wants(job, KERNEL_BLOCK_DIM) ||
                  job_wants(job, KERNEL_MODEL);
    for (size_t column = KERNEL_INPUT_SHAPES; column <= KERNEL_OUTPUT_FORMATS; column++)
        wanted |= job_wants(job, column);
    return wanted;
}

/* From 2.1, which labels its starts (us), the timeline has only the tasks of type AI_CORE. */
enum coverage mindspore_kernels_cover(const struct capture *capture)
{
    const struct file *timeline = capture->files[ROLE_MINDSPORE_TIMELINE];
    return timeline && !table_has_header(timeline, "start_time(us)") ? COVERS_ALL : COVERS_PART;
}

void read_mindspore_kernels(struct job *job)
{
    if (mindspore_kernels_cover(job->capture) == COVERS_PART)
        diag_warn("%s: %s", job->file->name,
                  job->provider->role == ROLE_MINDSPORE_TIMELINE
                      ? "this timeline lacks vector, mixed and communication tasks, which only "
                        "kernel-stats has"
                      : "there is no timeline beside it, so these are the AI CPU's tasks only");

    struct merger merger = { .job = job, .graph = graph_load(job->capture, wants_detail(job)) };
    scan_whole(&merger, ROLE_MINDSPORE_AICPU, &kind_aicpu,
               (struct consumer){ .context = &merger, .take = hold_cpu_task });
    scan_whole(&merger, ROLE_MINDSPORE_TIMELINE, &kind_executions,
               (struct consumer){ .context = &merger, .take = emit_execution });
    emit_cpu_tasks_until(&merger, UNKNOWN);

    free(merger.cpu_tasks.items);
    arena_free(&merger.arena);
    graph_free(merger.graph);
}

/* MindSpore names a node Scope/Type-op12. */
static struct value type_in_name(struct value name)
{
    struct text last = value_text(name);
    for (struct text rest = last; text_split(&rest, '/', &last);)
        continue;
    size_t end = last.length;
    while (end && is_digit(last.at[end - 1]))
        end--;
    const struct text stem = { last.at, end };
    return text_ends(stem, "-op") ? text_value((struct text){ last.at, end - strlen("-op") })
                                  : UNKNOWN;
}

static bool complete_detail(const void *graph, struct value *record)
{
    const struct value name = record[KERNEL_STATS_NAME];
    const struct node *node = graph ? graph_find(graph, name) : NULL;
    record[KERNEL_STATS_TYPE] = node ? node->type : type_in_name(name);
    if (node && !known(record[KERNEL_STATS_CORE]))
        record[KERNEL_STATS_CORE] = node->core;
    /* Before 2.0 there are only means, and the type file counts each name once. */
    if (!known(record[KERNEL_STATS_COUNT]) && !known(record[KERNEL_STATS_TOTAL])) {
        record[KERNEL_STATS_COUNT] = integer_value(1);
        record[KERNEL_STATS_TOTAL] = record[KERNEL_STATS_MEAN];
    }
    return true;
}

/* The detail file with its types gives both of MindSpore's tables. Without the framework file the
 * types can only be guessed, so the type file is better where no name is asked for. */
void read_mindspore_detail(struct job *job)
{
    const struct file *const *files = job->capture->files;
    if (!files[ROLE_MINDSPORE_FRAMEWORK] && files[ROLE_MINDSPORE_TYPE] &&
        !job_wants(job, KERNEL_STATS_NAME)) {
        job->file = files[ROLE_MINDSPORE_TYPE];
        job_read_tables(job, NULL, NULL);
        return;
    }
    struct graph *graph = files[ROLE_MINDSPORE_FRAMEWORK] ? graph_load(job->capture, false) : NULL;
    job_read_tables(job, complete_detail, graph);
    graph_free(graph);
}
