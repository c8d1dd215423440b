/* kinds_kernels.h - tasks on the device, one by one and as statistics. */
#ifndef PROF_ASCEND_KINDS_KERNELS_H
#define PROF_ASCEND_KINDS_KERNELS_H

#include "identity.h"

enum kernel_column {
    KERNEL_STEP = IDENTITY_COLUMN_COUNT,
    KERNEL_STREAM,
    KERNEL_TASK,
    KERNEL_NAME,
    KERNEL_TYPE,
    KERNEL_CORE,
    KERNEL_START,
    KERNEL_DURATION,
    KERNEL_WAIT,
    KERNEL_BLOCK_DIM,
    KERNEL_HF32,
    KERNEL_INPUT_SHAPES,
    KERNEL_INPUT_DTYPES,
    KERNEL_INPUT_FORMATS,
    KERNEL_OUTPUT_SHAPES,
    KERNEL_OUTPUT_DTYPES,
    KERNEL_OUTPUT_FORMATS,
    KERNEL_AIC,
    KERNEL_AIC_MAC,
    KERNEL_AIC_SCALAR,
    KERNEL_AIC_MTE1,
    KERNEL_AIC_MTE2,
    KERNEL_AIC_MTE3,
    KERNEL_AIC_FIXPIPE,
    KERNEL_AIV,
    KERNEL_AIV_VEC,
    KERNEL_AIV_SCALAR,
    KERNEL_AIV_MTE2,
    KERNEL_AIV_MTE3,
    KERNEL_AIC_CYCLES,
    KERNEL_AIV_CYCLES,
    KERNEL_MIX_BLOCK_DIM,
    KERNEL_STATE,
    KERNEL_MODEL,
    KERNEL_CONTEXT,
    KERNEL_COLUMN_COUNT
};

enum kernel_stats_column {
    KERNEL_STATS_NAME = IDENTITY_COLUMN_COUNT,
    KERNEL_STATS_TYPE,
    KERNEL_STATS_CORE,
    KERNEL_STATS_COUNT,
    KERNEL_STATS_TOTAL,
    KERNEL_STATS_MEAN,
    KERNEL_STATS_MIN,
    KERNEL_STATS_MAX,
    KERNEL_STATS_STDDEV,
    KERNEL_STATS_COLUMN_COUNT
};

extern const struct kind kind_kernels, kind_kernel_stats;

enum kernel_role {
    KERNEL_COMPUTES,
    KERNEL_COMMUNICATES,
    /* An AivKernel or AicpuKernel row: it carries out a collective that has a row of its own, so
     * it is neither computing nor more communication. */
    KERNEL_REPEATS_COMMUNICATION
};

enum kernel_role kernel_role(struct value name, struct value type, struct value core);

#endif
