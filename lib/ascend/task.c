/* task.c - telling computing from communication, by tables of the vendor's cores and names. */
#include "task.h"

struct core {
    struct text spelling;
    const char *usual; /* NULL if the spelling is */
    enum kernel_role role;
};

/* The most frequent come first. */
enum { FREQUENT_CORES = 5 };
static const struct core cores[] = {
    { TEXT("AI_VECTOR_CORE") },
    { TEXT("AI_CORE") },
    { TEXT("MIX_AIC") },
    { TEXT("MIX_AIV") },
    { TEXT("COMMUNICATION"), .role = KERNEL_COMMUNICATES },
    { TEXT("HCCL"), "COMMUNICATION", KERNEL_COMMUNICATES },
    { TEXT("AI_CPU") },
    { TEXT("DSA_SQE") },
    { TEXT("DSA") },
    { TEXT("DVPP") },
    { TEXT("HCCL_AI_CPU"), .role = KERNEL_CARRIES },
    { TEXT("WRITE_BACK"), .role = KERNEL_IS_NOTHING },
    { TEXT("INVALID"), .role = KERNEL_IS_NOTHING },
    /* The runtime's names, in task_time.csv and from msMonitor. */
    { TEXT("KERNEL_AICORE"), "AI_CORE" },
    { TEXT("KERNEL_AIVEC"), "AI_VECTOR_CORE" },
    { TEXT("KERNEL_MIX_AIC"), "MIX_AIC" },
    { TEXT("KERNEL_MIX_AIV"), "MIX_AIV" },
    { TEXT("KERNEL_AICPU"), "AI_CPU" },
    /* Those of `msprof op`. */
    { TEXT("cube"), "AI_CORE" },
    { TEXT("vector"), "AI_VECTOR_CORE" },
    { TEXT("mix"), "MIX_AIC" },
};

RARE const struct core *find_any_core(struct text name)
{
    for (const struct core *row = cores; row < cores + COUNT_OF(cores); row++)
        if (row->spelling.length == name.length && text_is_nocase(name, row->spelling.at))
            return row;
    return NULL;
}

/* Any letter case will do, but the usual one is far quicker to compare. */
INLINE const struct core *find_core(struct value core)
{
    if (!holds_text(core))
        return NULL;
#pragma GCC unroll 8
    for (size_t i = 0; i < FREQUENT_CORES; i++)
        if (core.length == cores[i].spelling.length &&
            memcmp(core.at, cores[i].spelling.at, cores[i].spelling.length) == 0)
            return &cores[i];
    return find_any_core(value_text(core));
}

struct value core_name(struct value core)
{
    const struct core *row = find_core(core);
    return !row ? core : row->usual ? string_value(row->usual) : text_value(row->spelling);
}

enum kernel_role core_role(struct value core)
{
    const struct core *row = find_core(core);
    return row ? row->role : KERNEL_COMPUTES;
}

bool core_computes(struct value core)
{
    const struct core *row = find_core(core);
    return row && row->role == KERNEL_COMPUTES;
}

/* HCCL names a carrier after its operation: allreduceAicpuKernel. Users end their own kernels'
 * names in the same way, so a word that they too might choose counts only as HCCL spells it. */
static bool is_operation_of_hccl(struct text stem)
{
    static const char *const own_words[] = {
        "allreduce",        "allgather", "allgather_v", "reduce_scatter", "reducescatter",
        "reduce_scatter_v", "alltoall",  "alltoallv",   "alltoallvc",     "batch_send_recv",
        "batchsendrecv",    "batch_get", "batch_put",   "batch_write",    "HcclLaunch",
    };
    for (size_t i = 0; i < COUNT_OF(own_words); i++)
        if (text_is_nocase(stem, own_words[i]))
            return true;
    return !stem.length || list_has("broadcast reduce send receive gather scatter", ' ', stem);
}

INLINE bool names_a_carrier(struct text name, bool core_communicates)
{
    const bool on_aiv = text_ends(name, "AivKernel");
    if (!on_aiv && !text_ends(name, "AicpuKernel"))
        return false;
    name.length -= strlen(on_aiv ? "AivKernel" : "AicpuKernel");
    return core_communicates || is_operation_of_hccl(name);
}

/* These set HCCL up, or help a fused kernel, so they need no collective to be left out. */
INLINE bool names_a_helper(struct text name)
{
    return text_is(name, "hcomAicpuInit") || text_ends(name, "Mc2AicpuKernel");
}

RARE enum kernel_role role_by_names(struct value name, struct value type, struct value core)
{
    const struct text own = value_text(name), sort = value_text(type);
    enum kernel_role role = core_role(core);
    if (!known(core) && (text_starts(own, "hcom_") || text_starts(sort, "hcom_")))
        role = KERNEL_COMMUNICATES;

    /* A collective's own row may have a carrier's name for its type. Its name goes on after that,
     * as in hcom_allGather_AicpuKernel_503_0_1. */
    if (role == KERNEL_COMMUNICATES)
        return names_a_carrier(own, true) || (!known(name) && text_ends(sort, "AivKernel"))
                   ? KERNEL_CARRIES
                   : role;
    if (names_a_helper(own) || names_a_helper(sort))
        return KERNEL_IS_NOTHING;
    return names_a_carrier(own, false) || names_a_carrier(sort, false) ? KERNEL_CARRIES : role;
}

/* Whether it ends as every carrier's and helper's name does. */
INLINE bool may_tell_role(struct value name)
{
    return text_ends(value_text(name), "rnel") || text_ends(value_text(name), "Init");
}

enum kernel_role kernel_role(struct value name, struct value type, struct value core)
{
    return !known(core) || may_tell_role(name) || may_tell_role(type)
               ? role_by_names(name, type, core)
               : core_role(core);
}

/* In COMPUTE_TASK_INFO, a task of the core COMMUNICATION is only a small part of a collective. */
bool task_is_hidden(struct value name, struct value core)
{
    return core_role(core) != KERNEL_COMPUTES && !text_ends(value_text(name), "AivKernel");
}

/* msprof lists every *AicpuKernel as scheduling communication, a user's own too. That one shows
 * itself by running while no collective does. */
struct value core_of_scheduled(struct value name, struct value type, struct value core,
                               bool has_run_alone)
{
    const bool is_users = text_ends(value_text(name), "AicpuKernel") && has_run_alone;
    return is_users || kernel_role(name, type, core) != KERNEL_COMPUTES
               ? core
               : string_value("HCCL_AI_CPU");
}

bool type_is_fused_collective(struct text type)
{
    static const char *const parts[] = { "AllReduce",         "AllGather",
                                         "ReduceScatter",     "AlltoAll",
                                         "MoeDistribute",     "MoeLowLatency",
                                         "DistributeBarrier", "DispatchFFNCombine",
                                         "DispatchGmmCombine" };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (text_contains_nocase(type, parts[i]))
            return true;
    return false;
}

void warn_of_fused_collective(struct text type)
{
    diag_warn("computing includes communication and waiting for other ranks, inside kernels such "
              "as %.*s; prof-kernels --by rank,type shows how much",
              TEXT_ARGS(type));
}
