/* kept.c - the trace that was read last. Whoever takes it out of its place owns it. */
#include "kept.h"

struct kept {
    struct trace trace; /* first, so that trace_keep() finds the rest */
    const struct file *file;
    struct buffer messages; /* that reading it drew */
};

static struct kept *_Atomic last;

static void discard(struct kept *kept)
{
    if (!kept)
        return;
    trace_free(&kept->trace);
    buffer_free(&kept->messages);
    free(kept);
}

void trace_keep(struct trace *trace)
{
    discard(atomic_exchange(&last, (struct kept *)trace));
}

void trace_drop_kept(void)
{
    trace_keep(NULL);
}

static bool serves(const struct kept *kept, const struct job *job, unsigned needs, unsigned extras)
{
    if (!kept || kept->file != job->file)
        return false;
    /* With further needs, a message may be about an event that this job would pass over. */
    const unsigned harmless = kept->messages.length ? 0 : extras;
    return (kept->trace.activity.needs & ~harmless) == needs;
}

struct trace *trace_fetch(struct job *job, unsigned needs, unsigned extras)
{
    struct kept *kept = atomic_exchange(&last, NULL);
    if (!serves(kept, job, needs, extras)) {
        discard(kept);
        kept = allocate(1, sizeof *kept);
        kept->file = job->file;
        kept->trace.activity.needs = needs;
        struct buffer *before = diag_hold(&kept->messages);
        trace_load_for(&kept->trace, job, job->provider->role);
        diag_hold(before);
    }
    trace_place_job(&kept->trace, job);
    struct buffer again = kept->messages; /* only this is emptied, so they stay for the next job */
    diag_release(&again);
    return &kept->trace;
}
