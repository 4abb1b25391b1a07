// A Vulkan device that runs one call at a time.

#ifndef OPSIEVE_KERNELS_VULKAN_DEVICE_H_
#define OPSIEVE_KERNELS_VULKAN_DEVICE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "kernels/vulkan/tensor.h"

namespace opsieve::vulkan {

struct Call;

struct DeviceOptions {
  // An index or part of a name. Empty prefers a discrete GPU, then an
  // integrated one, then whatever is left.
  std::string selector;
  // Enables the validation layer, with synchronisation validation.
  bool validate = false;
  // Called with true before a pipeline is compiled, and with false after.
  std::function<void(bool compiling)> on_compile;
};

// The 16-bit words that fill memory on which no result may depend. The default
// reads as NaN in both element types.
struct Poison {
  uint16_t input = 0x7fff;   // The inputs' padding lanes and guard bands.
  uint16_t output = 0x7fff;  // The whole output and its guard bands.
};

// Totals since the device was created.
struct Counters {
  int64_t submits = 0;
  int64_t pipelines = 0;
  int64_t allocations = 0;  // Buffers and textures.
};

// Nothing touches Vulkan before Create, so a process may fork until then. Not
// thread-safe.
class Device {
 public:
  // Fails with kNotFound if no usable device matches, and with
  // kFailedPrecondition if it or the validation layer cannot start.
  static absl::StatusOr<std::unique_ptr<Device>> Create(
      DeviceOptions options = {});

  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual Counters counters() const = 0;

  // Applies to all later calls. It costs nothing to change.
  virtual void set_poison(Poison poison) = 0;

  // Uploads, dispatches and downloads in one submit. This, and so every
  // operator, fails with:
  //
  //   kInvalidArgument    the call is invalid
  //   kUnimplemented      it is beyond the kernels' or the device's limits
  //   kResourceExhausted  host or device memory ran out
  //   kDataLoss           the shader wrote to a guard band
  //   kInternal           validation errors, or another Vulkan or GLSL error
  //   kUnavailable        the device is lost, and of no further use
  virtual absl::StatusOr<Result> Run(const Call& call) = 0;
};

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_DEVICE_H_
