// The operators, with ATen's semantics. `out` places the output on the device.
// Device::Run lists the errors.

#ifndef OPSIEVE_KERNELS_VULKAN_OPS_H_
#define OPSIEVE_KERNELS_VULKAN_OPS_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "kernels/vulkan/device.h"
#include "kernels/vulkan/tensor.h"

namespace opsieve::vulkan {

enum class BinaryOp { kAdd, kSub, kMul, kDiv, kMinimum };

// Only kAdd and kSub use `alpha`. Mixed element types are unimplemented.
absl::StatusOr<Result> Binary(Device& device, BinaryOp op, const Tensor& self,
                              const Tensor& other, double alpha, Placement out);

enum class UnaryOp {
  kSqrt,
  kRsqrt,
  kExp,
  kSin,
  kCos,
  kNeg,
  kHardswish,
  kHardsigmoid,
};

absl::StatusOr<Result> Unary(Device& device, UnaryOp op, const Tensor& self,
                             Placement out);

absl::StatusOr<Result> Hardshrink(Device& device, const Tensor& self,
                                  double lambd, Placement out);

// `approximate` is "none" or "tanh".
absl::StatusOr<Result> Gelu(Device& device, const Tensor& self,
                            std::string_view approximate, Placement out);

enum class ReduceOp { kSum, kMean, kAmax, kAmin };

// An empty `dims` reduces every dimension.
absl::StatusOr<Result> Reduce(Device& device, ReduceOp op, const Tensor& self,
                              absl::Span<const int64_t> dims, bool keepdim,
                              Placement out);

enum class SoftmaxOp { kSoftmax, kLogSoftmax };

absl::StatusOr<Result> Softmax(Device& device, SoftmaxOp op, const Tensor& self,
                               int64_t dim, Placement out);

absl::StatusOr<Result> Mm(Device& device, const Tensor& self,
                          const Tensor& mat2, Placement out);

// beta * self + alpha * (mat1 @ mat2). As in BLAS, a term whose factor is zero
// is ignored, even if it holds NaN.
absl::StatusOr<Result> Addmm(Device& device, const Tensor& self,
                             const Tensor& mat1, const Tensor& mat2,
                             double beta, double alpha, Placement out);

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_OPS_H_
