#include "core/rows.h"

namespace opsieve {

Rows::Rows(std::span<const int64_t> sizes, std::span<const int64_t> a_steps,
           std::span<const int64_t> b_steps) {
  for (size_t d = sizes.size(); d-- > 0;) {
    const Dim dim = {sizes[d], static_cast<uint64_t>(a_steps[d]),
                     static_cast<uint64_t>(b_steps[d])};
    if (dim.size <= 0) {
      row_.size = 0;
      outer_.clear();
      return;
    }
    if (dim.size == 1) continue;
    Dim& inner = outer_.empty() ? row_ : outer_.back();
    if (inner.size == 1) {
      inner = dim;
    } else if (dim.a_step == inner.a_step * inner.size &&
               dim.b_step == inner.b_step * inner.size) {
      inner.size *= dim.size;
    } else {
      outer_.push_back(dim);
    }
  }
}

}  // namespace opsieve
