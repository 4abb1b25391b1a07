// What the operators share in checking arguments and describing a Call.

#ifndef OPSIEVE_KERNELS_VULKAN_OPS_COMMON_H_
#define OPSIEVE_KERNELS_VULKAN_OPS_COMMON_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "kernels/vulkan/call.h"
#include "kernels/vulkan/tensor.h"

namespace opsieve::vulkan {

// The file of shaders/, with OP defined as `op`.
std::string Shader(std::string_view file, std::string_view op);

// Lines `tensor` up with the last of `rank` axes, as broadcasting does.
Operand Aligned(const Tensor& tensor, int rank);

// A call whose space is its output's shape, with no inputs yet.
Call CallOver(const Sizes& sizes, ElementType type, Placement out);

// Resolves a negative `dim`. A 0-d tensor counts as having one dimension.
absl::StatusOr<int> WrapDim(int64_t dim, int rank);

// Refuses a rank that an AxisSet cannot hold.
absl::Status CheckRank(const Tensor& tensor);

// As in "[2, 3]".
std::string ToString(const Sizes& sizes);

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_OPS_COMMON_H_
