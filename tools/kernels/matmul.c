/* matmul.c - counting operations. No file says which input is transposed, so the output gives M
 * and N, the first input gives K, and the second must agree. */
#include "matmul.h"

#include "ascend/ascend.h"

enum { MAX_DIMENSIONS = 8, NZ_BLOCK = 32 };

enum storage { STORED_PLAIN, STORED_NZ, STORED_OTHERWISE };

struct tensor {
    int64_t sizes[MAX_DIMENSIONS];
    size_t rank;
    int64_t elements;
    enum storage storage;
};

void matmul_want(struct schema *kernels)
{
    SCHEMA_WANT(kernels, KERNEL_INPUT_SHAPES, KERNEL_INPUT_FORMATS, KERNEL_OUTPUT_SHAPES,
                KERNEL_OUTPUT_FORMATS);
}

/* GroupedMatmul is not among them: its shapes are the capacities of buffers. */
static bool is_matmul(struct text type)
{
    static const char *const family[] = { "MatMul", "BatchMatMul", "Gemm", "QuantBatchMatmul",
                                          "WeightQuantBatchMatmul" };
    if (type.length > 2 && is_digit(type.at[type.length - 1]) && type.at[type.length - 2] == 'V')
        type.length -= 2;
    for (size_t i = 0; i < COUNT_OF(family); i++)
        if (text_is_nocase(type, family[i]))
            return true;
    return false;
}

static enum storage storage_of(struct text format)
{
    if (text_starts(format, "FORMAT_"))
        format = text_after(format, strlen("FORMAT_"));
    if (!format.length ||
        list_has("ND NCL NCHW NHWC NCDHW NDHWC DefaultFormat DEFAULT", ' ', format))
        return STORED_PLAIN;
    return text_is(format, "FRACTAL_NZ") ? STORED_NZ : STORED_OTHERWISE;
}

static bool take_tensor(struct text *shapes, struct text *formats, struct tensor *tensor)
{
    struct text shape = { 0 }, format = { 0 };
    text_split(shapes, ';', &shape);
    text_split(formats, ';', &format);
    *tensor = (struct tensor){ .elements = 1, .storage = storage_of(format) };
    for (struct text size; text_split(&shape, 'x', &size); tensor->rank++) {
        int64_t *into = &tensor->sizes[tensor->rank];
        if (tensor->rank == MAX_DIMENSIONS || !parse_integer(size, into) || *into <= 0 ||
            __builtin_mul_overflow(tensor->elements, *into, &tensor->elements))
            return false;
    }
    return tensor->rank >= (tensor->storage == STORED_NZ ? 4 : 2);
}

/* The size of the nth dimension from the end; the last is 1. */
static int64_t size_from_end(const struct tensor *tensor, size_t nth)
{
    return tensor->sizes[tensor->rank - nth];
}

static bool is_padded_size(int64_t stored, int64_t real)
{
    return stored >= real && stored - real < NZ_BLOCK;
}

static bool is_k_by_n(const struct tensor *b, int64_t k, int64_t n)
{
    int64_t rows = size_from_end(b, 2), columns = size_from_end(b, 1);
    if (b->storage == STORED_PLAIN)
        return (rows == k && columns == n) || (rows == n && columns == k);
    /* NZ stores a matrix as columns of blocks, rows of blocks, and a block's rows and columns. */
    rows *= size_from_end(b, 3);
    columns *= size_from_end(b, 4);
    return b->storage == STORED_NZ && ((is_padded_size(rows, k) && is_padded_size(columns, n)) ||
                                       (is_padded_size(rows, n) && is_padded_size(columns, k)));
}

/* 0 if the shapes are not understood. */
static uint128 count_operations(const struct value *kernel)
{
    struct text shapes = value_text(kernel[KERNEL_INPUT_SHAPES]);
    struct text formats = value_text(kernel[KERNEL_INPUT_FORMATS]);
    struct text output_shapes = value_text(kernel[KERNEL_OUTPUT_SHAPES]);
    struct text output_formats = value_text(kernel[KERNEL_OUTPUT_FORMATS]);
    struct tensor a, b, product;
    /* An activation in NZ format is padded, so its real number of rows is not known. */
    if (!take_tensor(&shapes, &formats, &a) || !take_tensor(&shapes, &formats, &b) ||
        !take_tensor(&output_shapes, &output_formats, &product) || a.storage != STORED_PLAIN ||
        product.storage != STORED_PLAIN)
        return 0;
    const int64_t m = size_from_end(&product, 2), n = size_from_end(&product, 1);
    const bool transposed = size_from_end(&a, 2) != m;
    const int64_t k = size_from_end(&a, transposed ? 2 : 1);
    if ((transposed && size_from_end(&a, 1) != m) || k > INT32_MAX || !is_k_by_n(&b, k, n))
        return 0;
    return (uint128)2 * (uint64_t)product.elements * (uint64_t)k;
}

void matmul_add(struct matmul_work *work, const struct value *kernel)
{
    if (!is_matmul(value_text(kernel[KERNEL_TYPE]))) {
        work->mixed = true;
        return;
    }
    const uint128 operations = count_operations(kernel);
    work->operations += operations;
    work->ns += operations ? kernel[KERNEL_DURATION].integer : 0;
}

void matmul_merge(struct matmul_work *into, const struct matmul_work *from)
{
    into->operations += from->operations;
    into->ns += from->ns;
    into->mixed |= from->mixed;
}

struct value matmul_tflops(const struct matmul_work *work)
{
    if (work->mixed || !work->ns)
        return UNKNOWN;
    return real_value((double)work->operations / (double)work->ns / 1000);
}
