#include "generators/jagged/operators.h"

#include <functional>
#include <map>
#include <string>

#include "absl/base/no_destructor.h"
#include "core/jagged.h"
#include "generators/declarations.h"
#include "generators/operator.h"

namespace opsieve::jagged {
namespace {

// Dims are drawn evenly, which would make errors of a third of all cases.
constexpr double kChanceToKeepError = 0.2;
constexpr double kChanceOfBackward = 0.35;

std::map<std::string, Kind, std::less<>>& Kinds() {
  static absl::NoDestructor<std::map<std::string, Kind, std::less<>>> kinds;
  return *kinds;
}

bool IsPointwise(const Semantics& semantics) {
  const auto* slicings = semantics.slicings.target<decltype(&Pointwise)>();
  return slicings != nullptr && *slicings == &Pointwise && !semantics.entropy;
}

bool DrawExpectation(const Kind& kind, Case& c, Choices& choices) {
  const std::string_view rule = kind.BrokenRule(c);
  if (rule.empty()) return true;
  // Even components could be stacked, and the call would then have a meaning.
  if (c.expect.kind != Expect::kResult ||
      (rule == kBatchDim && !IsUneven(*FirstJagged(c)->jagged))) {
    return false;
  }
  c.expect = {Expect::kError, std::string(rule)};
  return choices.Flip("error", kChanceToKeepError);
}

void DrawBackward(Case& c, Choices& choices) {
  // These options ask for something else than the sum of the components' own.
  if (c.expect.kind != Expect::kResult || c.Get("sparse", false) ||
      c.Get("scale_grad_by_freq", false) ||
      !choices.Flip("backward", kChanceOfBackward)) {
    return;
  }
  for (Tensor* tensor : c.tensors()) {
    tensor->requires_grad =
        IsInexact(tensor->dtype) && !choices.Flip("constant", 0.15);
  }
}

}  // namespace

void DefineKind(std::initializer_list<std::string_view> names, Kind kind) {
  for (const std::string_view name : names)
    Kinds()[absl::StrCat("aten::", name)] = kind;
}

const Kind* FindKind(std::string_view op) {
  // Looking for it also runs the families that define kinds.
  const Operator* dense = FindOperator(op);
  if (dense == nullptr || !op.starts_with("aten::")) return nullptr;
  if (const auto found = Kinds().find(op); found != Kinds().end())
    return &found->second;
  return IsPointwise(dense->semantics) ? &PointwiseKind() : nullptr;
}

bool Fit(Case& c, Choices& choices) {
  const Choices::Scope scope(choices, "jagged");
  // A nested tensor has no bits of its own, and its values share no storage.
  for (Tensor* tensor : c.tensors()) {
    tensor->conj = tensor->neg = tensor->odd_bools = false;
    tensor->shares.clear();
  }
  const Kind& kind = *FindKind(c.op);
  if (!kind.fit(c, choices) || !Validate(c).ok() ||
      !DrawExpectation(kind, c, choices)) {
    return false;
  }
  DrawBackward(c, choices);
  return true;
}

}  // namespace opsieve::jagged
