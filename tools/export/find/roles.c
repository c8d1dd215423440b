/* roles.c - the names that the profilers give their files. */
#include "roles.h"

#include "path.h"

/* In a name, N is a rank. `*` is any run of _NUMBER and _slice, as in _slice_1_20250109152023. */
static const struct {
    enum role role;
    const char *name;
} patterns[] = {
    { ROLE_KERNEL_DETAILS, "kernel_details.csv" },
    { ROLE_OP_STATISTIC, "op_statistic.csv" },
    { ROLE_API_STATISTIC, "api_statistic.csv" },
    { ROLE_STEP_TRACE, "step_trace_time.csv" },
    { ROLE_COMMUNICATION, "communication.json" },
    { ROLE_MATRIX, "communication_matrix.json" },
    { ROLE_MEMORY_RECORD, "memory_record.csv" },
    { ROLE_OPERATOR_MEMORY, "operator_memory.csv" },
    { ROLE_MODULE_MEMORY, "npu_module_mem.csv" },
    { ROLE_STATIC_MEMORY, "static_op_mem.csv" },
    { ROLE_TRACE, "trace_view.json" },
    { ROLE_OPERATOR_DETAILS, "operator_details.csv" },

    { ROLE_DATABASE, "ascend_pytorch_profiler*.db" },
    { ROLE_DATABASE, "ascend_mindspore_profiler*.db" },
    { ROLE_DATABASE, "msprof*.db" },
    { ROLE_DATABASE, "msmonitor*.db" },
    { ROLE_ANALYSIS_DATABASE, "analysis.db" },
    { ROLE_ANALYSIS_DATABASE, "communication_analyzer.db" },

    { ROLE_MINDSPORE_DETAIL, "aicore_intermediate_N_detail.csv" },
    { ROLE_MINDSPORE_TYPE, "aicore_intermediate_N_type.csv" },
    { ROLE_MINDSPORE_TIMELINE, "output_timeline_data_N.txt" },
    { ROLE_MINDSPORE_FRAMEWORK, "framework_raw_N.csv" },
    { ROLE_MINDSPORE_AICPU, "aicpu_intermediate_N.csv" },
    { ROLE_MINDSPORE_FLOPS, "flops_N.txt" },
    { ROLE_MINDSPORE_MEMORY_RECORD, "cpu_ms_memory_record_N.txt" },
    { ROLE_MINDSPORE_OPERATOR_MEMORY, "operator_memory_N.csv" },

    { ROLE_MSPROF_OP_SUMMARY, "op_summary*.csv" },
    { ROLE_MSPROF_OP_STATISTIC, "op_statistic*.csv" },
    { ROLE_MSPROF_API_STATISTIC, "api_statistic*.csv" },
    { ROLE_MSPROF_MEMORY_RECORD, "memory_record*.csv" },
    { ROLE_MSPROF_OPERATOR_MEMORY, "operator_memory*.csv" },
    { ROLE_MSPROF_MODULE_MEMORY, "npu_module_mem*.csv" },
    { ROLE_MSPROF_STATIC_MEMORY, "static_op_mem*.csv" },
    { ROLE_MSPROF_TASK_TIME, "task_time*.csv" },
    { ROLE_MSPROF_TRACE, "msprof*.json" },

    { ROLE_OP_BASIC_INFO, "OpBasicInfo*.csv" },
    { ROLE_OP_PIPES, "PipeUtilization*.csv" },

    { ROLE_CLUSTER_STEPS, "cluster_step_trace_time.csv" },
    { ROLE_CLUSTER_COMMUNICATION, "cluster_communication.json" },
    { ROLE_CLUSTER_MATRIX, "cluster_communication_matrix.json" },
    { ROLE_CLUSTER_DATABASE, "cluster_analysis.db" },

    { ROLE_INFO, "profiler_info*.json" },
    { ROLE_METADATA, "profiler_metadata.json" },
};

static const char *after_numbers(const char *name)
{
    while (*name == '_') {
        /* msMonitor's rank is -1 outside a distributed job. */
        const size_t length = text_starts(text_of(name), "_slice")
                                  ? strlen("slice")
                                  : strspn(name + 1, "-0123456789");
        if (!length)
            break;
        name += 1 + length;
    }
    return name;
}

static bool matches(const char *pattern, const char *name)
{
    for (; *pattern != '.'; pattern++) {
        if (*pattern == '*') {
            name = after_numbers(name);
        } else if (*pattern == 'N') {
            if (!known(leading_rank(name)))
                return false;
            name += strspn(name, "0123456789");
        } else if (*pattern != *name++) {
            return false;
        }
    }
    return file_name_is(name, pattern);
}

enum role role_of_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (matches(patterns[i].name, name))
            return patterns[i].role;
    return ROLE_COUNT;
}

const char *role_example(enum role role)
{
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (patterns[i].role == role)
            return patterns[i].name;
    return role == ROLE_GPU_TRACE ? "*.pt.trace.json" : "a table";
}

bool is_profilers_file(const char *name)
{
    static const char *const unread[] = {
        "operator_details*.csv",
        "l2_cache*.csv",
        "data_preprocess*.csv",
        "npu_mem*.csv",
        "step_trace*.csv",
        "communication_statistic*.csv",
        "fusion_op*.csv",
        "pcie*.csv",
        "hccs*.csv",
        "nic*.csv",
        "roce*.csv",
        "hbm*.csv",
    };
    for (size_t i = 0; i < COUNT_OF(unread); i++)
        if (matches(unread[i], name))
            return true;
    return role_of_name(name) != ROLE_COUNT || text_ends(text_of(name), ".db-wal") ||
           text_ends(text_of(name), ".db-journal");
}
