// Scaled dot-product attention. Dropout stays 0, since each kernel draws its
// own mask.

#include "generators/ops/reducing.h"

namespace opsieve {
namespace {

const Rule kAttentionDTypes("attention_dtypes_differ", "RuntimeError",
                            "to have the same dtype", Binds::kLibTorch);
const Rule kAttentionRank("attention_on_vectors", "RuntimeError",
                          "at least 2 dimensional");
const Rule kMaskAndCausal("mask_with_is_causal", "RuntimeError",
                          "attn_mask should not be set when is_causal");
const Rule kMaskOfIntegers(
    "attention_mask_of_integers", "RuntimeError",
    "attn_mask dtype to be bool or float|mask is the same "
    "data type");
const Rule kHeadsDivide("key_heads_do_not_divide", "RuntimeError",
                        "heads in key and value must divide");
const Rule kFlashRank("flash_attention_not_4d", "RuntimeError",
                      "Accept only 4 dims", Binds::kLibTorch);
const Rule kFlashDepths("flash_attention_depths_differ", "RuntimeError",
                        "should have the same head size", Binds::kLibTorch);
const Rule kFlashDropout("flash_attention_dropout_on_cpu", "RuntimeError",
                         "do not support dropout", Binds::kLibTorch);

struct AttentionOperands {
  Dims query, key, value;
  Dims scores;  // What a mask broadcasts to.
};

// `batch` ends with the heads, and `group` query heads share each key head.
AttentionOperands DrawOperands(Gen& g, const Dims& batch, int64_t group,
                               int64_t depth, int64_t min_length) {
  // Fused kernels choose their tiles by the lengths, and loop over long ones.
  const bool may_be_long = Product(batch) * group * depth <= 16;
  const bool is_long = may_be_long && g.Flip("long sequence", 0.08);
  const int64_t least =
      is_long ? g.OneOf<int64_t>("least length", {192, 512, 768}) : min_length;
  const bool long_keys = is_long && g.Flip("long keys", 0.25);
  const int64_t keys = g.Size("keys", long_keys ? least : min_length);
  const int64_t queries = g.Size("queries", long_keys ? min_length : least);
  const auto matrices = [&](int64_t heads, int64_t rows, int64_t columns) {
    Dims sizes = batch;
    if (!sizes.empty()) sizes.back() *= heads;
    sizes.insert(sizes.end(), {rows, columns});
    return sizes;
  };
  return {matrices(group, queries, depth), matrices(1, keys, depth),
          matrices(1, keys, depth), matrices(group, queries, keys)};
}

// Fused kernels take 4-D operands, none of them empty.
AttentionOperands FusedOperands(Gen& g, int64_t group, int64_t depth) {
  const Dims batch = {g.Size("batch", 1), g.Size("heads", 1)};
  return DrawOperands(g, batch, group, depth, 1);
}

void SetAttentionOperands(Gen& g, const AttentionOperands& operands,
                          TensorSpec spec = {}) {
  g.Input("query", operands.query, spec);
  g.Input("key", operands.key, spec);
  g.Input("value", operands.value, std::move(spec));
}

void Scale(Gen& g) {
  g.Set("scale",
        g.Given("scale", 0.3) ? Value(g.Real("scale", -1, 2, 1)) : None());
}

// A mask has a row and a column dim, though either may be broadcast.
void MaskArg(Gen& g, const Dims& scores, DTypes dtypes, bool any_rank) {
  Dims sizes = BroadcastFrom(g, "attn_mask", scores);
  while (sizes.size() < 2 || (!any_rank && sizes.size() == 3))
    sizes.insert(sizes.begin(), 1);
  if (g.dtype() != DType::kFloat64) dtypes = dtypes | DTypes{DType::kFloat32};
  g.Input(
      "attn_mask", sizes,
      {.dtype = g.Breaks(kMaskOfIntegers) ? DType::kInt64
                                          : g.PickDType("attn_mask", dtypes)});
}

void Attention(Gen& g) {
  // The fused kernels, which need 4-D operands, are the ones that matter most.
  const Dims batch = g.Flip("any rank", 0.35)
                         ? g.Shape("batch", {.max_rank = 3})
                         : g.Shape("batch", {.min_rank = 2, .max_rank = 2});
  const bool grouped =
      !batch.empty() && batch.back() > 0 && g.Flip("enable_gqa", 0.25);
  const int64_t group = grouped ? g.Size("group", 1, 4) : 1;
  AttentionOperands operands =
      DrawOperands(g, batch, group, g.Size("depth", 1), 0);
  if (g.Flip("own value depth", 0.2))
    operands.value.back() = g.Size("value depth", 0, 64);
  const bool is_empty = Product(operands.scores) * operands.value.back() == 0;
  if (grouped && !is_empty && batch.back() > 1 && g.Breaks(kHeadsDivide))
    operands.scores.end()[-3] = ++operands.query.end()[-3];
  if (g.Breaks(kAttentionRank)) operands.query = {operands.query.back()};
  SetAttentionOperands(g, operands);
  if (g.Breaks(kAttentionDTypes))
    g.Input("value", operands.value, {.dtype = OtherDType(g, "value")});
  if (g.Given("attn_mask", 0.4)) {
    MaskArg(g, operands.scores, {g.dtype(), DType::kBool}, /*any_rank=*/true);
    g.Set("is_causal", !is_empty && g.Breaks(kMaskAndCausal));
  } else {
    g.BoolArg("is_causal");
  }
  Scale(g);
  g.Set("enable_gqa", grouped);
}

void FlashAttentionForCpu(Gen& g) {
  const int64_t group = g.Flip("grouped", 0.25) ? g.Size("group", 1, 4) : 1;
  AttentionOperands operands = FusedOperands(g, group, g.Size("depth", 1));
  if (g.Breaks(kFlashRank)) operands.query.erase(operands.query.begin());
  if (g.Breaks(kFlashDepths)) ++operands.value.back();
  SetAttentionOperands(g, operands);
  g.Set("dropout_p", g.Breaks(kFlashDropout) ? 0.5 : 0.0);
  g.BoolArg("is_causal");
  if (g.Given("attn_mask", 0.4))
    MaskArg(g, operands.scores, {g.dtype()}, /*any_rank=*/false);
  Scale(g);
}

// The CUDA kernels load rows in aligned vectors.
void CudaOperands(Gen& g) {
  const int64_t depth = 8 * g.Size("depth / 8", 1, 32);
  SetAttentionOperands(g, FusedOperands(g, 1, depth),
                       {.layouts = {Layout::kContiguous}});
}

void CudaOptions(Gen& g) {
  g.Set("dropout_p", 0.0);
  g.BoolArg("is_causal");
  Scale(g);
}

void FlashAttention(Gen& g) {
  CudaOperands(g);
  CudaOptions(g);
}

void EfficientAttention(Gen& g) {
  CudaOperands(g);
  g.Set("attn_bias", None());
  g.BoolArg("compute_log_sumexp");
  CudaOptions(g);
}

// The output is a weighted mean of the values' rows. A second result is the
// logsumexp of the scores.
Formula AttentionScale(const ScaleInputs& in) {
  if (in.output == 1) return LogSumExpScale(in);
  if (in.c.tensor("value").numel() == 0) return 0.0;
  Formula scale = Call("amax", {Abs(Arg("value")), Dims{-2}, true});
  if (const Dims& query = in.c.tensor("query").sizes; query.size() > 2) {
    const int64_t heads = in.c.tensor("value").sizes.end()[-3];
    scale = Call("repeat_interleave.self_int",
                 {scale, query.end()[-3] / heads, int64_t{-3}});
  }
  // One number added to a whole row rounds each score, though changing that
  // number changes no result.
  const auto* mask = in.c.Find<Tensor>("attn_mask");
  return mask != nullptr && mask->sizes.back() == 1
             ? scale * (Abs(Arg("attn_mask") * 1.0) + 1.0)
             : scale;
}

double AttentionTerms(const Case& c) {
  // For halves, exponentials need only be finer than the inputs are. That shows
  // in the logsumexp, which is float32.
  constexpr int64_t kCoarseExponential = 512;
  const Tensor& key = c.tensor("key");
  return key.sizes.end()[-2] + key.sizes.back() +
         (kHalves.contains(key.dtype) ? kCoarseExponential : 0);
}

std::vector<Slicing> AcrossBatches(const Case&) {
  return {{{{"query", -4}, {"key", -4}, {"value", -4}, {"attn_mask", -4}}, -4}};
}

// By plain operators, since the CPU's fused kernel has faults of its own.
Formula Attended(const Formula& mask, const Formula& is_causal) {
  return Call("_scaled_dot_product_attention_math",
              {Arg("query"), Arg("key"), Arg("value"), mask, 0.0, is_causal,
               None(), Arg("scale")});
}

// Its causal mask ends in the lower right corner, and not the upper left.
Formula FlashDefinition(const Case& c) {
  if (!c.Get("is_causal", false)) return Attended(None(), false);
  const int64_t queries = c.tensor("query").sizes.end()[-2];
  const int64_t keys = c.tensor("key").sizes.end()[-2];
  const Formula none =
      Call("full", {Dims{queries, keys}, -HUGE_VAL, DType::kFloat64});
  return Attended(Call("triu", {none, keys - queries + 1}), false);
}

Formula EfficientDefinition(const Case& c) {
  return Attended(Arg("attn_bias"), c.Get("is_causal", false));
}

const Family kAttentionFamily([] {
  Semantics semantics = {.accuracy = Smooth(2, AttentionScale, AttentionTerms),
                         .slicings = AcrossBatches};
  semantics.accuracy.combines_infinities = true;
  Define("scaled_dot_product_attention", kFloats, Attention, semantics);
  Define("_scaled_dot_product_flash_attention_for_cpu", kFloats,
         FlashAttentionForCpu, semantics);

  // The other results are padded, or state for the backward pass.
  semantics.compare = [](const Case&, size_t output) {
    return output == 0 ? Compare::kValues : Compare::kNothing;
  };
  semantics.definition = FlashDefinition;
  Define("_scaled_dot_product_flash_attention", kHalves, FlashAttention,
         semantics);
  semantics.definition = EfficientDefinition;
  Define("_scaled_dot_product_efficient_attention",
         kHalves | DTypes{DType::kFloat32}, EfficientAttention, semantics);
});

}  // namespace
}  // namespace opsieve
