// cat and stack.

#include <algorithm>
#include <utility>

#include "core/transforms.h"
#include "generators/jagged/forms.h"
#include "generators/jagged/operators.h"
#include "generators/operator.h"

namespace opsieve::jagged {
namespace {

// "dim" from the front of a result of `rank` dims.
int64_t JoinedDim(const Case& c, int64_t rank) {
  const auto dim = c.Get<int64_t>("dim", 0);
  return dim < 0 ? dim + rank : dim;
}

// Along the batch, the pieces have any components. Along the ragged dim they
// have as many each, and along any other they have the same.
template <bool kStacks>
bool FitJoin(Case& c, Choices& choices) {
  const auto pieces = c.tensors();
  if (pieces.empty() || !std::ranges::all_of(pieces, HasRoom)) return false;
  const int64_t ragged_dim = DrawRaggedDim(*pieces[0], choices);
  const int64_t dim = kStacks ? -1 : JoinedDim(c, pieces[0]->rank());
  const Structure first = DrawStructure(*pieces[0], ragged_dim, choices);
  const bool differ = choices.Flip("structures differ", 0.2);
  for (Tensor* piece : pieces) {
    const Choices::Scope scope(choices, "piece");
    if (piece->rank() <= ragged_dim) return false;
    Needs needs;
    if (dim != 0) needs.components = first.components();
    const bool own =
        piece != pieces[0] && (dim == 0 || dim == ragged_dim || differ);
    MakeJagged(own ? DrawStructure(*piece, ragged_dim, choices, needs) : first,
               ragged_dim, choices, *piece);
  }
  return true;
}

// The rule that the first of the pieces to break one breaks.
std::string_view BrokenPieces(const Case& c,
                              bool (*fits)(const Tensor&, const Tensor&)) {
  for (const Tensor* piece : c.tensors()) {
    if (!piece->jagged) return kRaggedDim;
    if (!fits(*FirstJagged(c), *piece)) return kStructuresDiffer;
  }
  return "";
}

bool SameRaggedDim(const Tensor& a, const Tensor& b) {
  return a.jagged->ragged_dim == b.jagged->ragged_dim;
}

bool SameBatch(const Tensor& a, const Tensor& b) {
  return SameRaggedDim(a, b) &&
         a.jagged->offsets.size() == b.jagged->offsets.size();
}

bool SameComponents(const Tensor& a, const Tensor& b) {
  return SameRaggedDim(a, b) && SameStructure(a, b);
}

std::string_view BrokenCat(const Case& c) {
  const Tensor& first = *FirstJagged(c);
  const int64_t dim = JoinedDim(c, NestedRank(first));
  if (dim == 0) return BrokenPieces(c, SameRaggedDim);
  return BrokenPieces(
      c, dim == first.jagged->ragged_dim ? SameBatch : SameComponents);
}

std::string_view BrokenStack(const Case& c) {
  return JoinedDim(c, NestedRank(*FirstJagged(c)) + 1) == 0
             ? kBatchDim
             : BrokenPieces(c, SameComponents);
}

// Each component in turn is joined with nothing of each other piece. That
// promotes it and checks its sizes as the whole call must.
Plan PlanAlongBatch(const Case& c) {
  const auto pieces = c.tensors();
  const std::vector<std::string> names = c.TensorNames();
  const int64_t ragged_dim = FirstJagged(c)->jagged->ragged_dim;
  Part nothing = {.call = {.op = c.op, .expect = c.expect}};
  nothing.call.Set("tensors", Tensors(pieces.size(), Tensor()));
  nothing.call.Set("dim", ragged_dim);
  for (size_t i = 0; i < pieces.size(); ++i)
    nothing.SetTensor(i, names[i], BatchOfOne(*pieces[i], {}, {}));
  Plan plan;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const Tensor& piece = *pieces[i];
    const std::vector<Number> values = Elements(c, piece);
    for (int64_t entry = 0; entry < NestedSizes(piece)[0]; ++entry) {
      Part part = nothing;
      part.entry = std::ssize(plan.parts);
      part.SetTensor(i, names[i],
                     BatchOfOne(piece, values, RowsOf(*piece.jagged, entry)));
      plan.parts.push_back(std::move(part));
    }
  }
  return plan;
}

Plan PlanCat(const Case& c) {
  if (JoinedDim(c, NestedRank(*FirstJagged(c))) != 0) return EachComponent(c);
  return BrokenCat(c).empty() ? PlanAlongBatch(c) : Plan();
}

Plan PlanStack(const Case& c) {
  return BrokenStack(c) == kBatchDim ? Plan() : EachComponent(c);
}

const Family kJoinsFamily([] {
  DefineKind({"cat"},
             {FitJoin<false>, BrokenCat, PlanCat, "", Operands::kOwnRules});
  DefineKind({"stack"},
             {FitJoin<true>, BrokenStack, PlanStack, "", Operands::kOwnRules});
});

}  // namespace
}  // namespace opsieve::jagged
