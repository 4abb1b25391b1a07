#include "core/jagged_kind.h"

#include <algorithm>

namespace opsieve::jagged {
namespace {

bool StructuresDiffer(const Case& c) {
  const Tensor& first = *FirstJagged(c);
  return std::ranges::any_of(c.tensors(), [&](const Tensor* other) {
    return other->jagged &&
           (other->rank() != first.rank() || !SameStructure(first, *other));
  });
}

}  // namespace

bool IsRule(std::string_view cause) {
  return cause == kBatchDim || cause == kRaggedDim ||
         cause == kStructuresDiffer || cause == kEmptyComponent ||
         cause == kIndexPastComponent;
}

bool SameStructure(const Tensor& a, const Tensor& b) {
  return a.jagged->offsets == b.jagged->offsets &&
         a.jagged->lengths == b.jagged->lengths;
}

bool Kind::Takes(const Case& c) const {
  const Tensor* first = FirstJagged(c);
  return first != nullptr &&
         (argument.empty() || first == c.Find<Tensor>(argument));
}

std::string_view Kind::BrokenRule(const Case& c) const {
  if (operands == Operands::kAlike && StructuresDiffer(c))
    return kStructuresDiffer;
  return broken ? broken(c) : "";
}

}  // namespace opsieve::jagged
