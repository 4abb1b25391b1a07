// Kernels that each break one property, for the tests of that property.

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <torch/library.h>

namespace {

at::Tensor Unwritten(const at::Tensor& self) {
  return at::empty(self.sizes(), self.options());
}

}  // namespace

TORCH_LIBRARY(planted, m) { m.def("unwritten", Unwritten); }
