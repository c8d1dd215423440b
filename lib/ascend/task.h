/* task.h - what a task on the device is. Every tool and every source asks here. */
#ifndef PROF_ASCEND_TASK_H
#define PROF_ASCEND_TASK_H

#include "record/record.h"

enum kernel_role {
    KERNEL_COMPUTES,
    KERNEL_COMMUNICATES, /* a collective's own row, or that of a send or a receive */
    /* It launches or carries out a collective that has a row of its own, so it is neither computing
     * nor more communication. */
    KERNEL_CARRIES,
    KERNEL_IS_NOTHING /* housekeeping */
};

enum kernel_role kernel_role(struct value name, struct value type, struct value core);
/* What the core alone says. */
enum kernel_role core_role(struct value core);

/* Whether a kernel's time counts in totals of kernel time. */
static inline bool kernel_is_counted(enum kernel_role role, bool with_communication)
{
    return role == KERNEL_COMPUTES || (role == KERNEL_COMMUNICATES && with_communication);
}

/* The core under its usual name: COMMUNICATION for hccl, AI_CORE for KERNEL_AICORE. */
struct value core_name(struct value core);
/* Whether it is a core that computes, rather than a type of copy or of control task. */
bool core_computes(struct value core);

/* Whether the profiler leaves a task of its database's COMPUTE_TASK_INFO out of its text files. */
bool task_is_hidden(struct value name, struct value core);
/* The core by which kernel_role() knows a task of COMMUNICATION_SCHEDULE_TASK_INFO for what it is.
 */
struct value core_of_scheduled(struct value name, struct value type, struct value core,
                               bool has_run_alone);

/* Whether a computing kernel of this type also communicates, and so waits for other ranks. */
bool type_is_fused_collective(struct text type);
void warn_of_fused_collective(struct text type);

#endif
