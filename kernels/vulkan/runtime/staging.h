// The host memory that carries a call to the device and back.

#ifndef OPSIEVE_KERNELS_VULKAN_RUNTIME_STAGING_H_
#define OPSIEVE_KERNELS_VULKAN_RUNTIME_STAGING_H_

#include <cstddef>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "kernels/vulkan/call.h"
#include "kernels/vulkan/device.h"
#include "kernels/vulkan/runtime/layout.h"

namespace opsieve::vulkan {

inline constexpr size_t kGuardBytes = 256;

struct Limits {
  size_t bytes;  // Of all operands together.
  uint32_t texture_2d;
  uint32_t texture_3d;

  uint32_t texture(Storage storage) const {
    return storage == Storage::kTexture2D ? texture_2d : texture_3d;
  }
};

// An operand's place: a guard band, its texels, and another guard band. Buffers
// have the same offsets on the device.
struct Slot {
  Layout layout;
  size_t begin;

  size_t data() const { return begin + kGuardBytes; }
  size_t data_end() const { return data() + layout.device_bytes(); }
  size_t end() const { return data_end() + kGuardBytes; }
};

// The output, then the inputs.
using Slots = absl::InlinedVector<Slot, kMaxOperands>;

// Checks the operands and places them one after another from `begin`.
absl::StatusOr<Slots> PlaceOperands(const Call& call, size_t begin,
                                    const Limits& limits);

// Poisons every slot and packs the inputs over the poison.
void StageOperands(const Call& call, const Slots& slots, Poison poison,
                   std::byte* staging);

// Fails with kDataLoss if a guard band has lost its poison.
absl::Status CheckGuards(const Slots& slots, Poison poison,
                         const std::byte* staging);

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_RUNTIME_STAGING_H_
