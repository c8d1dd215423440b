/* kept.h - one pass over a trace for its kernels, steps and collectives, which are asked for one
 * after the other. Only the last trace is kept, and only until another is read, so the peak of
 * memory stays as it is. */
#ifndef EXPORT_TRACE_KEPT_H
#define EXPORT_TRACE_KEPT_H

#include "trace.h"

/* Like trace_load_for(), messages included. `extras` are further needs that it may have been read
 * with. Give it back, unchanged, to trace_keep(). */
struct trace *trace_fetch(struct job *job, unsigned needs, unsigned extras);
void trace_keep(struct trace *trace);

void trace_drop_kept(void);

#endif
