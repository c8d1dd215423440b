/* sweep.c - the model: a task waits for whatever had finished on its rank before it began, and for
 * the host; a matched operation ends one transfer after its last member arrives.
 * Who waits for whom follows from the measured times alone, and every replayed time is a maximum of
 * sums. So factors of 1 return the measurement, and a larger factor never shortens a step. */
#include "sweep.h"

#include "events.h"

const char *const basis_names[] = {
    [BASIS_LAUNCHES] = "launches",
    [BASIS_KERNELS] = "kernels",
    [BASIS_BORROWED] = "borrowed",
    [BASIS_HELD] = "held",
};

/* A device starts a task that is already queued within this time. */
enum { PROMPT = 10 * US };

/* The clocks of host and device differ by up to this. */
enum { CLOCK_ERROR = 50 * US };

/* Something that was measured at `at`, and when it happens in the replay. */
struct clock {
    int64_t at;
    struct instant replayed;
};

/* What the launches so far show of a rank's kernels, in measured times. */
struct queue {
    const struct replay_task *last; /* of those launched, the last to end */
    int64_t reached;                /* the latest launch of those that have begun */
    size_t length;                  /* how many have not begun */
    int64_t since;                  /* when that was last 0 */
};

/* A rank on its way through the step. */
struct runner {
    struct replay_rank *rank;
    struct events events;
    const struct event *next;
    int64_t pace; /* how far the host is taken to run ahead of the device */

    struct clock all;     /* the tasks that have ended */
    struct clock work;    /* the same, without the communication that computing hid */
    struct clock network; /* the operations that have ended */
    struct clock host;
    struct queue queue;
    int64_t busy;     /* the latest measured end of the kernels that have begun */
    bool was_blocked; /* an exposed operation has ended since the host was last seen */
    struct arena *paths;
    struct runner *next_ready;
};

/* Where nine tasks in ten follow promptly, the host is well ahead, and a gap is its own work. */
static bool host_keeps_ahead(const struct replay_rank *rank)
{
    size_t late = 0;
    int64_t ended = rank->open;
    for (size_t i = 0; i < rank->tasks.count; i++) {
        late += rank->tasks.items[i].start - ended > PROMPT;
        ended = MAX(ended, rank->tasks.items[i].end);
    }
    return late * 10 < rank->tasks.count;
}

void sweep_prepare(struct replay_step *step, int64_t pace)
{
    for (size_t i = 0; i < step->ranks.count; i++) {
        struct replay_rank *rank = &step->ranks.items[i];
        rank->runner = arena_allocate(&step->arena, sizeof *rank->runner);
        *rank->runner = (struct runner){ rank, events_of(rank, &step->arena),
                                         .pace = host_keeps_ahead(rank) ? 0 : pace };
    }
}

/* Arithmetic that remembers its path */

static struct instant after(const struct runner *runner, struct instant from, int64_t duration,
                            enum segment_kind kind, const struct value *label)
{
    struct instant to = { checked_add(from.t, duration), from.path };
    if (runner->paths && duration) {
        struct segment *segment = arena_allocate(runner->paths, sizeof *segment);
        *segment = (struct segment){ from.path, runner->rank, label, duration, kind };
        to.path = segment;
    }
    return to;
}

/* The first wins a tie. */
static struct instant later(struct instant a, struct instant b)
{
    return b.t > a.t ? b : a;
}

/* What was measured at `at`, as long after the clock as it was then. */
static struct instant by_latency(const struct runner *runner, struct clock clock, int64_t at)
{
    return after(runner, clock.replayed, at - clock.at, SEGMENT_LATENCY, NULL);
}

/* The same, where the time between is the host's work. */
static struct instant by_host(const struct runner *runner, struct clock clock, int64_t at)
{
    return after(runner, clock.replayed, scaled(at - clock.at, runner->rank->host), SEGMENT_HOST,
                 NULL);
}

/* One rank */

static struct instant advance_host(struct runner *runner, int64_t at)
{
    runner->host = (struct clock){ at, by_host(runner, runner->host, at) };
    return runner->host.replayed;
}

static void launch_task(struct runner *runner, struct replay_task *task, int64_t at)
{
    struct queue *queue = &runner->queue;
    task->ready = advance_host(runner, at);
    if (task->communicates) {
        task->input = queue->last;
        return;
    }
    if (!queue->last || task->end > queue->last->end)
        queue->last = task;
    if (!queue->length++)
        queue->since = at;
}

