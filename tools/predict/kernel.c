/* kernel.c - classifying a kernel, and dividing its time by its pipe counters.
 * Holds the boost of each type. */
#include "kernel.h"

const char *const class_names[] = {
    [CLASS_CUBE] = "cube", [CLASS_VECTOR] = "vector", [CLASS_MIX] = "mix"
};
const char *const precision_names[] = {
    [PRECISION_FP16] = "fp16", [PRECISION_FP32] = "fp32", [PRECISION_TF32] = "tf32"
};

static bool is_word(struct text text, const char *const *words)
{
    while (*words && !text_is_nocase(text, *words))
        words++;
    return *words;
}

static bool has_word(struct text text, const char *const *words)
{
    while (*words && !text_contains_nocase(text, *words))
        words++;
    return *words;
}

#define IS_ANY(text, ...) is_word(text, (const char *const[]){ __VA_ARGS__, NULL })
#define HAS_ANY(text, ...) has_word(text, (const char *const[]){ __VA_ARGS__, NULL })

/* The profiler's own spellings are tried first, because they compare in a few instructions. */
static enum core_class class_of(struct text core)
{
    if (text_is(core, "AI_VECTOR_CORE"))
        return CLASS_VECTOR;
    if (text_is(core, "AI_CORE") || IS_ANY(core, "AI_CORE"))
        return CLASS_CUBE;
    if (IS_ANY(core, "MIX_AIC", "MIX_AIV"))
        return CLASS_MIX;
    return IS_ANY(core, "AI_VECTOR_CORE") ? CLASS_VECTOR : CLASS_NONE;
}

static inline bool starts_list(struct text list, const char *item)
{
    return text_starts(list, item) && (list.length == strlen(item) || list.at[strlen(item)] == ';');
}

/* Parts of names such as HIFLOAT8 and FLOAT6_E2M3, but not of FLOAT64. */
#define NARROW_FLOATS "FLOAT8", "FP8", "FLOAT6_", "FLOAT4", "FP4"

static enum precision classic_precision(struct text dtypes)
{
    struct text first = { 0 };
    text_split(&dtypes, ';', &first);
    if (HAS_ANY(first, "FP16", "BF16", "HALF", "FLOAT16", NARROW_FLOATS))
        return PRECISION_FP16;
    return HAS_ANY(first, "FP32", "TF32", "FLOAT") ? PRECISION_FP32 : PRECISION_FP16;
}

/* The table has no rates for narrower types than fp16, nor for wider ones than fp32. */
static enum precision refined_precision(struct text dtypes, enum core_class class)
{
    bool first = true;
    for (struct text dtype; text_split(&dtypes, ';', &dtype); first = false) {
        dtype = text_trim(dtype);
        if (text_starts(dtype, "DT_") || text_starts(dtype, "dt_"))
            dtype = text_after(dtype, strlen("DT_"));
        if (IS_ANY(dtype, "FLOAT", "FLOAT32", "FP32", "TF32", "DOUBLE", "FLOAT64"))
            return PRECISION_FP32;
        if (IS_ANY(dtype, "FLOAT16", "FP16", "HALF", "BF16", "BFLOAT16") ||
            HAS_ANY(dtype, NARROW_FLOATS))
            return PRECISION_FP16;
        /* The floating-point inputs of a quantised product are only its scales. */
        if (first && class != CLASS_VECTOR && IS_ANY(dtype, "INT8", "INT4"))
            return PRECISION_FP16;
    }
    return PRECISION_FP16;
}

static enum precision precision_of(struct text dtypes, enum core_class class, enum model model)
{
    if (starts_list(dtypes, "DT_BF16") || starts_list(dtypes, "FLOAT16"))
        return PRECISION_FP16;
    if (starts_list(dtypes, "FLOAT"))
        return PRECISION_FP32;
    return model == MODEL_CLASSIC ? classic_precision(dtypes) : refined_precision(dtypes, class);
}

static enum boost classic_boost(struct text type)
{
    if (HAS_ANY(type, "matmul", "mm"))
        return BOOST_MATMUL;
    if (HAS_ANY(type, "flashattention", "flash_attention") || IS_ANY(type, "fa"))
        return BOOST_ATTENTION;
    return BOOST_NONE;
}

