// view, reshape and expand. The batch and the ragged dim go before the dims of
// the dense case, since only those that follow them can change.

#include <algorithm>

#include "generators/jagged/forms.h"
#include "generators/jagged/operators.h"
#include "generators/operator.h"

namespace opsieve::jagged {
namespace {

// In a list of sizes, this stands for the size of self's ragged dim.
constexpr int64_t kRaggedSize = -2;

enum class Change { kView, kReshape, kExpand };

const char* ListName(const Case& c) {
  return c.Find("shape") ? "shape" : "size";
}

Dims WithRaggedSize(const Tensor& tensor) {
  Dims sizes = NestedSizes(tensor);
  if (tensor.jagged) sizes[tensor.jagged->ragged_dim] = kRaggedSize;
  return sizes;
}

Dims Wanted(const Case& c) {
  const Tensor* other = c.Find<Tensor>("other");
  return other ? WithRaggedSize(*other) : c.Get(ListName(c), Dims());
}

Dims Appended(Dims head, const Dims& tail) {
  head.insert(head.end(), tail.begin(), tail.end());
  return head;
}

// The last dims lie as they did in `dense`, and so can be viewed as those can.
void KeepStrides(const Tensor& dense, Tensor& tensor) {
  tensor.offset = dense.offset;
  tensor.strides = ContiguousStrides(
      DimsView(tensor.sizes).first(tensor.rank() - dense.rank()));
  for (int64_t& stride : tensor.strides) stride *= dense.extent();
  tensor.strides = Appended(tensor.strides, dense.strides);
}

// `tail` is what the dense case asks for.
Dims DrawSizes(Change change, const Tensor& self, const Dims& tail,
               Choices& choices) {
  const int64_t ragged_dim = self.jagged->ragged_dim;
  Dims head = WithRaggedSize(self);
  head.resize(ragged_dim + 1);
  const bool expands = change == Change::kExpand;
  if (choices.Flip("disturbed", 0.3)) {
    const int64_t way = choices.Int("way", {0, expands ? 1 : 2});
    if (way == 0) head.insert(head.begin(), 1);
    if (way == 1) head.back() = NestedSizes(self)[ragged_dim];
    if (way == 2) return {head[0], -1};
  } else if (expands) {
    for (int64_t& size : head) {
      if (choices.Flip("unchanged", 0.3)) size = -1;
    }
  } else if (std::ranges::all_of(tail, [](int64_t n) { return n > 0; }) &&
             choices.Flip("inferred", 0.4)) {
    head.back() = -1;
  }
  return Appended(head, tail);
}

template <Change kChange>
bool FitNewSizes(Case& c, Choices& choices) {
  Tensor& self = *MutableTensor(c, "self");
  const Tensor dense = self;
  const Dims tail = Wanted(c);
  Dims head = {1, 1};
  if (choices.Flip("transposed", 0.2))
    head.insert(head.begin() + 1, choices.Int("size", {1, 3}));
  const int64_t ragged_dim = std::ssize(head) - 1;
  Dims sizes = dense.sizes;
  // Without these ones, the new dims would come before the batch.
  if (kChange == Change::kExpand && tail.size() > sizes.size() &&
      !choices.Flip("lower rank", 0.2)) {
    sizes.insert(sizes.begin(), tail.size() - sizes.size(), 1);
  }
  if (std::ssize(head) + std::ssize(sizes) > kHighestRank) return false;
  Resize(Appended(head, sizes), choices, self);
  const Structure structure = DrawStructure(self, ragged_dim, choices);
  MakeJagged(structure, ragged_dim, choices, self);
  if (kChange == Change::kView) KeepStrides(dense, self);
  if (Tensor* other = MutableTensor(c, "other")) {
    Resize(Appended(head, tail), choices, *other);
    MakeJagged(MaybeRegrouped(structure, choices), ragged_dim, choices, *other);
    return true;
  }
  c.Set(ListName(c), DrawSizes(kChange, self, tail, choices));
  // No size can be inferred from components that are all empty.
  return kChange == Change::kExpand || NestedSizes(self)[ragged_dim] > 0 ||
         !std::ranges::contains(Wanted(c), -1);
}

// The sizes up to the ragged one must stay as they are.
std::string_view BrokenHead(const Case& c, const Dims& wanted) {
  const Tensor& self = *FirstJagged(c);
  const Dims sizes = WithRaggedSize(self);
  const auto kept = std::ranges::mismatch(sizes, wanted).in1 - sizes.begin();
  if (kept == 0) return kBatchDim;
  if (kept <= self.jagged->ragged_dim) return kRaggedDim;
  const Tensor* other = c.Find<Tensor>("other");
  return other && !SameStructure(self, *other) ? kStructuresDiffer : "";
}

std::string_view BrokenReshape(const Case& c) {
  const Tensor& self = *FirstJagged(c);
  const int64_t next = self.jagged->ragged_dim + 1;
  Dims wanted = Wanted(c);
  if (next <= std::ssize(wanted) && wanted[next - 1] == -1 &&
      Product(DimsView(wanted).subspan(next)) ==
          Product(DimsView(self.sizes).subspan(next - 1))) {
    wanted[next - 1] = kRaggedSize;
  }
  return BrokenHead(c, wanted);
}

std::string_view BrokenExpand(const Case& c) {
  const Dims sizes = WithRaggedSize(*FirstJagged(c));
  Dims wanted = Wanted(c);
  if (wanted.size() > sizes.size()) return kBatchDim;
  for (size_t dim = 0; dim < wanted.size(); ++dim) {
    if (wanted[dim] == -1) wanted[dim] = sizes[dim];
  }
  return BrokenHead(c, wanted);
}

// Each component with `sizes`, in which it is a batch of one of its own length.
Plan PlanSizes(const Case& c, const Dims& sizes) {
  Plan plan = EachComponent(c);
  if (c.Find("other")) return plan;
  const Dims lengths = Lengths(*FirstJagged(c)->jagged);
  for (Part& part : plan.parts) {
    Dims own = sizes;
    own[0] = 1;
    std::ranges::replace(own, kRaggedSize, lengths[part.entry]);
    part.call.Set(ListName(c), own);
  }
  return plan;
}

Plan PlanReshape(const Case& c) {
  if (BrokenReshape(c) == kBatchDim) return {};
  // An empty component could not infer a size, so the longest does it for all.
  const Tensor& self = *FirstJagged(c);
  const Dims longest = NestedSizes(self);
  Dims sizes = Wanted(c);
  if (std::ranges::count(sizes, -1) == 1 &&
      std::ranges::count(sizes, kRaggedSize) == 1) {
    Dims known = sizes;
    std::ranges::replace(known, kRaggedSize, longest[self.jagged->ragged_dim]);
    std::ranges::replace(known, -1, 1);
    if (const int64_t count = Product(known); count > 0)
      std::ranges::replace(sizes, -1, Product(longest) / count);
  }
  return PlanSizes(c, sizes);
}

Plan PlanExpand(const Case& c) {
  return BrokenExpand(c) == kBatchDim ? Plan() : PlanSizes(c, Wanted(c));
}

const Family kNewSizesFamily([] {
  using enum Change;
  DefineKind({"view", "view_as"}, {FitNewSizes<kView>, BrokenReshape,
                                   PlanReshape, "self", Operands::kOwnRules});
  DefineKind({"reshape", "reshape_as"},
             {FitNewSizes<kReshape>, BrokenReshape, PlanReshape, "self",
              Operands::kOwnRules});
  DefineKind({"expand", "expand_as", "broadcast_to"},
             {FitNewSizes<kExpand>, BrokenExpand, PlanExpand, "self",
              Operands::kOwnRules});
});

}  // namespace
}  // namespace opsieve::jagged