/* The call waited for a hidden operation only if that was the last thing to end during it. */
static void return_from_sync(struct runner *runner, struct sync_call call)
{
    const int64_t called = MAX(call.start, runner->host.at);
    const struct clock finished =
        runner->all.at > MAX(called, runner->work.at) ? runner->all : runner->work;
    const struct clock released = { MAX(called, finished.at),
                                    later(finished.replayed, advance_host(runner, called)) };
    runner->host = (struct clock){ call.end, by_latency(runner, released, call.end) };
}

static struct instant start_as_launched(const struct runner *runner, const struct replay_task *task,
                                        struct clock finished)
{
    const struct clock launched = { launch_of(runner->rank, task), task->ready };
    if (launched.at > finished.at)
        return later(finished.replayed, by_latency(runner, launched, task->start));
    return later(by_latency(runner, finished, task->start), launched.replayed);
}

/* Without launches, the host is seen only where a task is late. It may have been at work since it
 * was last seen, or have waited for the device and then worked just through the gap. */
static struct instant start_as_guessed(struct runner *runner, const struct replay_task *task,
                                       struct clock finished)
{
    if (task->start - MAX(finished.at, runner->busy) <= PROMPT) {
        /* Beside a kernel that was late, the gap before both is the host's, and no latency. */
        if (runner->host.at > finished.at)
            return later(finished.replayed, by_latency(runner, runner->host, task->start));
        return by_latency(runner, finished, task->start);
    }
    if (runner->was_blocked || finished.at - runner->host.at > runner->pace || !runner->pace)
        runner->host = (struct clock){ MAX(finished.at, runner->host.at),
                                       later(finished.replayed, runner->host.replayed) };
    runner->was_blocked = false;
    return later(finished.replayed, advance_host(runner, task->start));
}

static struct instant own_end(const struct runner *runner, const struct replay_task *task)
{
    if (task->communicates)
        return after(runner, task->ready, task->end - task->start, SEGMENT_UNMATCHED, task->label);
    const enum segment_kind kind = runner->rank->basis == BASIS_HELD       ? SEGMENT_UNKNOWN
                                   : runner->rank->basis == BASIS_BORROWED ? SEGMENT_BORROWED
                                                                           : SEGMENT_COMPUTE;
    return after(runner, task->ready, task->duration, kind, task->label);
}

/* Whether the rank's next operation started as soon as this one ended. */
static bool holds_up_next(const struct replay_rank *rank, const struct replay_task *task)
{
    for (const struct replay_task *next = task + 1; next < rank->tasks.items + rank->tasks.count;
         next++)
        if (next->communicates)
            return next->start >= task->end && next->start - task->end <= PROMPT;
    return false;
}

/* What an operation waits for. One that queued behind another may have had its input long before:
 * that is the kernels which were launched before it. Without launches, only the first and the last
 * of a queue wait for kernels, which is exact if the inputs of the others come evenly between. */
static struct clock before_operation(const struct runner *runner, const struct replay_task *task)
{
    const struct clock network = runner->network;
    if (network.at == runner->rank->open || task->start - network.at > PROMPT)
        return runner->all;
    if (runner->rank->basis != BASIS_LAUNCHES)
        return holds_up_next(runner->rank, task) ? network : runner->all;
    if (!task->input)
        return network;
    if (task->input->end >= task->start)
        return runner->all;
    return (struct clock){ MAX(network.at, task->input->end),
                           later(network.replayed, own_end(runner, task->input)) };
}

static void start_task(struct runner *runner, struct replay_task *task)
{
    const struct clock finished =
        task->communicates ? before_operation(runner, task) : runner->work;
    task->ready = runner->rank->basis == BASIS_LAUNCHES ? start_as_launched(runner, task, finished)
                                                        : start_as_guessed(runner, task, finished);
    if (task->communicates)
        return;
    runner->busy = MAX(runner->busy, task->end);
    if (runner->rank->basis == BASIS_LAUNCHES) {
        runner->queue.length--;
        runner->queue.reached = MAX(runner->queue.reached, launch_of(runner->rank, task));
    }
}

/* An operation is hidden if the kernels were not waiting for it: one was running near its end; or
 * one that was launched after it has overtaken it, and none stood in the queue as it ended. */
static bool is_hidden(const struct runner *runner, const struct replay_task *task)
{
    const struct queue *queue = &runner->queue;
    if (runner->busy <= task->start)
        return false;
    return task->end - runner->busy < PROMPT ||
           (runner->rank->basis == BASIS_LAUNCHES &&
            queue->reached > launch_of(runner->rank, task) &&
            (!queue->length || task->end - queue->since < CLOCK_ERROR));
}

