// Softmax, and views that cut, move or reshape dims.

#include <algorithm>

#include "generators/jagged/forms.h"
#include "generators/jagged/operators.h"
#include "generators/operator.h"

namespace opsieve::jagged {
namespace {

int64_t RaggedDim(const Case& c) { return FirstJagged(c)->jagged->ragged_dim; }

int64_t FromFront(const Case& c, int64_t dim) {
  return dim < 0 ? dim + NestedRank(*FirstJagged(c)) : dim;
}

int64_t DimOf(const Case& c, std::string_view name) {
  return FromFront(c, c.Get<int64_t>(name, 0));
}

// Operators that keep to each component unless they are given the batch dim.

template <std::string_view (*kBroken)(const Case&)>
Plan UnlessBatchDim(const Case& c) {
  return kBroken(c) == kBatchDim ? Plan() : EachComponent(c);
}

template <std::string_view (*kBroken)(const Case&)>
constexpr Kind kWithinComponents = {FitSelf, kBroken, UnlessBatchDim<kBroken>};

std::string_view BrokenSoftmax(const Case& c) {
  return DimOf(c, "dim") == 0 ? kBatchDim : "";
}

std::string_view BrokenUnsqueeze(const Case& c) {
  const auto dim = c.Get<int64_t>("dim", 0);
  return dim == 0 || FromFront(c, dim) == -1 ? kBatchDim : "";
}

std::string_view BrokenTranspose(const Case& c) {
  return (DimOf(c, "dim0") == 0) != (DimOf(c, "dim1") == 0) ? kBatchDim : "";
}

std::string_view BrokenMoveDim(const Case& c) {
  return (DimOf(c, "source") == 0) != (DimOf(c, "destination") == 0) ? kBatchDim
                                                                     : "";
}

std::string_view BrokenPermute(const Case& c) {
  const Dims dims = c.Get("dims", Dims());
  return !dims.empty() && FromFront(c, dims[0]) != 0 ? kBatchDim : "";
}

// Few orders would leave the batch dim first by chance.
bool FitPermute(Case& c, Choices& choices) {
  if (!FitSelf(c, choices)) return false;
  Dims dims = c.Get("dims", Dims());
  if (!choices.Flip("moves the batch", 0.3)) {
    std::ranges::stable_partition(
        dims, [&](int64_t dim) { return FromFront(c, dim) == 0; });
  }
  c.Set("dims", dims);
  return true;
}

std::string_view BrokenFlatten(const Case& c) {
  const int64_t start = DimOf(c, "start_dim");
  const int64_t end = FromFront(c, c.Get<int64_t>("end_dim", -1));
  if (start >= end) return "";
  if (start == 0) return kBatchDim;
  return start <= RaggedDim(c) && RaggedDim(c) <= end ? kRaggedDim : "";
}

std::string_view BrokenSqueeze(const Case& c) {
  if (!c.Find<int64_t>("dim") && c.Get("dim", Dims()).empty()) return "";
  const NamedDims named = DimsNamed(c);
  return named.batch ? kBatchDim : named.ragged ? kRaggedDim : "";
}

// A batch of one and a component of length 1 are no dims of size 1.
Plan PlanSqueeze(const Case& c) {
  const Tensor& self = *FirstJagged(c);
  const auto* one = c.Find<int64_t>("dim");
  Dims dims = one ? Dims{*one} : c.Get("dim", Dims());
  const bool names_none = c.Find("dim") == nullptr;
  for (int64_t dim = 0; names_none && dim < NestedRank(self); ++dim)
    dims.push_back(dim);
  const bool is_one = !names_none && NestedSizes(self)[RaggedDim(c)] == 1 &&
                      !IsUneven(*self.jagged);
  Dims kept;
  for (const int64_t dim : dims) {
    const int64_t front = FromFront(c, dim);
    if (front != 0 && (front != RaggedDim(c) || is_one)) kept.push_back(dim);
  }
  Plan plan = EachComponent(c);
  for (Part& part : plan.parts) {
    part.Recast("squeeze.dims", "self");
    part.call.Set("dim", kept);
  }
  return plan;
}

// Views of a part, which along the batch dim hand out whole components.

// The arguments suit the dense size of "dim", so that must remain.
bool FitCut(Case& c, Choices& choices) {
  constexpr int64_t kLargestBatch = 40;
  Tensor* self = MutableTensor(c, "self");
  if (!HasRoom(self)) return false;
  int64_t dim = c.Get<int64_t>("dim", 0);
  if (dim < 0) dim += self->rank();
  const int64_t ragged_dim = DrawRaggedDim(*self, choices);
  Needs needs;
  if (dim == 0) needs.components = self->sizes[0];
  if (dim == ragged_dim) needs.shortest = self->sizes[dim];
  if (dim == 0 && (self->sizes[0] < 1 || self->sizes[0] > kLargestBatch))
    return false;
  MakeJagged(DrawStructure(*self, ragged_dim, choices, needs), ragged_dim,
             choices, *self);
  return true;
}

Plan PlanCut(const Case& c) {
  return DimOf(c, "dim") == 0 ? Plan{.batch_wise = true} : EachComponent(c);
}

// One set of pieces cannot suit components of every length.
std::string_view BrokenBySizes(const Case& c) {
  return DimOf(c, "dim") == RaggedDim(c) ? kRaggedDim : "";
}

// The batch can only be followed by dims of size 1.
std::string_view BrokenUnflatten(const Case& c) {
  if (DimOf(c, "dim") != 0) return BrokenBySizes(c);
  const Dims sizes = c.Get("sizes", Dims());
  const int64_t batch = NestedSizes(*FirstJagged(c))[0];
  const bool keeps_batch =
      !sizes.empty() &&
      (sizes[0] == batch ||
       (sizes[0] == -1 && Product(DimsView(sizes).subspan(1)) == 1));
  return keeps_batch ? "" : kBatchDim;
}

Plan PlanUnflatten(const Case& c) {
  return BrokenUnflatten(c) == kBatchDim ? Plan() : PlanCut(c);
}

const Family kAlongDimsFamily([] {
  DefineKind({"_softmax", "_log_softmax", "softmax.int", "log_softmax.int"},
             kWithinComponents<BrokenSoftmax>);
  DefineKind({"unsqueeze"}, kWithinComponents<BrokenUnsqueeze>);
  DefineKind({"transpose.int"}, kWithinComponents<BrokenTranspose>);
  DefineKind({"movedim.int"}, kWithinComponents<BrokenMoveDim>);
  DefineKind({"flatten.using_ints"}, kWithinComponents<BrokenFlatten>);
  DefineKind({"permute"},
             {FitPermute, BrokenPermute, UnlessBatchDim<BrokenPermute>});
  DefineKind({"squeeze", "squeeze.dim", "squeeze.dims"},
             {FitSelf, BrokenSqueeze, PlanSqueeze});

  DefineKind({"narrow", "select.int", "slice.Tensor", "tensor_split.indices"},
             {FitCut, nullptr, PlanCut});
  DefineKind({"chunk", "split.Tensor", "split_with_sizes", "unbind.int",
              "tensor_split.sections"},
             {FitCut, BrokenBySizes, PlanCut});
  DefineKind({"unflatten.int"}, {FitCut, BrokenUnflatten, PlanUnflatten});
});

}  // namespace
}  // namespace opsieve::jagged
