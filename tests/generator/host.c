/* host.c - the nested calls that launch a task, between the start of the one before and its own. */
#include "run.h"

enum { LONGEST_LAUNCH = 90000 };

const struct level_facts levels[LEVELS] = {
    [FRAMEWORK] = { "op", "", 50001 },
    [ACL] = { "acl", "AscendCL@", 20000 },
    [NODE] = { "node", "Node@", 10000 },
    [RUNTIME] = { "runtime", "Runtime@", 5000 },
};

static const char *name_of(const struct task *task, enum level level)
{
    const struct kernel *kernel = task->kernel;
    if (level == FRAMEWORK)
        return kernel ? kernel->framework_call : task->collective->framework_call;
    if (level == ACL)
        return kernel ? kernel->acl_call : task->collective->acl_call;
    if (level == NODE)
        return "launch";
    return kernel ? "KernelLaunchWithHandle" : "FftsPlusTaskLaunch";
}

struct call call_of(const struct rank *rank, const struct task *task, enum level level)
{
    struct call call = { name_of(task, level), task->start - LONGEST_LAUNCH, task->start };
    if (call.start < task->host_start)
        call.start = task->host_start;
    for (int i = FRAMEWORK; i <= (int)level; i++) {
        int64_t length = call.end - call.start;
        int64_t permille = noise(rank->run, rank->id, draw_of(task, CALL_DRAWS) + i, 100, 400);
        call.start += length * permille / 1000;
        call.end -= length / 10;
    }
    return call;
}

int64_t connection_of(const struct task *task, enum level level)
{
    return task->serial * LEVELS + level;
}
