// LibTorch's kernels and users' custom operators, through the dispatcher, on
// the CPU or on a device.

#ifndef OPSIEVE_BACKENDS_TORCH_BACKEND_H_
#define OPSIEVE_BACKENDS_TORCH_BACKEND_H_

#include <string>
#include <string_view>
#include <vector>

#include "backends/backend.h"

namespace opsieve {

// "2.14.1".
std::string_view LibTorchVersion();

// Starting it takes over LibTorch's CPU allocator for the whole process.
BackendInfo CpuBackendInfo();

// "cuda", and the devices that loaded libraries have given LibTorch.
std::vector<std::string> TorchDeviceNames();
// For one of those names. It may load kernels, but starts no device.
absl::StatusOr<BackendInfo> TorchDeviceInfo(const std::string& name);

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_TORCH_BACKEND_H_