static void end_task(struct runner *runner, const struct replay_task *task, struct instant end)
{
    runner->all = (struct clock){ task->end, later(end, runner->all.replayed) };
    if (task->communicates) {
        runner->network = (struct clock){ task->end, later(end, runner->network.replayed) };
        if (is_hidden(runner, task))
            return;
    }
    runner->work = (struct clock){ task->end, later(end, runner->work.replayed) };
    runner->was_blocked |= task->communicates;
}

static struct instant close_step(const struct runner *runner, int64_t at)
{
    if (runner->rank->basis == BASIS_LAUNCHES && runner->host.at > runner->all.at)
        return later(runner->all.replayed, by_host(runner, runner->host, at));
    return by_host(runner, runner->all, at);
}

/* Runs to the end of a matched operation, which it returns; or else through the step. */
static struct replay_operation *run_rank(struct runner *runner)
{
    struct replay_rank *rank = runner->rank;
    for (; runner->next < runner->events.end; runner->next++) {
        const struct event event = *runner->next;
        if (event.kind == CLOSE) {
            rank->closed = close_step(runner, event.at);
            continue;
        }
        if (event.kind == SYNC_RETURN) {
            return_from_sync(runner, rank->syncs.items[event.index]);
            continue;
        }
        struct replay_task *task = &rank->tasks.items[event.index];
        if (event.kind == LAUNCH)
            launch_task(runner, task, event.at);
        else if (event.kind == START)
            start_task(runner, task);
        else if (is_matched(task))
            return task->operation;
        else
            end_task(runner, task, own_end(runner, task));
    }
    return NULL;
}

/* Across ranks */

static void push(struct runner **ready, struct runner *runner)
{
    runner->next_ready = *ready;
    *ready = runner;
}

/* The members ended together, so each one's end is a point on a clock that they share. */
static int64_t arrival(struct replay_member member)
{
    return checked_subtract(member.task->ready.t, member.task->end);
}

static void finish_operation(struct replay_operation *operation, struct runner **ready)
{
    struct replay_member last = operation->members[0];
    for (size_t i = 1; i < operation->count; i++) {
        const int order = COMPARE(arrival(operation->members[i]), arrival(last));
        if (order > 0 || (order == 0 && operation->members[i].rank < last.rank))
            last = operation->members[i];
    }
    struct instant end = after(last.rank->runner, last.task->ready, operation->transfer,
                               SEGMENT_TRANSFER, last.task->label);
    operation->shift = checked_subtract(end.t, last.task->end);
    for (size_t i = 0; i < operation->count; i++) {
        const struct replay_member member = operation->members[i];
        end.t = checked_add(member.task->end, operation->shift);
        end_task(member.rank->runner, member.task, end);
        member.rank->runner->next++;
        push(ready, member.rank->runner);
    }
}

/* The operation at whose end a rank stands, while no rank is running; NULL if it is through. */
static struct replay_operation *awaited_by(const struct replay_rank *rank)
{
    const struct runner *runner = rank->runner;
    return runner->next < runner->events.end ? rank->tasks.items[runner->next->index].operation
                                             : NULL;
}

static void unmatch(struct replay_operation *operation, struct runner **ready)
{
    operation->contradicts = true;
    for (size_t i = 0; i < operation->count; i++)
        if (awaited_by(operation->members[i].rank) == operation)
            push(ready, operation->members[i].rank->runner);
}

static void open_step(struct runner *runner, struct arena *paths)
{
    const int64_t open = runner->rank->open;
    runner->all = runner->work = runner->network = runner->host = (struct clock){ open, { open } };
    runner->queue = (struct queue){ .reached = open };
    runner->busy = open;
    runner->was_blocked = false;
    runner->next = runner->events.first;
    runner->paths = paths;
}

void sweep_run(struct replay_step *step, struct arena *paths)
{
    struct runner *ready = NULL;
    for (size_t i = 0; i < step->operations.count; i++)
        step->operations.items[i]->arrived = 0;
    for (size_t i = 0; i < step->ranks.count; i++) {
        open_step(step->ranks.items[i].runner, paths);
        push(&ready, step->ranks.items[i].runner);
    }

    for (size_t lowest = 0; lowest < step->ranks.count;) {
        if (ready) {
            struct runner *runner = ready;
            ready = runner->next_ready;
            struct replay_operation *operation = run_rank(runner);
            if (operation && ++operation->arrived == operation->count)
                finish_operation(operation, &ready);
        } else if (awaited_by(&step->ranks.items[lowest])) {
            unmatch(awaited_by(&step->ranks.items[lowest]), &ready);
        } else {
            lowest++;
        }
    }
}
