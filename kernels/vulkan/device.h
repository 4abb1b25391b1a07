// The bundled GLSL compute shaders, as a Device.

#ifndef OPSIEVE_KERNELS_VULKAN_DEVICE_H_
#define OPSIEVE_KERNELS_VULKAN_DEVICE_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "kernels/device.h"
#include "kernels/vulkan/shader_coverage.h"

namespace opsieve::kernels::vulkan {

struct DeviceOptions {
  // An index or part of a name. Empty prefers a discrete GPU, then an
  // integrated one, then whatever is left.
  std::string selector;
  // Enables the validation layer, with synchronisation validation.
  bool validate = false;
  // Called with true before a pipeline is compiled, and with false after.
  std::function<void(bool compiling)> on_compile;
  // If there is one, shaders count their blocks for it.
  CoverageSink coverage;
};

// Spares each child of this process a tenth of a second or two, on the device
// of that name. It calls nothing of Vulkan's.
void PrepareToFork(std::string_view device);

// Nothing touches Vulkan before this, so a process may fork until then. Fails
// with kNotFound if no usable device matches, and with kFailedPrecondition if
// it or the validation layer cannot start.
absl::StatusOr<std::unique_ptr<Device>> CreateDevice(
    DeviceOptions options = {});

}  // namespace opsieve::kernels::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_DEVICE_H_
