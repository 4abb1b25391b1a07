// What an operator declares about jagged calls: which are errors, and what the
// others mean. generators/jagged/ has the declarations.

#ifndef OPSIEVE_CORE_JAGGED_KIND_H_
#define OPSIEVE_CORE_JAGGED_KIND_H_

#include <cstdint>
#include <string_view>

#include "core/choices.h"
#include "core/jagged_parts.h"

namespace opsieve::jagged {

// The rules that only a jagged case can break.

// Components of different lengths cannot be combined, or move to another dim.
inline constexpr std::string_view kBatchDim = "batch_dim";
// The ragged dim has no one size to cut up, merge or match.
inline constexpr std::string_view kRaggedDim = "ragged_dim";
inline constexpr std::string_view kStructuresDiffer = "structures_differ";
// A reduction that has no identity is asked for one.
inline constexpr std::string_view kEmptyComponent = "empty_component";
inline constexpr std::string_view kIndexPastComponent = "index_past_component";

bool IsRule(std::string_view cause);

enum class Operands : uint8_t {
  kAlike,     // All jagged ones have one rank and one structure.
  kOwnRules,  // `broken` says how they may differ.
};

// Whether two jagged tensors have their components in the same rows.
bool SameStructure(const Tensor& a, const Tensor& b);

struct Kind {
  // Whether the operator takes a jagged tensor where the case has its first.
  // `BrokenRule` and `plan` need that.
  bool Takes(const Case& c) const;
  // "" if the case breaks none of the rules above.
  std::string_view BrokenRule(const Case& c) const;

  // Gives a dense case its ragged structure. False if it has no room for one.
  bool (*fit)(Case&, Choices&) = nullptr;
  // The rule that a jagged case breaks, or "". May be null.
  std::string_view (*broken)(const Case&) = nullptr;
  // The dense calls that define its results.
  Plan (*plan)(const Case&) = EachComponent;
  // The first argument that is jagged. Empty if any may be.
  std::string_view argument = "self";
  Operands operands = Operands::kAlike;
  // Its kernel gets all of the packed values, the rows in holes too.
  bool pointwise = false;
};

}  // namespace opsieve::jagged

#endif  // OPSIEVE_CORE_JAGGED_KIND_H_
