// A sample call, and what may change in it while it stays valid.
// docs/reference/samples.md says how that is learnt.

#ifndef OPSIEVE_GENERATORS_SAMPLES_PATTERN_H_
#define OPSIEVE_GENERATORS_SAMPLES_PATTERN_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/case.h"
#include "core/json.h"
#include "core/semantics.h"

namespace opsieve {

// The sizes of a call's tensors and its integer arguments, in order. A
// "position" is an index into these.
struct Integer {
  int64_t* value;
  size_t argument;
  int tensor = -1;  // For a size: an index into `Case::tensors`,
  int dim = -1;     // and its dim.
};
std::vector<Integer> IntegersOf(Case& c);

// The highest value of a size that nothing limits.
inline constexpr int64_t kLongSize = 4099;

// Integers that change together.
struct Variable {
  // The integer at `position` is `times` the variable, `plus` a constant.
  struct Use {
    int position = 0;
    int64_t times = 1;
    int64_t plus = 0;
    size_t argument = 0;  // The one that holds it.
  };
  // It is at most another variable plus a constant.
  struct Cap {
    int variable = 0;
    int64_t plus = 0;
  };

  std::vector<Use> uses;
  bool is_size = true;
  int64_t usual = 0;  // All variables are valid together at these values.
  int64_t low = 0;
  int64_t high = 0;
  std::optional<Cap> cap;
};

// The values that a tensor may hold, the freest first.
enum class Contents : uint8_t {
  kAny,
  kOrdinary,  // Moderate and distinct, as in a matrix that has an inverse.
  kPositive,
  kUnit,      // Between 0 and 1.
  kDefinite,  // Symmetric, positive definite matrices.
  kIndices,
  kOwn,  // The sample's, repeated as far as needed.
};
OPSIEVE_ENUM_NAMES(Contents, "any", "ordinary", "positive", "unit", "definite",
                   "indices", "own")

// Null if it sets no fixed bounds.
std::optional<Range> RangeOf(Contents contents);

// One tensor of the call.
struct Operand {
  Contents contents = Contents::kOwn;
  bool sorted = false;  // Along its last dim.
  bool written = false;
  // Indices lie from `low` to `high` plus the product of the integers at
  // `bound`, if there are any.
  int64_t low = 0;
  int64_t high = 0;
  std::vector<int> bound;
  // What it may be besides its own dtype, whatever the main one is.
  std::vector<DType> other_dtypes;
};

// What an argument may be besides the sample's value.
struct Option {
  std::string argument;
  std::vector<Value> others;
};

// One choice for everything that a pattern leaves open. 0 picks the sample's
// option or dtype, and 1 the first of the others.
struct Point {
  DType dtype = DType::kFloat32;
  Dims variables;
  Dims options;
  Dims operand_dtypes;
  uint32_t seed = 0;
};

struct Pattern {
  Point Usual() const;
  // The call at that point, on contiguous tensors with ordinary values. Null if
  // it is past the limits of a case.
  std::optional<Case> At(const Point& point) const;

  Case sample;
  DTypes dtypes;  // The main ones.
  std::vector<Variable> variables;
  std::vector<Operand> operands;  // One for each tensor.
  std::vector<Option> options;
  std::vector<Slicing> slicings;  // With the sample's own options.
};

// All that is known of one operator.
struct Patterns {
  std::vector<Pattern> valid;
  std::vector<Case> invalid;
};

// What must be known of an operator before its patterns are read.
struct Nature {
  DTypes dtypes;
  bool random = false;
  // The results that the samples leave unwritten, or draw with no seed.
  std::vector<int> unspecified;
};

// That of the first inexact tensor, or else of any tensor or dtype argument.
DType MainDType(const Case& c);
// Contiguous, with its values repeated or cut. Dims match from the last.
Tensor Tiled(const Tensor& tensor, Dims sizes);

Json ToJson(const Pattern& pattern);
Pattern ReadPattern(const JsonNode& node);
Json ToJson(const Nature& nature);
Nature ReadNature(const JsonNode& node);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_SAMPLES_PATTERN_H_
