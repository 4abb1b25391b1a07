// Operators for the tests of fuzz targets.

#include <ATen/Version.h>
#include <ATen/core/Tensor.h>
#include <torch/library.h>

#include <cmath>
#include <vector>

namespace {

// Two mismatches, which differ only in what they need.
at::Tensor Neg(const at::Tensor& self) {
  if (!self.is_contiguous()) return self.clone();
  return self.scalar_type() == at::kHalf ? self.clone() : self.neg();
}

// Right, but an absurd argument takes all memory.
at::Tensor Hungry(const at::Tensor& self, at::IntArrayRef repeats) {
  for (const int64_t count : repeats) {
    if (count < INT32_MAX) continue;
    const std::vector<int64_t> offsets(count, 1);
    asm volatile("" : : "r"(offsets.data()) : "memory");
  }
  return self.repeat(repeats);
}

// Right only with LibTorch's scalar kernels.
at::Tensor Abs(const at::Tensor& self) {
  return at::get_cpu_capability() == "DEFAULT" ? self.abs() : self.neg();
}

}  // namespace

TORCH_LIBRARY(subject, m) {
  m.def("abs(Tensor self) -> Tensor", Abs);
  m.def("neg(Tensor self) -> Tensor", Neg);
  m.def("repeat(Tensor self, int[] repeats) -> Tensor", Hungry);
}
