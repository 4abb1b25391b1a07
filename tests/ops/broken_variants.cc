// Replaces out= and in-place kernels of ATen with faulty ones.

#include "tests/ops/kernel_kit.h"

namespace opsieve::test {
namespace {

using at::Tensor;

// Takes `out` to be contiguous.
Tensor& NegOut(const Tensor& self, Tensor& out) {
  const Tensor result = self.neg();
  TORCH_CHECK(result.dtype() == out.dtype(),
              "expected out to have the result's dtype");
  out.resize_(result.sizes()).copy_(result);
  if (out.is_non_overlapping_and_dense())
    out.as_strided({out.numel()}, {1}).copy_(result.flatten());
  return out;
}

Tensor& CosInPlace(Tensor& self) {
  TORCH_CHECK(self.is_floating_point() || self.is_complex(),
              "cannot hold the result");
  return self.copy_(self.sin());
}

TORCH_LIBRARY_IMPL(aten, CPU, m) {
  m.impl("neg.out", NegOut);
  m.impl("cos_", CosInPlace);
}

}  // namespace
}  // namespace opsieve::test
