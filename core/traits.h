// Named facts about a case, such as "self.rank" or "dim". Conditions are made
// of these, and docs/reference/findings.md lists them.

#ifndef OPSIEVE_CORE_TRAITS_H_
#define OPSIEVE_CORE_TRAITS_H_

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/case.h"

namespace opsieve {

// None if the case has no such trait.
using TraitValue = std::variant<None, double, std::string>;

inline TraitValue AsFlag(bool flag) { return flag ? "true" : "false"; }
inline TraitValue AsCount(int64_t count) { return static_cast<double>(count); }

struct Trait {
  std::string name;
  // What it describes: "dtype", "layout", "sizes", "values" or an argument.
  std::string aspect;
};

// The traits of a case, those that explain a failure best first.
std::vector<Trait> TraitsOf(const Case& c);

TraitValue Evaluate(std::string_view trait, const Case& c);

// False for "self.rnak". Any argument's name is taken on trust.
bool IsTraitName(std::string_view trait);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_TRAITS_H_
