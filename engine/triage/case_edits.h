// Edits of a case's sizes, which shrinking and explaining both make.

#ifndef OPSIEVE_ENGINE_TRIAGE_CASE_EDITS_H_
#define OPSIEVE_ENGINE_TRIAGE_CASE_EDITS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "core/case.h"

namespace opsieve {

// Tensors up to this size are edited value by value.
inline constexpr int64_t kMostValuesSpelled = 4096;

// Dimensions of equal size that may have to change together.
struct Axis {
  struct Member {
    size_t tensor;  // An index into `Case::tensors`.
    int64_t dim;
    bool operator==(const Member&) const = default;
  };
  bool operator==(const Axis&) const = default;

  int64_t size = 0;
  std::vector<Member> members;
};

// Guesses, since a case does not say which sizes are tied.
std::vector<Axis> AxesOf(const Case& c);

// Keeps `size` entries along the axis from `start`, and repeats them if there
// are too few. Layouts keep their kind.
Case Resized(const Case& c, const Axis& axis, int64_t start, int64_t size);

// Without the axis, which has size 1.
Case Squeezed(Case c, const Axis& axis);
// With a leading dimension of size 1 in the tensors of the highest rank.
Case Unsqueezed(Case c);

// Tensor `i` in another layout, with the same values.
Case Relaid(const Case& c, size_t i, Layout layout, uint32_t variant);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_CASE_EDITS_H_
