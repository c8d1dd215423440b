/* roles.h - what each of a profile's files is for. */
#ifndef EXPORT_FIND_ROLES_H
#define EXPORT_FIND_ROLES_H

#include <stdbool.h>

/* roles.c has the names of each. */
enum role {
    /* The framework's, in ASCEND_PROFILER_OUTPUT */
    ROLE_KERNEL_DETAILS,
    ROLE_OP_STATISTIC,
    ROLE_API_STATISTIC,
    ROLE_STEP_TRACE,
    ROLE_COMMUNICATION,
    ROLE_MATRIX,
    ROLE_MEMORY_RECORD,
    ROLE_OPERATOR_MEMORY,
    ROLE_MODULE_MEMORY,
    ROLE_STATIC_MEMORY,
    ROLE_TRACE,
    ROLE_OPERATOR_DETAILS,

    /* The framework's, else msprof's */
    ROLE_DATABASE,
    ROLE_ANALYSIS_DATABASE,

    /* msprof's, in PROF_*; each may be several slices */
    ROLE_MSPROF_OP_SUMMARY,
    ROLE_MSPROF_OP_STATISTIC,
    ROLE_MSPROF_API_STATISTIC,
    ROLE_MSPROF_MEMORY_RECORD,
    ROLE_MSPROF_OPERATOR_MEMORY,
    ROLE_MSPROF_MODULE_MEMORY,
    ROLE_MSPROF_STATIC_MEMORY,
    ROLE_MSPROF_TASK_TIME,
    ROLE_MSPROF_TRACE,

    ROLE_GPU_TRACE, /* PyTorch's, under any name; it is a capture by itself */

    /* Those of `msprof op`, about one kernel */
    ROLE_OP_BASIC_INFO,
    ROLE_OP_PIPES,

    /* msprof-analyze's, in cluster_analysis_output; each is about every rank */
    ROLE_CLUSTER_STEPS,
    ROLE_CLUSTER_COMMUNICATION,
    ROLE_CLUSTER_MATRIX,
    ROLE_CLUSTER_DATABASE,

    /* MindSpore's `profiler` directory, where the number in a file's name is its rank */
    ROLE_MINDSPORE_DETAIL,
    ROLE_MINDSPORE_TYPE,
    ROLE_MINDSPORE_TIMELINE,
    ROLE_MINDSPORE_FRAMEWORK,
    ROLE_MINDSPORE_AICPU,
    ROLE_MINDSPORE_FLOPS,
    ROLE_MINDSPORE_MEMORY_RECORD,
    ROLE_MINDSPORE_OPERATOR_MEMORY,

    ROLE_INFO,     /* profiler_info.json */
    ROLE_METADATA, /* profiler_metadata.json */
    ROLE_TABLE,    /* an operand that is CSV or NDJSON: its header says what it holds */
    ROLE_COUNT
};

/* The role that a file has by its name, or ROLE_COUNT. */
enum role role_of_name(const char *name);
/* Whether the profilers write a file of this name, be it one that no kind is read from. */
bool is_profilers_file(const char *name);
/* A name of the role, for messages. */
const char *role_example(enum role role);

static inline bool role_is_mindspore(enum role role)
{
    return role >= ROLE_MINDSPORE_DETAIL && role <= ROLE_MINDSPORE_OPERATOR_MEMORY;
}

static inline bool role_is_cluster(enum role role)
{
    return role >= ROLE_CLUSTER_STEPS && role <= ROLE_CLUSTER_DATABASE;
}

#endif
