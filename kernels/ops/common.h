// What the operators share in checking arguments and allocating results.

#ifndef OPSIEVE_KERNELS_OPS_COMMON_H_
#define OPSIEVE_KERNELS_OPS_COMMON_H_

#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "kernels/ops.h"
#include "kernels/views.h"

// Refuses an invalid call, with the other arguments as the message.
#define KERNELS_REQUIRE(condition, ...) \
  if (!static_cast<bool>(condition))    \
  return absl::InvalidArgumentError(absl::StrCat(__VA_ARGS__))

// Likewise for a call that is beyond the kernels' limits.
#define KERNELS_LIMIT(condition, ...) \
  if (!static_cast<bool>(condition))  \
  return absl::UnimplementedError(absl::StrCat(__VA_ARGS__))

namespace opsieve::kernels {

// No size is larger, so that the product of two fits in 64 bits.
inline constexpr int64_t kMaxSize = int64_t{1} << 28;

using DimSet = std::bitset<kMaxRank>;

absl::Status CheckSizes(Ints sizes);
absl::Status CheckFloat(ElementType type);
absl::Status CheckMemoryFormat(std::string_view format, int rank);

// A result of any type, and one of a floating-point type.
Result Empty(Device& device, Ints sizes, ElementType type);
Result EmptyFloat(Device& device, Ints sizes, ElementType type);

// A copy of `self` with another floating-point type.
Result Converted(Device& device, const Tensor& self, ElementType type);

// The first is given.
absl::Status CheckSameType(std::initializer_list<OptionalTensor> tensors);

// Refuses a scalar that float32 cannot hold.
absl::StatusOr<float> ToFloat(double value);

// Resolves a negative `dim`. A 0-d tensor counts as having one dimension.
absl::StatusOr<int> WrapDim(int64_t dim, int rank);
// Those of a list, which has none twice.
absl::StatusOr<DimSet> WrapDims(Ints dims, int rank);

// As `Expanded`, if the sizes allow it. No tensor stays none.
absl::StatusOr<OptionalTensor> Broadcast(const OptionalTensor& tensor,
                                         Ints sizes);

// With one dimension, if it has none.
Tensor AtLeast1d(const Tensor& tensor);

// Its first `count` dimensions, at index 0 of the others.
Tensor FirstDims(Tensor tensor, int count);

// As in "[2, 3]".
std::string Text(Ints sizes);

}  // namespace opsieve::kernels

#endif  // OPSIEVE_KERNELS_OPS_COMMON_H_
