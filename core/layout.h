// The ways that a tensor's elements can lie in its storage.

#ifndef OPSIEVE_CORE_LAYOUT_H_
#define OPSIEVE_CORE_LAYOUT_H_

#include <cstdint>

#include "core/enum.h"
#include "core/tensor.h"

namespace opsieve {

// Simplest first, and in the order in which they combine.
enum class Layout : uint8_t {
  kContiguous,
  kPermuted,
  kChannelsLast,
  kGapped,
  kOffset,
  kExpanded,
  kOverlapping,
  kUnitStrides,  // Any stride on a dimension of size 1.
  kHuge,         // Offsets past 2^31.
};
OPSIEVE_ENUM_NAMES(Layout, "contiguous", "permuted", "channels_last", "gapped",
                   "offset", "expanded", "overlapping", "unit_strides", "huge")

using Layouts = EnumSet<Layout>;
// Layouts in which two elements have one address.
inline constexpr Layouts kAliasedLayouts = {Layout::kExpanded,
                                            Layout::kOverlapping};

// Changes the strides or offset. `variant` picks among the ways to do so, 0
// being the plainest. Does nothing where the sizes leave no room for `layout`.
void ApplyLayout(Layout layout, uint32_t variant, Tensor& tensor);

// The most unusual layout that the tensor shows.
Layout Classify(const Tensor& tensor);

// As ATen's is_contiguous(), which ignores the offset and dimensions of size 1.
bool IsContiguous(const Tensor& tensor);
bool IsChannelsLast(const Tensor& tensor);
// Contiguous after some permutation.
bool IsDense(const Tensor& tensor);
bool IsExpanded(const Tensor& tensor);
// False if every element surely has its own address.
bool MayOverlap(const Tensor& tensor);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_LAYOUT_H_
