// Tensors as the Vulkan kernels take and return them: contiguous host bytes,
// and where the device is to keep them.

#ifndef OPSIEVE_KERNELS_VULKAN_TENSOR_H_
#define OPSIEVE_KERNELS_VULKAN_TENSOR_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"

namespace opsieve::vulkan {

inline constexpr int kMaxRank = 8;

using Sizes = absl::InlinedVector<int64_t, kMaxRank>;

enum class ElementType { kFloat32, kFloat16 };

enum class Storage { kBuffer, kTexture2D, kTexture3D };

// The dimension along which four elements share a texel: the last, the one
// before it, or the one before that. A tensor that lacks it has size 1 there.
enum class Packing { kWidth, kHeight, kChannels };

struct Placement {
  Storage storage = Storage::kBuffer;
  Packing packing = Packing::kWidth;
};

// An input. It borrows its row-major elements for the length of a call.
struct Tensor {
  Sizes sizes;
  ElementType type = ElementType::kFloat32;
  Placement placement;
  absl::Span<const std::byte> bytes;
};

// An output, row-major, with the element type of the inputs.
struct Result {
  Sizes sizes;
  std::vector<std::byte> bytes;
};

constexpr int ElementBytes(ElementType type) {
  return type == ElementType::kFloat16 ? 2 : 4;
}

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_TENSOR_H_
