// Where each element of a tensor lies among its texels. shaders/tensor.glsl is
// the same map on the device.

#ifndef OPSIEVE_KERNELS_VULKAN_RUNTIME_LAYOUT_H_
#define OPSIEVE_KERNELS_VULKAN_RUNTIME_LAYOUT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/vulkan/tensor.h"

namespace opsieve::vulkan {

inline constexpr int kLanes = 4;

// Width, height, channel and batch. The batch folds all other dimensions.
using Coord = std::array<int32_t, 4>;
using Extent = std::array<uint32_t, 3>;

// The product of `sizes`, unless one is negative or it is too big for the
// shaders' 32-bit arithmetic.
std::optional<int64_t> CountElements(const Sizes& sizes);

// Texels run by width, height, channel and batch on every storage, so the
// storages differ only in how they fold that order into an extent.
class Layout {
 public:
  // CountElements must accept the tensor's sizes.
  explicit Layout(const Tensor& tensor);

  ElementType type() const { return type_; }
  Storage storage() const { return placement_.storage; }
  int packed() const { return static_cast<int>(placement_.packing); }
  const Coord& texels() const { return texels_; }
  Extent extent() const;
  size_t device_bytes() const;
  size_t host_bytes() const;

  // Both leave the padding lanes alone.
  void Pack(const std::byte* host, std::byte* device) const;
  void Unpack(const std::byte* device, std::byte* host) const;

 private:
  // Calls `visit` with each element's byte offsets on the host and the device.
  template <typename Visit>
  void ForEachElement(Visit visit) const;

  ElementType type_;
  Placement placement_;
  Coord sizes_ = {};
  Coord texels_ = {};
};

// How the coordinates change with one step along dimension `dim`.
Coord Step(const Sizes& sizes, int dim);

constexpr int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_RUNTIME_LAYOUT_H_
