// Operators whose operands broadcast: pointwise ones and matrix products.

#include <algorithm>
#include <vector>

#include "generators/jagged/forms.h"
#include "generators/jagged/operators.h"
#include "generators/operator.h"

namespace opsieve::jagged {
namespace {

// The size that a dense operand has at `dim` of a result of `rank` dims.
int64_t SizeAt(const Tensor& dense, int64_t dim, int64_t rank) {
  const int64_t own = dim - (rank - dense.rank());
  return own < 0 ? 1 : dense.sizes[own];
}

// Makes a dense operand repeat along `ragged_dim`, if that is not 0, and either
// repeat along the batch or have an entry for each component.
void Broadcast(const Structure& structure, int64_t ragged_dim, int64_t rank,
               Choices& choices, Tensor& dense) {
  Dims sizes = dense.sizes;
  const int64_t dropped = rank - dense.rank();
  if (ragged_dim > 0 && ragged_dim >= dropped) sizes[ragged_dim - dropped] = 1;
  if (dropped == 0)
    sizes[0] = choices.Flip("one entry", 0.2) ? 1 : structure.components();
  Resize(sizes, choices, dense);
}

// Now and then leaves a dense operand only ones, its normal dims, or no dim.
void Thin(int64_t normal_dims, Choices& choices, Tensor& dense) {
  if (!choices.Flip("thinned", 0.45)) return;
  const int64_t form = choices.Int("form", {0, 2});
  const int64_t kept = form == 1 ? std::min(normal_dims, dense.rank()) : 0;
  Resize(form == 2 ? Dims(dense.rank(), 1)
                   : Dims(dense.sizes.end() - kept, dense.sizes.end()),
         choices, dense);
}

bool FitPointwise(Case& c, Choices& choices) {
  // Images have these formats, and nested tensors do not.
  if (c.Get<std::string>("memory_format", "").starts_with("channels_last"))
    c.Set("memory_format", std::string("preserve_format"));
  const auto tensors = c.tensors();
  if (tensors.empty()) return false;
  const int64_t rank = std::ranges::max(tensors, {}, &Tensor::rank)->rank();
  std::vector<Tensor*> full;
  std::ranges::copy_if(tensors, std::back_inserter(full),
                       [&](const Tensor* t) { return t->rank() == rank; });
  Tensor& lead = *full[choices.Int("lead", {0, std::ssize(full) - 1})];
  if (!HasRoom(&lead)) return false;
  const int64_t ragged_dim = DrawRaggedDim(lead, choices);
  const Structure structure = DrawStructure(lead, ragged_dim, choices);
  const bool valid = c.expect.kind == Expect::kResult;
  for (Tensor* tensor : tensors) {
    const Choices::Scope scope(choices, "operand");
    if (tensor == &lead) {
      MakeJagged(structure, ragged_dim, choices, lead);
    } else if (tensor->rank() == rank && !choices.Flip("dense", 0.55)) {
      MakeJagged(MaybeRegrouped(structure, choices), ragged_dim, choices,
                 *tensor);
    } else {
      // A 0-d tensor of another dtype would promote in another way.
      if (valid && tensor->dtype == lead.dtype)
        Thin(rank - 1 - ragged_dim, choices, *tensor);
      Broadcast(structure, ragged_dim, rank, choices, *tensor);
    }
  }
  return true;
}

// The rule that an operand breaks beside the jagged one, whose `ragged_dim` it
// must repeat along or share. That is 0 where the two do not meet there.
std::string_view BrokenBeside(const Tensor& jagged, int64_t ragged_dim,
                              const Tensor& other) {
  if (other.jagged)
    return other.jagged->ragged_dim == ragged_dim ? "" : kStructuresDiffer;
  const Dims sizes = NestedSizes(jagged);
  const int64_t rank = std::ssize(sizes);
  const int64_t entries = SizeAt(other, 0, rank);
  if (other.rank() > rank || (entries != 1 && entries != sizes[0]))
    return kBatchDim;
  return ragged_dim > 0 && SizeAt(other, ragged_dim, rank) != 1 ? kRaggedDim
                                                                : "";
}

std::string_view BrokenPointwise(const Case& c) {
  const Tensor& first = *FirstJagged(c);
  for (const Tensor* other : c.tensors()) {
    const std::string_view rule =
        BrokenBeside(first, first.jagged->ragged_dim, *other);
    if (!rule.empty()) return rule;
  }
  return "";
}

// What is ragged in a product of stacks of matrices.
enum class Along { kRows, kColumns, kInner, kStack };

bool FitProduct(Case& c, Choices& choices) {
  Tensor& left = *c.tensors()[0];
  Tensor& right = *c.tensors()[1];
  const int64_t rank = std::max(left.rank(), right.rank());
  if (rank < 3 || rank > kHighestRank) return false;
  const auto along =
      static_cast<Along>(choices.Int("along", {0, rank > 3 ? 3 : 2}));
  // The ragged dim of each factor, or 0 for a dense one.
  int64_t dims[] = {0, 0};
  int64_t stack_dim = 0;
  if (along == Along::kRows) dims[0] = rank - 2;
  if (along == Along::kColumns) dims[1] = rank - 1;
  if (along == Along::kInner) dims[0] = rank - 1, dims[1] = rank - 2;
  if (along == Along::kStack) {
    stack_dim = choices.Int("ragged dim", {1, rank - 3, 1});
    dims[0] = left.rank() == rank ? stack_dim : 0;
    if (right.rank() == rank && (dims[0] == 0 || !choices.Flip("dense", 0.3)))
      dims[1] = stack_dim;
  }
  Tensor* factors[] = {&left, &right};
  const int lead = dims[0] > 0 ? 0 : 1;
  if (factors[lead]->rank() != rank) return false;
  const Structure structure =
      DrawStructure(*factors[lead], dims[lead], choices);
  for (const int side : {0, 1}) {
    Tensor& factor = *factors[side];
    if (dims[side] > 0 && factor.rank() != rank) return false;
    if (dims[side] > 0) {
      MakeJagged(structure, dims[side], choices, factor);
    } else if (factor.rank() > 2) {
      Broadcast(structure, stack_dim, rank, choices, factor);
    }
  }
  return true;
}

// Unlike matmul, it does not broadcast its batch.
bool FitBmm(Case& c, Choices& choices) {
  return std::ranges::all_of(c.tensors(), HasRoom) && FitProduct(c, choices) &&
         NestedSizes(*c.tensors()[0])[0] == NestedSizes(*c.tensors()[1])[0];
}

std::string_view BrokenProduct(const Case& c) {
  const auto factors = c.tensors();
  const Tensor& first = *FirstJagged(c);
  const int64_t rank = NestedRank(first);
  const auto is_ragged = [&](int side, int64_t dim) {
    return factors[side]->jagged && factors[side]->jagged->ragged_dim == dim;
  };
  if (rank < 3) return kBatchDim;
  if (is_ragged(0, rank - 1) != is_ragged(1, rank - 2)) return kRaggedDim;
  if (is_ragged(0, rank - 1)) return "";
  const int64_t dim = first.jagged->ragged_dim;
  return BrokenBeside(first, dim < rank - 2 ? dim : 0,
                      *factors[&first == factors[0] ? 1 : 0]);
}

// It flattens, so each component is selected from by itself.
bool FitMaskedSelect(Case& c, Choices& choices) {
  Tensor& self = *c.tensors()[0];
  Tensor& mask = *c.tensors()[1];
  if (!HasRoom(&self)) return false;
  if (!choices.Flip("higher rank", 0.2))
    Resize({self.sizes[0], self.sizes.back()}, choices, self);
  Resize(self.sizes, choices, mask);
  return FitPointwise(c, choices);
}

Plan PlanMaskedSelect(const Case& c) {
  Plan plan = EachComponent(c);
  for (Part& part : plan.parts) part.drops_batch = true;
  return plan;
}

const Family kBroadcastingFamily([] {
  DefineKind({"matmul"}, {FitProduct, BrokenProduct, EachComponent, ""});
  DefineKind({"bmm"}, {FitBmm, BrokenProduct, EachComponent, ""});
  DefineKind({"masked_select"},
             {FitMaskedSelect, BrokenPointwise, PlanMaskedSelect, ""});
});

}  // namespace

const Kind& PointwiseKind() {
  static constexpr Kind kPointwise = {.fit = FitPointwise,
                                      .broken = BrokenPointwise,
                                      .argument = "",
                                      .pointwise = true};
  return kPointwise;
}

}  // namespace opsieve::jagged
