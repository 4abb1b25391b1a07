// bits: conj and neg views, and bools stored as other bytes than 0 and 1, act
// as the values that they stand for.

#include <algorithm>

#include "core/transforms.h"
#include "properties/checks.h"
#include "properties/compare.h"

namespace opsieve {

std::optional<Failure> CheckBits(Trial& trial) {
  const bool has_bits = std::ranges::any_of(
      trial.c().tensors(),
      [](const Tensor* t) { return t->conj || t->neg || t->odd_bools; });
  if (!has_bits) return std::nullopt;
  return CompareWithTwin(trial, Property::kBits, WithPlainBits(trial.c()));
}

}  // namespace opsieve
