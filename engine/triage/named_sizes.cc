#include "engine/triage/named_sizes.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/triage/case_edits.h"

namespace opsieve {
namespace {

// Those that are defined by others follow them: "n: int = heads * d".
void Rederive(const Signature& signature, Variables& variables) {
  for (const Signature::Variable& variable : signature.variables) {
    const Signature::Constraint* broken = FirstBroken(variable, variables);
    if (broken == nullptr || !broken->holds.Is("==") ||
        !broken->holds.operands[0].IsVariable(variable.name))
      continue;
    if (const auto value = Evaluate(broken->holds.operands[1], variables);
        value.ok())
      variables[variable.name] = ToValue(*value);
  }
}

// Keeps the indices if it can. Those that count up fit any range that others
// do.
void FitIndices(const Signature::Argument& argument, const Variables& variables,
                bool count_up, Tensor& tensor) {
  if (!argument.range) return;
  const absl::StatusOr<Range> range =
      RangeOf(argument, tensor.dtype, variables);
  if (!range.ok() || !(range->low <= range->high)) return;
  tensor.fill.range = *range;
  if (!count_up || !tensor.is_index()) return;
  tensor.values.resize(tensor.numel());
  for (size_t i = 0; i < tensor.values.size(); ++i) {
    tensor.values[i] =
        Cast(std::min(range->low + static_cast<double>(i), range->high),
             tensor.dtype);
  }
}

std::optional<Case> Refitted(const Signature& signature, Case c,
                             Variables variables) {
  Rederive(signature, variables);
  for (auto& [name, value] : c.args) {
    if (variables.contains(name)) value = variables.at(name);
  }
  const std::vector<std::string> names = c.TensorNames();
  for (size_t t = 0; t < names.size(); ++t) {
    const absl::StatusOr<Dims> sizes =
        SizesOf(*signature.FindArgument(names[t]), variables);
    if (!sizes.ok()) return std::nullopt;
    for (int64_t dim = 0; dim < std::ssize(*sizes); ++dim) {
      const int64_t old = c.tensors()[t]->sizes[dim];
      if (old != (*sizes)[dim])
        c = Resized(c, {old, {{t, dim}}}, 0, (*sizes)[dim]);
    }
  }
  for (const bool count_up : {false, true}) {
    for (size_t t = 0; t < names.size(); ++t)
      FitIndices(*signature.FindArgument(names[t]), variables, count_up,
                 *c.tensors()[t]);
    if (Validate(c).ok() && signature.Check(c).ok()) return c;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Case> WithSizeChanged(const Signature& signature, const Case& c,
                                  absl::FunctionRef<int64_t(int64_t)> change) {
  std::vector<Case> cases;
  Variables variables = signature.VariablesOf(c).value_or(Variables());
  const auto vary = [&](int64_t& size) {
    const int64_t old = std::exchange(size, change(size));
    if (size != old && size >= 0) {
      if (std::optional<Case> other = Refitted(signature, c, variables))
        cases.push_back(*std::move(other));
    }
    size = old;
  };
  for (auto& [name, value] : variables) {
    if (!signature.FindVariable(name)->is_size) continue;
    if (auto* size = std::get_if<int64_t>(&value)) vary(*size);
    if (auto* sizes = std::get_if<Dims>(&value))
      std::ranges::for_each(*sizes, vary);
  }
  return cases;
}

Case ShrinkNamedSizes(const Signature& signature, Case c,
                      Experiment& experiment) {
  const auto take_failing = [&](absl::FunctionRef<int64_t(int64_t)> change) {
    for (Case& smaller : WithSizeChanged(signature, c, change)) {
      if (experiment.Try(smaller, Origin::kRiskyEdit) != Shows::kFailure)
        continue;
      c = std::move(smaller);
      return true;
    }
    return false;
  };
  // Powers of two keep a size a multiple of what it must be.
  for (int64_t before = INT64_MAX;
       std::exchange(before, c.numel()) > c.numel();) {
    for (int64_t cut = int64_t{1} << 20; cut > 0; cut /= 2) {
      while (take_failing(
          [&](int64_t size) { return size > cut ? size - cut : size; })) {
      }
    }
  }
  return c;
}

}  // namespace opsieve
