/* flop.c - a formula for each rule. */
#include "flop.h"

/* The cube's formats pad a size to a multiple of 8, 16 or 32. */
enum { LARGEST_BLOCK = 32 };

enum { IMAGE_CHANNELS = 3 };

static bool is_padded_size(int64_t stored, int64_t real)
{
    return stored >= real && stored - real < LARGEST_BLOCK;
}

/* The size of the nth dimension from the end; the last is 1. */
static int64_t size_from_end(const struct tensor *tensor, size_t nth)
{
    return tensor->sizes[tensor->rank - nth];
}

static bool is_k_by_n(const struct tensor *b, int64_t k, int64_t n)
{
    int64_t rows = size_from_end(b, 2), columns = size_from_end(b, 1);
    if (is_plain(b))
        return (rows == k && columns == n) || (rows == n && columns == k);
    if (!text_is(b->format, "FRACTAL_NZ") || b->rank < 4)
        return false;
    /* NZ stores a matrix as columns of blocks, rows of blocks, and a block's rows and columns. */
    rows *= size_from_end(b, 3);
    columns *= size_from_end(b, 4);
    return (is_padded_size(rows, k) && is_padded_size(columns, n)) ||
           (is_padded_size(rows, n) && is_padded_size(columns, k));
}

/* No file says which input is transposed, so the output gives M and N, the first input gives K, and
 * the second must agree. An activation in NZ format is padded, so its real rows are not known. */
static int64_t matmul(const struct tensor *a, const struct tensor *b, const struct tensor *c)
{
    if (!a || !b || !c || a->rank < 2 || b->rank < 2 || c->rank < 2 || !b->elements ||
        !is_plain(a) || !is_plain(c))
        return 0;
    const int64_t m = size_from_end(c, 2), n = size_from_end(c, 1);
    const bool transposed = size_from_end(a, 2) != m;
    const int64_t k = size_from_end(a, transposed ? 2 : 1);
    if ((transposed && size_from_end(a, 1) != m) || !is_k_by_n(b, k, n))
        return 0;
    return times(2, times(c->elements, k));
}

/* The channels of an activation that has elements; 0 if they are not known. */
static int64_t channels_of(const struct tensor *tensor)
{
    const size_t blocks = text_starts(tensor->format, "NDC1HWC0") ? 2 : 1;
    if (tensor->rank < 3)
        return 0;
    if (is_plain(tensor))
        return text_ends(tensor->format, "HWC") ? size_from_end(tensor, 1) : tensor->sizes[1];
    if (tensor->rank != blocks + 4 || (blocks == 1 && !text_starts(tensor->format, "NC1HWC0")))
        return 0;
    /* One block may be mostly padding: an image has 3 channels in 16. */
    return tensor->sizes[blocks] > 1 ? tensor->sizes[blocks] * size_from_end(tensor, 1) : 0;
}

/* FRACTAL_Z is blocks of inputs times taps, blocks of outputs, and a block's outputs and inputs. A
 * filter in groups is padded with zeros, and has the outputs of only a few groups. */
static bool filter_fits(const struct tensor *filter, int64_t channels)
{
    if (is_plain(filter))
        return channels ==
               (text_ends(filter->format, "CN") ? size_from_end(filter, 1) : filter->sizes[0]);
    const bool is_fractal =
        text_starts(filter->format, "FRACTAL_Z") || text_is(filter->format, "FracZ");
    return is_fractal && filter->rank == 4 &&
           llabs(filter->sizes[1] * filter->sizes[2] - channels) < filter->sizes[2];
}

/* Each weight is used once at each position of `y`, whatever the strides and the groups. `x`, on
 * the filter's other side, may be NULL. */
static int64_t convolution(const struct tensor *x, const struct tensor *filter,
                           const struct tensor *y)
{
    if (!y || !filter || !y->elements || !filter->elements || filter->rank < 3)
        return 0;
    const int64_t channels = channels_of(y);
    /* A filter in blocks is padded as its input is. */
    if (!channels || !filter_fits(filter, channels) ||
        (x && (!x->elements || (!is_plain(filter) && !channels_of(x)))))
        return 0;
    return times(2, times(y->elements / channels, filter->elements));
}

/* A transposed convolution applies its filter at the positions of its input. Where it is not
 * recorded which this is, and the channels allow both, the smaller side is the one, as a stride can
 * only make the other larger. */
static int64_t convolution_gradients(const struct tensor *x, const struct tensor *filter,
                                     const struct tensor *y, const struct arguments *arguments)
{
    const int64_t usual = arguments->transposed == YES ? 0 : convolution(x, filter, y);
    const int64_t transposed = arguments->transposed == NO ? 0 : convolution(y, filter, x);
    const int64_t each = usual && transposed ? MIN(usual, transposed) : MAX(usual, transposed);
    if (arguments->input_gradient && arguments->filter_gradient)
        return times((arguments->input_gradient == YES) + (arguments->filter_gradient == YES),
                     each);
    /* An image is the network's input, and needs no gradient. */
    return usual && channels_of(x) <= IMAGE_CHANNELS ? usual : times(2, each);
}

/* The mask may be any input after the query, key and value. It is a matrix, or holds a byte for
 * each score. The mask of dropout has one dimension, and does not count. */
static bool has_mask(const struct tensors *inputs)
{
    for (size_t i = 3; i < inputs->count; i++) {
        const struct tensor *input = &inputs->items[i];
        if (input->rank == 2 || (input->rank > 2 && input->bits == 8 && !input->is_real))
            return true;
    }
    return false;
}

/* Two products forward, of which a causal mask spares half. */
static int64_t attention(const struct operator_row *row, const struct names *names,
                         const struct tensors *inputs, enum answer causal)
{
    const int128 depth = (int128)size_named(names, 'd') + size_named(names, 'v');
    const int64_t half =
        depth > INT64_MAX ? 0 : times(product_of_sizes(names, text_of("bhqk")), (int64_t)depth);
    if (!size_named(names, 'v'))
        return 0;
    if (causal == NO || (row->mask_is_input && !has_mask(inputs)))
        return times(2, half);
    if (size_named(names, 'q') == size_named(names, 'k'))
        return half;
    /* A mask may spare any part of a rectangle. With none in sight, this is decoding or attention
     * to another sequence, and nothing is spared. Nor is it of a single query. */
    const bool is_masked = row->mask_is_input || (causal == YES && size_named(names, 'q') > 1);
    return is_masked ? 0 : times(2, half);
}

int64_t count_flop(const struct operator_row *row, const struct names *names,
                   const struct tensors *inputs, const struct arguments *arguments)
{
    const struct tensor *x = tensor_named(names, 'X'), *y = tensor_named(names, 'Y');
    switch (row->rule) {
    case MATMUL:
        return matmul(tensor_named(names, 'A'), tensor_named(names, 'B'), tensor_named(names, 'C'));
    case PRODUCT:
        return times(2, product_of_sizes(names, text_of("bcmkn")));
    case CONVOLUTION:
        return convolution(x, tensor_named(names, 'W'), y);
    case CONVOLUTION_GRADS:
        return convolution_gradients(x, tensor_named(names, 'W'), y, arguments);
    case ATTENTION:
        return attention(row, names, inputs, arguments->causal);
    case ATTENTION_GRADIENT: /* five products, since the scores are computed again */
        return times(5, attention(row, names, inputs, arguments->causal)) / 2;
    default:
        return 0;
    }
}
