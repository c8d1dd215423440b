/* operators.c - the operators of CANN and of PyTorch. To teach the tool another, add a row. */
#include "operators.h"

#include <fnmatch.h>

/* The first row that matches decides. */
static const struct operator_row operators[] = {
    /* PyTorch records an operator's arguments, but not its results. Only operators that launch
     * their own main kernel belong here. */
    { "aten::mm", PRODUCT, { { "mk kn", "mn" } } },
    { "aten::_int_mm aten::_scaled_mm", PRODUCT, { { "mk kn" } } },
    { "aten::addmm aten::addmm_ aten::_addmm_activation", PRODUCT, { { "C mk kn", "mn" } } },
    { "aten::bmm", PRODUCT, { { "bmk bkn", "bmn" } } },
    { "aten::baddbmm aten::baddbmm_", PRODUCT, { { "C bmk bkn", "bmn" } } },
    { "aten::addmv aten::addmv_", PRODUCT, { { "C mk k", "m" } } },
    { "aten::matmul",
      PRODUCT,
      { { "mk kn", "mn" }, { "bmk kn", "bmn" }, { "bmk bkn", "bmn" }, { "bcmk bckn", "bcmn" } } },

    /* A filter's shape allows for the groups. */
    { "aten::cudnn_convolution",
      CONVOLUTION,
      { { "X W", "Y" } },
      { .padding = 2, .stride = 3, .dilation = 4 } },
    { "aten::miopen_convolution aten::miopen_depthwise_convolution",
      CONVOLUTION,
      { { "X W", "Y" } },
      { .padding = 3, .stride = 4, .dilation = 5 } },
    { "aten::_conv_depthwise2d",
      CONVOLUTION,
      { { "X W", "Y" } },
      { .stride = 4, .padding = 5, .dilation = 6 } },
    { "aten::convolution aten::_convolution",
      CONVOLUTION,
      { { "X W", "Y" } },
      { .stride = 3, .padding = 4, .dilation = 5, .transposed = 6 } },
    { "aten::cudnn_convolution_transpose aten::miopen_convolution_transpose",
      CONVOLUTION,
      { { "Y W" } } },
    { "aten::convolution_backward",
      CONVOLUTION_GRADS,
      { { "Y X W", "X W" } },
      { .transposed = 7, .output_mask = 10 } },

    /* Packed sequences have three dimensions, or offsets where the signature has none. */
    { "aten::_flash_attention_forward",
      ATTENTION,
      { { "bqhd bkgd bkgv", "bqhv" } },
      { .is_causal = 8 } },
    { "flash_attn::_flash_attn_forward",
      ATTENTION,
      { { "bqhd bkgd bkgv", "bqhv" } },
      { .is_causal = 5 } },
    { "aten::_flash_attention_backward flash_attn::_flash_attn_backward",
      ATTENTION_GRADIENT,
      { { "bqhv bqhd bkgd bkgv bqhv", "bqhd bkgd bkgv" } },
      { .is_causal = 11 } },
    { "aten::_efficient_attention_forward",
      ATTENTION,
      { { "bqhd bkgd bkgv . -", "bqhv" } },
      { .mask_type = 9 } },
    { "aten::_efficient_attention_backward",
      ATTENTION_GRADIENT,
      { { "bqhv bqhd bkgd bkgv . bqhv -", "bqhd bkgd bkgv" } },
      { .mask_type = 14 } },
    { "aten::_cudnn_attention_forward",
      ATTENTION,
      { { "bhqd bgkd bgkv", "bhqv" } },
      { .is_causal = 10 } },
    { "aten::_scaled_dot_product_cudnn_attention",
      ATTENTION,
      { { "bhqd bgkd bgkv", "bhqv" } },
      { .is_causal = 6 } },
    { "aten::_cudnn_attention_backward aten::_scaled_dot_product_cudnn_attention_backward",
      ATTENTION_GRADIENT,
      { { "bhqv bhqd bgkd bgkv bhqv", "bhqd bgkd bgkv" } },
      { .is_causal = 14 } },

    { "aten::add aten::sub aten::mul aten::div aten::pow aten::maximum aten::minimum "
      "aten::gelu_backward aten::silu_backward aten::sigmoid_backward aten::tanh_backward "
      "aten::threshold_backward aten::_softmax_backward_data aten::_log_softmax_backward_data",
      WHOLE,
      { { "A B", "*" } } },
    { "aten::add_ aten::sub_ aten::mul_ aten::div_", WHOLE, { { "A B", "A" } } },
    { "aten::neg aten::abs aten::exp aten::log aten::sqrt aten::rsqrt aten::sin aten::cos "
      "aten::tanh aten::sigmoid aten::gelu aten::silu aten::silu_ aten::clamp_min aten::clamp_min_ "
      "aten::_softmax aten::_log_softmax",
      WHOLE,
      { { "A", "A" } } },
    { "aten::native_layer_norm", WHOLE, { { "A . B C", "A" } } },
    /* Its first argument is its output. */
    { "aten::copy_", WHOLE, { { "A B", "" } } },

    /* CANN's kernels record their outputs too. */
    { "MatMul MatMulV[0-9] BatchMatMul BatchMatMulV[0-9] Gemm GemmV[0-9] QuantBatchMatmul "
      "QuantBatchMatmulV[0-9] WeightQuantBatchMatmul WeightQuantBatchMatmulV[0-9]",
      MATMUL,
      { { "A B", "C" } } },

    { "Conv[23]D Conv[23]DV2", CONVOLUTION, { { "X W", "Y" } } },
    { "Conv[23]DBackpropInput Conv[23]DBackpropInputV2", CONVOLUTION, { { ". W Y", "X" } } },
    { "Conv[23]DBackpropFilter Conv[23]DBackpropFilterV[23]", CONVOLUTION, { { "X . Y", "W" } } },
    { "Conv[23]DTranspose Conv[23]DTransposeV2", CONVOLUTION, { { ". Y W", "X" } } },

    /* The layout is SBH, BSH, BNSD or BSND, which the softmax's statistics tell apart. In the first
     * two, d and v are the sizes of all n heads together. */
    { "FlashAttentionScore",
      ATTENTION,
      { { "qbd kb_ kb_", "bnq8 bnq8 . qbv" },
        { "bqd bk_ bk_", "bnq8 bnq8 . bqv" },
        { "bhqd bgkd bgkv", "bhq8 bhq8" },
        { "bqhd bkgd bkgv", "bhq8 bhq8" } },
      .mask_is_input = true },
    { "FlashAttentionScoreGrad",
      ATTENTION_GRADIENT,
      { { "qbd kb_ kb_ qbv ...bnq8" },
        { "bqd bk_ bk_ bqv ...bnq8" },
        { "bhqd bgkd bgkv bhqv ...bhq8" },
        { "bqhd bkgd bkgv bqhv ...bhq8" } },
      .mask_is_input = true },

    { "*MatMul* *Gemm* *Conv[123]D* *convolution* *Attention* *FFN* Mla* "
      "*attn* *conv_depthwise* *rnn* *lstm* aten::*mm aten::mv aten::linear triton_tem_*",
      OPAQUE },

    /* It updates the weights and both moments in place, and records no output. */
    { "ApplyAdamWV2", WHOLE, { { "A B C D", "A B C" } } },
    { "ZerosLike OnesLike Fill Fills FillV2", FILL },
    { "Add Adds Sub Mul Muls Div RealDiv Neg Exp Log Sqrt Cast Relu Gelu SwiGlu RmsNorm Transpose "
      "TransData TensorMove ConcatD ReduceSum RotaryPositionEmbedding RotaryPositionEmbeddingGrad",
      WHOLE },
    /* The last ones are given a tensor for its shape alone, read one element of each row, or
     * record a mask many times too large. */
    { "*Gather* *Scatter* *Slice* *Index* *Embedding* *Cache* *Paged* *Strided* ViewCopy Moe* "
      "*Lookup* *Sparse* *Segment* *MemSet* *AtomicAddrClean* GridSampler* Roi* Crop* Diag* "
      "MaskedSelect* NonZero* Unique* Shape* Size Reshape *Like *AvgPool*Grad NLLLoss* "
      "MaxPoolGradWithArgmax*",
      PART },
    { "*", UNLISTED },
};

const struct operator_row *operator_named(struct text name)
{
    const struct operator_row *row = operators;
    while (row < operators + COUNT_OF(operators) - 1 &&
           !list_matches(row->names, ' ', name, FNM_CASEFOLD))
        row++;
    return row;
}
