/* timeline.c - when one rank's tasks run. A step is stretches of kernels, each ended by a
 * collective. Ranks run a stretch at slightly different paces; a collective starts on each as it
 * arrives, and ends on all its members at once. Keeps a clock for every rank. */
#include "host.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NOMINAL_PACE = 10000,
    SLOW_PACE = 13000,
    OVERLAP = 300000, /* shorter than any transfer, so collectives end in order */
    GRAIN = 500,      /* of a collective's start: analysis.db holds it as a double of us */
};

/* Streams of noise; a rank's own are numbered from 0. */
enum { DURATIONS = -1, GAPS = -2, PREPARATIONS = -3 };

static int64_t preparation(const struct run *run, int64_t step)
{
    return noise(run, PREPARATIONS, step, 600, 900) * 1000;
}

/* The time at which a rank has come as far as the timeline's progress. */
static int64_t reached(const struct timeline *t, int rank)
{
    const struct run *run = t->rank->run;
    int64_t stretch = t->step * (run->collectives + 1) + t->collectives_done;
    int64_t pace =
        (rank == run->slow_rank ? SLOW_PACE : NOMINAL_PACE) + noise(run, rank, -stretch, -150, 150);
    return t->clocks[rank] + t->progress / NOMINAL_PACE * pace +
           t->progress % NOMINAL_PACE * pace / NOMINAL_PACE;
}

static void end_stretch(struct timeline *t)
{
    for (int rank = 0; rank < t->rank->run->ranks; rank++)
        t->clocks[rank] = reached(t, rank);
    t->progress = 0;
}

static void begin_step(struct timeline *t)
{
    end_stretch(t);
    t->step++;
    t->kernels_done = t->collectives_done = 0;
    for (int rank = 0; rank < t->rank->run->ranks; rank++)
        t->clocks[rank] += preparation(t->rank->run, t->step);
}

/* The device mostly runs back to back, and always waits for the host after an AI CPU kernel. */
static int64_t gap_before(const struct timeline *t, const struct task *task)
{
    bool starved = t->last.kernel && t->last.kernel->core == CPU;
    return starved ? noise(t->rank->run, GAPS, task->serial, 250000, 450000)
                   : noise(t->rank->run, GAPS, task->serial, 500, 12000);
}

static void run_kernel(struct timeline *t, struct task *task)
{
    task->position = t->kernels_done++;
    task->kernel = kernel_at(task->position);
    task->start = reached(t, t->rank->id);
    int64_t duration = noise(t->rank->run, DURATIONS, task->serial, task->kernel->typical_us * 960L,
                             task->kernel->typical_us * 1040L);
    t->progress += t->rank->run->on_gpu ? duration * origin_of(task)->gpu.percent / 100 : duration;
    task->end = reached(t, t->rank->id);
}

/* Runs the collective in the group whose lowest rank is first. */
static void meet(struct timeline *t, struct task *task, int first, int end)
{
    const struct collective *op = task->collective;
    int stride = group_stride(op->team);
    int64_t last_arrival = 0;
    for (int rank = first; rank < end; rank += stride) {
        t->clocks[rank] += (GRAIN - t->clocks[rank] % GRAIN) % GRAIN;
        last_arrival = later(last_arrival, t->clocks[rank]);
    }
    int64_t finish = last_arrival + transfer_time(t->rank->run, op, first);
    for (int rank = first; rank < end; rank += stride) {
        if (rank == t->rank->id) {
            task->start = t->clocks[rank];
            task->peer_wait = last_arrival - task->start;
            task->end = finish;
        }
        t->clocks[rank] = op->overlaps ? finish - OVERLAP : finish;
    }
}

static void run_collective(struct timeline *t, struct task *task)
{
    int ranks = (int)t->rank->run->ranks;
    end_stretch(t);
    const struct collective *op = collective_at(t->rank->run, t->collectives_done++);
    task->collective = op;
    if (op->team == TENSOR_PARALLEL)
        for (int first = 0; first < ranks; first += 2)
            meet(t, task, first, first + 2);
    else
        for (int first = 0; first < group_stride(op->team); first++)
            meet(t, task, first, ranks);
    snprintf(task->name, sizeof task->name, "%s_%03d_%" PRId64 "_1", op->type,
             (int)(group_of(t->rank, op->team).id % 1000), t->sequences[op->team]++);
}

struct timeline timeline_of(const struct rank *rank)
{
    int64_t *clocks = reallocate(NULL, rank->run->ranks, sizeof *clocks);
    for (int i = 0; i < rank->run->ranks; i++)
        clocks[i] = RUN_START;
    return (struct timeline){
        .rank = rank,
        .clocks = clocks,
        .last = { .serial = -1, .end = RUN_START, .ends_step = true },
    };
}

bool next_task(struct timeline *t, struct task *task)
{
    const struct run *run = t->rank->run;
    if (t->last.ends_step && t->step == run->steps) {
        free(t->clocks);
        t->clocks = NULL;
        return false;
    }
    *task = (struct task){ .serial = t->last.serial + 1 };
    if (t->last.ends_step)
        begin_step(t);
    else
        t->progress += gap_before(t, task);

    if (t->kernels_done * run->collectives < run->kernels * (t->collectives_done + 1))
        run_kernel(t, task);
    else
        run_collective(t, task);
    task->step = t->step;
    task->wait = task->serial ? later(0, task->start - t->last.end) : 0;
    task->host_start = t->last.ends_step ? t->last.end + 1000 : t->last.start;
    task->ends_step = t->kernels_done == run->kernels && t->collectives_done == run->collectives;
    t->last = *task;
    return true;
}

/* The length of the union of intervals that come in the order of their starts. */
struct cover {
    int64_t length, end;
};

static void cover(struct cover *cover, const struct task *task)
{
    cover->length += later(0, task->end - later(task->start, cover->end));
    cover->end = later(cover->end, task->end);
}

bool next_step(struct timeline *t, struct step *step)
{
    struct task task;
    if (!next_task(t, &task))
        return false;
    *step = (struct step){ .id = task.step };
    int64_t start = task.start, host_start = task.host_start;
    struct cover computing = { 0 }, communication = { 0 }, busy = { 0 };
    do {
        cover(task.kernel ? &computing : &communication, &task);
        cover(&busy, &task);
    } while (!task.ends_step && next_task(t, &task));

    /* As in the vendor's file, the pause between two steps is charged to the earlier. */
    const struct run *run = t->rank->run;
    int64_t pause = step->id < run->steps ? preparation(run, step->id + 1) : 0;
    int64_t *figures = step->figures;
    figures[COMPUTING] = computing.length;
    figures[COMMUNICATION] = communication.length;
    figures[EXPOSED] = figures[EXPOSED_LESS_BUBBLE] = busy.length - computing.length;
    figures[OVERLAPPED] = communication.length - figures[EXPOSED];
    figures[STAGE] = busy.end + pause - start;
    figures[FREE] = figures[STAGE] - busy.length;
    figures[PREPARING] = start - host_start;
    return true;
}
