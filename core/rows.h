// Walks through the elements of two tensors that have the same sizes.

#ifndef OPSIEVE_CORE_ROWS_H_
#define OPSIEVE_CORE_ROWS_H_

#include <cstdint>
#include <span>

#include "absl/container/inlined_vector.h"

namespace opsieve {

// An odometer over the outer dims. Neighbours that step as one dim does are
// joined, so that rows are as long as can be.
class Rows {
 public:
  struct Dim {
    int64_t size = 1;
    uint64_t a_step = 0;
    uint64_t b_step = 0;
    int64_t index = 0;
  };

  Rows(std::span<const int64_t> sizes, std::span<const int64_t> a_steps,
       std::span<const int64_t> b_steps);

  // Its size is 0 if there are no elements.
  Dim row() const { return row_; }

  // Moves from the start of a row to that of the next, if there is one.
  bool Next(uint64_t& a, uint64_t& b) {
    for (Dim& dim : outer_) {
      a += dim.a_step;
      b += dim.b_step;
      if (++dim.index < dim.size) return true;
      a -= dim.a_step * dim.size;
      b -= dim.b_step * dim.size;
      dim.index = 0;
    }
    return false;
  }

 private:
  Dim row_;
  absl::InlinedVector<Dim, 6> outer_;  // Innermost first.
};

// Calls `visit(a, b)` for each element in row-major order, with the sums of its
// coordinates times `a_steps` and times `b_steps`. Sums wrap.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachElement(
    std::span<const int64_t> sizes, std::span<const int64_t> a_steps,
    std::span<const int64_t> b_steps, const Visit& visit, uint64_t a = 0,
    uint64_t b = 0) {
  Rows rows(sizes, a_steps, b_steps);
  const Rows::Dim row = rows.row();
  do {
    for (int64_t i = 0; i < row.size; ++i)
      visit(a + i * row.a_step, b + i * row.b_step);
  } while (rows.Next(a, b));
}

}  // namespace opsieve

#endif  // OPSIEVE_CORE_ROWS_H_
