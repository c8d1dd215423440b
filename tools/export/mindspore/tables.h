/* tables.h - the tables of MindSpore's `profiler` directory that no filter reads. */
#ifndef EXPORT_MINDSPORE_TABLES_H
#define EXPORT_MINDSPORE_TABLES_H

#include "ascend/ascend.h"

enum aicpu_column {
    AICPU_SERIAL = IDENTITY_COLUMN_COUNT,
    AICPU_TYPE,
    AICPU_TOTAL,
    AICPU_DISPATCH,
    AICPU_EXECUTION,
    AICPU_START,
    AICPU_END,
    AICPU_NAME
};

/* A row of output_timeline_data_N.txt. */
enum execution_column {
    EXECUTION_NAME = IDENTITY_COLUMN_COUNT,
    EXECUTION_STREAM,
    EXECUTION_START,
    EXECUTION_DURATION
};

extern const struct kind kind_aicpu, kind_flops, kind_executions;

#endif
