/* matmul.h - the arithmetic of matrix multiplications, from their shapes. */
#ifndef PROF_KERNELS_MATMUL_H
#define PROF_KERNELS_MATMUL_H

#include "record/record.h"

/* Zeroed, it has seen nothing. */
struct matmul_work {
    uint128 operations; /* of the kernels whose shapes were understood, and their time */
    int128 ns;
    bool mixed; /* with kernels of another family */
};

void matmul_want(struct schema *kernels);
void matmul_add(struct matmul_work *work, const struct value *kernel);
void matmul_merge(struct matmul_work *into, const struct matmul_work *from);
struct value matmul_tflops(const struct matmul_work *work);

#endif
