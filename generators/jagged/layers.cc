// Layers with weights: linear, prelu, norms and embeddings.

#include <algorithm>

#include "generators/jagged/forms.h"
#include "generators/jagged/operators.h"
#include "generators/operator.h"

namespace opsieve::jagged {
namespace {

// For those that work on the last dims of "input".
bool FitInput(Case& c, Choices& choices) {
  Tensor& input = *MutableTensor(c, "input");
  MaybeAddBatchDim(3, choices, input);
  return MakeJagged(&input, choices);
}

std::string_view BrokenByLastDims(const Case& c, int64_t count) {
  const Tensor& input = *FirstJagged(c);
  const int64_t first = NestedRank(input) - count;
  if (first <= 0) return kBatchDim;
  return first <= input.jagged->ragged_dim ? kRaggedDim : "";
}

std::string_view BrokenLinear(const Case& c) { return BrokenByLastDims(c, 1); }

std::string_view BrokenLayerNorm(const Case& c) {
  return BrokenByLastDims(c, std::ssize(c.Get("normalized_shape", Dims())));
}

Plan PlanLayerNorm(const Case& c) {
  return BrokenLayerNorm(c) == kBatchDim ? Plan() : EachComponent(c);
}

// Dim 1 is the channels, each of which has a slope.
std::string_view BrokenPrelu(const Case& c) {
  return FirstJagged(c)->jagged->ragged_dim == 1 &&
                 c.tensor("weight").numel() != 1
             ? kRaggedDim
             : "";
}

bool FitEmbedding(Case& c, Choices& choices) {
  Tensor& indices = *MutableTensor(c, "indices");
  MaybeAddBatchDim(2, choices, indices);
  return MakeJagged(&indices, choices);
}

// Each component is a bag, so the case's own offsets are left empty.
bool FitBags(Case& c, Choices& choices) {
  Tensor& indices = *MutableTensor(c, "indices");
  if (indices.rank() != 1 || c.expect.cause.contains("offset")) return false;
  c.Set("offsets", Tensor::Contiguous(indices.dtype, {0}));
  c.Set("include_last_offset", false);
  const Dims sizes = {1, indices.sizes[0]};
  const Structure structure =
      DrawStructure(Tensor::Contiguous(indices.dtype, sizes), 1, choices);
  for (const char* name : {"indices", "per_sample_weights"}) {
    Tensor* tensor = MutableTensor(c, name);
    if (tensor == nullptr) continue;
    if (tensor->sizes != Dims{sizes[1]}) return false;
    Resize(sizes, choices, *tensor);
    MakeJagged(structure, 1, choices, *tensor);
  }
  return true;
}

Plan PlanBags(const Case& c) {
  const Tensor& indices = c.tensor("indices");
  if (indices.rank() != 1) return {};
  Plan plan = EachComponent(c);
  for (Part& part : plan.parts) {
    for (const char* name : {"indices", "per_sample_weights"}) {
      if (Tensor* tensor = MutableTensor(part.call, name)) {
        tensor->sizes = {tensor->numel()};
        tensor->strides = {1};
      }
    }
    Tensor start = Tensor::Contiguous(indices.dtype, {1});
    start.fill.range = {0, 0};
    part.call.Set("offsets", start);
    part.call.Set("include_last_offset", false);
  }
  return plan;
}

const Family kLayersFamily([] {
  DefineKind({"linear"}, {FitInput, BrokenLinear, EachComponent, "input"});
  DefineKind({"rms_norm", "layer_norm"},
             {FitInput, BrokenLayerNorm, PlanLayerNorm, "input"});
  DefineKind({"prelu"}, {FitSelf, BrokenPrelu});
  DefineKind({"embedding"}, {FitEmbedding, nullptr, EachComponent, "indices"});
  DefineKind({"embedding_bag", "embedding_bag.padding_idx"},
             {FitBags, nullptr, PlanBags, "indices"});
});

}  // namespace
}  // namespace opsieve::jagged
