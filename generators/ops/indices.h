// Tensors of indices.

#ifndef OPSIEVE_GENERATORS_OPS_INDICES_H_
#define OPSIEVE_GENERATORS_OPS_INDICES_H_

#include <optional>
#include <string_view>

#include "generators/ops/movement.h"

namespace opsieve {

inline constexpr DTypes kIndexTypes = {DType::kInt64, DType::kInt32};

struct IndexSpec {
  int64_t bound = 0;  // The length of what is indexed.
  DTypes dtypes = kIndexTypes;
  bool wraps = false;  // Negative indices count from the end.
  // No index comes twice along this dim, or in all if it is `kEverywhere`.
  std::optional<int64_t> distinct_along;
  // An index may be out of range. Kernels with no work to do need not notice.
  bool may_stray = true;
};
inline constexpr int64_t kEverywhere = -1;

Tensor MakeIndices(Gen& g, std::string_view name, const Dims& sizes,
                   const IndexSpec& spec);

// Draws `count` different numbers below `bound`.
Dims DrawDistinct(Gen& g, int64_t count, int64_t bound);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_OPS_INDICES_H_
