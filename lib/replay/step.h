/* step.h - one step of a job, as it was measured and as it is replayed.
 * Every time is on the clock of its own rank. */
#ifndef PROF_REPLAY_STEP_H
#define PROF_REPLAY_STEP_H

#include "ascend/ascend.h"
#include "factor.h"

/* What a rank's replay rests on, from the most to the least. */
enum basis { BASIS_LAUNCHES, BASIS_KERNELS, BASIS_BORROWED, BASIS_HELD };
extern const char *const basis_names[];

enum segment_kind {
    SEGMENT_COMPUTE,
    SEGMENT_BORROWED,
    SEGMENT_UNKNOWN,
    SEGMENT_TRANSFER,
    SEGMENT_UNMATCHED,
    SEGMENT_HOST,
    SEGMENT_LATENCY
};

/* A stretch of a critical path, which is a list from its end to its beginning. */
struct segment {
    const struct segment *before;
    const struct replay_rank *rank;
    const struct value *label; /* of its task, or NULL */
    int64_t duration;
    enum segment_kind kind;
};

/* A replayed time, and the path that led to it. */
struct instant {
    int64_t t;
    const struct segment *path;
};

/* What is kept of a task's row of kernels, and of an operation's comm record. */
enum { LABEL_NAME, LABEL_TYPE, LABEL_CORE, LABEL_OP, LABEL_MODULE, LABEL_COUNT };
enum { ABOUT_NAME, ABOUT_KIND, ABOUT_OP, ABOUT_GROUP, ABOUT_GROUP_ID, ABOUT_SIZE, ABOUT_COUNT };

struct replay_task {
    int64_t start, end, launch; /* as measured; the launch may be NO_TIME */
    const struct value *label;  /* NULL for the unknown work of a rank that is held */
    bool communicates;
    union {
        struct {                  /* if it computes */
            const int64_t *given; /* its duration in each variant before any factor, or NULL */
            int64_t duration;     /* in this variant */
        };
        struct { /* if it communicates; any may be NULL */
            const struct value *about;
            struct replay_operation *operation;
            const struct replay_task *input; /* of the kernels launched before, the last to end */
        };
    };
    struct instant ready; /* in the replay: when it was launched, and then when it began */
};

struct replay_member {
    struct replay_rank *rank;
    struct replay_task *task;
};

/* An operation that was found on two ranks or more. */
struct replay_operation {
    int64_t floor;    /* the least time that a member took */
    int64_t transfer; /* what that becomes in this variant */
    int64_t shift;    /* how much later it ends in the replay, on every member */
    bool contradicts; /* its members wait for each other in a circle, so it counts as unmatched */
    size_t arrived;   /* how many members the replay has brought to its end so far */
    size_t count;
    struct replay_member members[];
};

/* A call on the host that returned only when the device had caught up. */
struct sync_call {
    int64_t start, end;
};

/* One device in one step. */
struct replay_rank {
    const struct value *identity; /* indexed like a steps record, up to STEP_STEP */
    enum basis basis;
    bool outside;          /* it is no step, but the tasks between a device's numbered steps */
    struct value measured; /* the step's length; unknown with neither kernels nor a steps record */
    int64_t open, close;
    struct value computing; /* if it is held: for how long between its operations, if known */
    struct factor computing_share; /* and what share of that time this is */
    struct {
        struct replay_task *items; /* by start, then end */
        size_t count, capacity;
    } tasks;
    struct {
        struct sync_call *items;
        size_t count, capacity;
    } syncs;

    struct factor host;    /* in this variant */
    struct instant closed; /* the result */
    struct runner *runner; /* how far the replay has come; private to sweep.c */
};

struct replay_step {
    struct {
        struct replay_rank *items; /* lowest first */
        size_t count, capacity;
    } ranks;
    struct {
        struct replay_operation **items;
        size_t count, capacity;
    } operations;
    struct arena arena; /* of all that its tasks and ranks point to */
};

static inline bool is_matched(const struct replay_task *task)
{
    return task->communicates && task->operation && !task->operation->contradicts;
}

static inline int64_t replay_gain(const struct replay_rank *rank)
{
    return checked_subtract(rank->close, rank->closed.t);
}

/* The step's new length, where the old one is known. */
static inline struct value replay_length(const struct replay_rank *rank)
{
    const int64_t length = checked_subtract(rank->measured.integer, replay_gain(rank));
    return known(rank->measured) ? integer_value(MAX(length, 0)) : UNKNOWN;
}

#endif
