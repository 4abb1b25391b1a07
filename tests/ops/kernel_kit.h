// Shorthands for the tests' float32 kernels.

#ifndef OPSIEVE_TESTS_OPS_KERNEL_KIT_H_
#define OPSIEVE_TESTS_OPS_KERNEL_KIT_H_

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <torch/library.h>

#include <span>

namespace opsieve::test {

// A contiguous copy, which a kernel may then change in place.
inline at::Tensor Copy(const at::Tensor& x) {
  TORCH_CHECK(x.scalar_type() == at::kFloat, "expected float32");
  return at::empty(x.sizes(), x.options()).copy_(x);
}

// The tensor must be contiguous.
inline std::span<float> Floats(const at::Tensor& x) {
  return {x.data_ptr<float>(), static_cast<size_t>(x.numel())};
}

}  // namespace opsieve::test

#endif  // OPSIEVE_TESTS_OPS_KERNEL_KIT_H_
