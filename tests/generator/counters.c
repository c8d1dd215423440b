/* counters.c - a kernel's pipe utilisation counters, consistent with its duration. */
#include "run.h"

#include <string.h>

// clang-format off
#define CORE(core) { core "_total_time", NANOSECONDS }, { core "_total_cycles", CYCLES }
#define PIPE(pipe) { pipe "_time", NANOSECONDS }, { pipe "_ratio", PERMILLE }

const struct counter counters[COUNTERS] = {
    CORE("aic"),
    PIPE("aic_mac"), PIPE("aic_scalar"), PIPE("aic_mte1"), PIPE("aic_mte2"), PIPE("aic_fixpipe"),
    { "aic_icache_miss_rate", PERMILLE },
    CORE("aiv"),
    PIPE("aiv_vec"), PIPE("aiv_scalar"), PIPE("aiv_mte2"), PIPE("aiv_mte3"),
    { "aiv_icache_miss_rate", PERMILLE },
};
// clang-format on

enum { CUBE_COUNTERS = 3 + 2 * CUBE_PIPES };

static void read_core(const struct rank *rank, const struct task *task, bool cube, int64_t *values)
{
    const int *permille = cube ? task->kernel->cube_permille : task->kernel->vector_permille;
    int pipes = cube ? CUBE_PIPES : VECTOR_PIPES, core_count = cube ? CUBE_CORES : VECTOR_CORES;
    int64_t draw = draw_of(task, cube ? CUBE_DRAWS : VECTOR_DRAWS);
    int64_t busy =
        (task->end - task->start) * noise(rank->run, rank->id, draw, 920, 985) / 10000 * 10;
    *values++ = busy;
    *values++ = busy * core_count * CLOCK_MHZ / 1000;
    for (int pipe = 0; pipe < pipes; pipe++) {
        int64_t ratio = permille[pipe] + 10 * noise(rank->run, rank->id, ++draw, -1, 1);
        *values++ = busy * ratio / 100000 * 100;
        *values++ = ratio;
    }
    *values = noise(rank->run, rank->id, draw + 1, 1, 40);
}

bool read_counters(const struct rank *rank, const struct task *task, int64_t values[COUNTERS])
{
    const struct kernel *kernel = task->kernel;
    if (!kernel || kernel->core == CPU)
        return false;
    memset(values, 0, COUNTERS * sizeof *values);
    if (kernel->core != VECTOR)
        read_core(rank, task, true, values);
    if (kernel->core != CUBE)
        read_core(rank, task, false, values + CUBE_COUNTERS);
    return true;
}
