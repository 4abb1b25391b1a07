// The two builds of the CUDA kernels. See docs/reference/cuda.md.

#ifndef OPSIEVE_KERNELS_CUDA_DEVICES_H_
#define OPSIEVE_KERNELS_CUDA_DEVICES_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "kernels/device.h"

#pragma GCC visibility push(default)
namespace opsieve::kernels {

// Runs them on the host, under the emulator.
absl::StatusOr<std::unique_ptr<Device>> CreateCudaHostDevice();

// Runs them on a GPU. `selector` is an index or part of a name, or empty for
// the first. Nothing touches the driver before this call.
absl::StatusOr<std::unique_ptr<Device>> CreateCudaDevice(
    std::string_view selector);

}  // namespace opsieve::kernels
#pragma GCC visibility pop

#endif  // OPSIEVE_KERNELS_CUDA_DEVICES_H_
