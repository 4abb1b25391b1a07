// Operators for the tests of fuzz targets.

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

}  // namespace

TORCH_LIBRARY(subject, m) {
  m.def("neg(Tensor self) -> Tensor", Neg);
  m.def("repeat(Tensor self, int[] repeats) -> Tensor", Hungry);
}
