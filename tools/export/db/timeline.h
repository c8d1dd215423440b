/* timeline.h - what a database says that the devices did: kernels and communication operations in
 * order, each in its step. Holds 40 bytes a task, and 350 for each operation. */
#ifndef EXPORT_DB_TIMELINE_H
#define EXPORT_DB_TIMELINE_H

#include "../calls.h"
#include "../id.h"
#include "database.h"

static inline uint32_t row_id(struct rows *rows, int column)
{
    return id_of(row_integer(rows, column));
}

enum trait {
    TRAIT_NAME,
    TRAIT_TYPE,
    TRAIT_CORE,
    TRAIT_INPUT_SHAPES,
    TRAIT_INPUT_DTYPES,
    TRAIT_INPUT_FORMATS,
    TRAIT_OUTPUT_SHAPES,
    TRAIT_OUTPUT_DTYPES,
    TRAIT_OUTPUT_FORMATS,
    TRAIT_STATE,
    TRAIT_HF32,
    TRAIT_BLOCK_DIM, /* this and the next are numbers; the others are text, as the vendor has it */
    TRAIT_MIX_BLOCK_DIM,
    TRAIT_COUNT
};

/* The table that describes a task. */
enum listing { LISTED_AS_COMPUTE, LISTED_AS_SCHEDULE, LISTED_AS_COLLECTIVE };

/* An operation's key is its traits as the tables have them, and then its listing. */
enum { OPERATION_LISTING = TRAIT_COUNT, OPERATION_KEY_COUNT };

/* What the executions of one kernel have in common. */
struct operation {
    struct value *traits; /* its key, whose ids timeline_resolve() replaces by texts */
    struct value input_shapes, output_shapes; /* in our spelling */
    enum listing listing;
    bool has_run_alone; /* at some time without a collective; known only if it is scheduled */
    bool is_hidden;     /* its tasks are left out */
    uint32_t number;    /* among the timeline's operations */
};

static inline bool is_collective(const struct operation *operation)
{
    return operation->listing == LISTED_AS_COLLECTIVE;
}

/* A step on one device. It opens with the first task that the host launched during the step, and
 * closes when both the last of them and the host's step have ended. */
struct window {
    uint32_t device;
    int64_t step, host_start, open, close;
};

/* Where a task ran. Any of these may be NO_ID. */
struct queue {
    uint32_t device, stream, model, context;
};

struct task {
    int64_t start, end; /* 0 <= start <= end */
    const struct operation *operation;
    const struct window *window; /* NULL outside every step */
    struct queue queue;
    uint32_t number; /* in its stream */
};

/* A task as the timeline holds it. */
struct packed_task {
    int64_t start, end;
    int64_t id;                        /* globalTaskId; -1 for a collective, which has none */
    uint32_t operation, window, queue; /* positions in the timeline's tables */
    uint32_t number;
};

struct timeline {
    struct {
        struct packed_task *items; /* by device, then start */
        size_t count, capacity;
    } tasks;
    struct {
        struct queue *items;
        size_t count, capacity;
    } queues;
    struct {
        struct window *items; /* by device, then opening; none if no steps were marked */
        size_t count, capacity;
    } windows;
    struct names *strings;
    struct groups *operations;
    struct arena arena;
    bool has_states; /* only newer databases give TRAIT_STATE */
};

/* The tables that a timeline needs, for a provider. */
#define TIMELINE_TABLES "TASK STRING_IDS COMPUTE_TASK_INFO|COMMUNICATION_OP"

/* In tasks.c. Fills a zeroed timeline. Without `calls`, no task has a step. */
void timeline_load_tasks(struct timeline *timeline, struct database *database, struct calls *calls);
/* In resolve.c. Completes it, once it has been given its strings. */
void timeline_resolve(struct timeline *timeline);
void timeline_free(struct timeline *timeline);

static inline uint32_t timeline_device(const struct timeline *timeline, size_t position)
{
    return timeline->queues.items[timeline->tasks.items[position].queue].device;
}

static inline struct operation *timeline_operation(const struct timeline *timeline, size_t position)
{
    return groups_block(timeline->operations, timeline->tasks.items[position].operation);
}

struct task timeline_task(const struct timeline *timeline, size_t position);
/* The profiler's "wait": the time since the end of the row before, on whatever stream. */
int64_t timeline_wait(const struct timeline *timeline, size_t position);

#endif
