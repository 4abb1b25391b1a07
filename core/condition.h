// Predicates over cases, which say what a failure needs.

#ifndef OPSIEVE_CORE_CONDITION_H_
#define OPSIEVE_CORE_CONDITION_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/traits.h"

namespace opsieve {

enum class Relation : uint8_t {
  kIs,
  kIsNot,
  kAtLeast,
  kAtMost,
  kAbove,
  kBelow
};
OPSIEVE_ENUM_NAMES(Relation, "=", "!=", ">=", "<=", ">", "<")

// "self.dtype = float16|bfloat16", "self.numel >= 2". False for a case that
// does not have the trait.
struct Clause {
  static absl::StatusOr<Clause> Parse(std::string_view text);
  std::string ToString() const;
  bool Accepts(const TraitValue& value) const;

  std::string trait;
  Relation relation = Relation::kIs;
  std::vector<TraitValue> values;  // Alternatives, or one number as a bound.
};

// Holds if every clause does.
using Condition = std::vector<Clause>;

bool Holds(const Condition& condition, const Case& c);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_CONDITION_H_