static enum boost refined_boost(struct text type)
{
    if (HAS_ANY(type, "flashattention", "flash_attention", "fusedinferattention",
                "pagedattention") ||
        IS_ANY(type, "fa"))
        return BOOST_ATTENTION;
    if (HAS_ANY(type, "matmul") ||
        IS_ANY(type, "mm", "bmm", "addmm", "addbmm", "baddbmm", "gmm", "gemm", "gemmv2", "gemmv3"))
        return BOOST_MATMUL;
    return BOOST_NONE;
}

struct groups *boosts_new(void)
{
    return groups_new(1, sizeof(enum boost));
}

static enum boost boost_of(const struct value *type, enum model model, struct groups *boosts)
{
    enum boost *boost = groups_find(boosts, type, NULL);
    if (!boost) {
        boost = groups_get(boosts, type, NULL);
        *boost = (model == MODEL_CLASSIC ? classic_boost : refined_boost)(value_text(*type));
    }
    return *boost;
}

struct traits traits_of(const struct value *kernel, enum model model, struct groups *boosts)
{
    struct traits traits = { class_of(value_text(kernel[KERNEL_CORE])) };
    if (traits.class == CLASS_NONE || kernel_role(kernel[KERNEL_NAME], kernel[KERNEL_TYPE],
                                                  kernel[KERNEL_CORE]) != KERNEL_COMPUTES)
        return (struct traits){ CLASS_NONE };
    traits.precision = precision_of(value_text(kernel[KERNEL_INPUT_DTYPES]), traits.class, model);
    if (traits.class == CLASS_VECTOR)
        return traits;
    traits.boost = boost_of(&kernel[KERNEL_TYPE], model, boosts);
    if (model != MODEL_CLASSIC && traits.precision == PRECISION_FP32 &&
        IS_ANY(value_text(kernel[KERNEL_HF32]), "YES"))
        traits.precision = PRECISION_TF32;
    return traits;
}

/* The longer of the two times. An unknown pipe time counts as 0. */
static int64_t busier(int64_t ns, struct value pipe)
{
    return MAX(ns, pipe.integer);
}

/* A unified core has one set of transfer pipes, which is recorded under aic. */
static bool ran_on_unified_core(const struct value *kernel)
{
    return known(kernel[KERNEL_AIV_VEC]) && !known(kernel[KERNEL_AIV]) &&
           !known(kernel[KERNEL_AIV_MTE2]) && !known(kernel[KERNEL_AIV_MTE3]);
}

struct split split_of(const struct value *kernel, struct traits traits, enum model model)
{
    struct split split = { .traits = traits };
    const bool unified = ran_on_unified_core(kernel);
    int64_t mac = 0, vec = 0, memory = 0;

    if (unified) {
        split.traits.class = CLASS_MIX;
        memory = busier(memory, kernel[KERNEL_AIC_MTE3]);
    }
    if (split.traits.class != CLASS_VECTOR) {
        mac = busier(mac, kernel[KERNEL_AIC_MAC]);
        memory = busier(busier(memory, kernel[KERNEL_AIC_MTE1]), kernel[KERNEL_AIC_MTE2]);
        split.incomplete |= !known(kernel[KERNEL_AIC_MAC]) || !known(kernel[KERNEL_AIC_MTE2]);
    }
    if (split.traits.class != CLASS_CUBE) {
        vec = busier(vec, kernel[KERNEL_AIV_VEC]);
        memory = busier(busier(memory, kernel[KERNEL_AIV_MTE2]), kernel[KERNEL_AIV_MTE3]);
        split.incomplete |=
            !unified && (!known(kernel[KERNEL_AIV_VEC]) || !known(kernel[KERNEL_AIV_MTE2]));
    }

    const double duration = (double)kernel[KERNEL_DURATION].integer;
    const double busy = (double)MAX(mac, vec) + (double)memory;
    if (busy == 0)
        return (struct split){ .traits = split.traits, .fixed = duration };

    const double stretch = duration / busy;
    split.cube = model != MODEL_CLASSIC || mac >= vec ? (double)mac * stretch : 0;
    split.vector = model != MODEL_CLASSIC || mac < vec ? (double)vec * stretch : 0;
    split.memory = (double)memory * stretch;
    return split;
}
