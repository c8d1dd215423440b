/* kernel.h - one kernel's duration, divided among the things that limit it. */
#ifndef PREDICT_KERNEL_H
#define PREDICT_KERNEL_H

#include "ascend/ascend.h"

/* The replay model scales a kernel as the refined one does. */
enum model { MODEL_CLASSIC, MODEL_REFINED, MODEL_REPLAY };

enum core_class { CLASS_NONE, CLASS_CUBE, CLASS_VECTOR, CLASS_MIX };
enum precision { PRECISION_FP16, PRECISION_FP32, PRECISION_TF32 };
enum boost { BOOST_NONE, BOOST_MATMUL, BOOST_ATTENTION, BOOST_COUNT };

extern const char *const class_names[], *const precision_names[];

/* What follows from a kernel's type, core, data types and hf32. */
struct traits {
    enum core_class class; /* CLASS_NONE unless it computed on an AI core */
    enum precision precision;
    enum boost boost;
};

/* A cache of each kernel type's boost, for one thread. Free it with groups_free(). */
struct groups *boosts_new(void);
struct traits traits_of(const struct value *kernel, enum model model, struct groups *boosts);

/* A kernel's time in nanoseconds. The cube and vector units work side by side, so the duration is
 * the larger of `cube` and `vector`, plus `memory` and `fixed`. */
struct split {
    struct traits traits;
    double cube, vector, memory;
    double fixed;    /* all of a kernel that has no pipe times */
    bool incomplete; /* it has some of its pipe times only */
};

/* The kernel must have a duration, and a class other than CLASS_NONE. */
struct split split_of(const struct value *kernel, struct traits traits, enum model model);

#endif
