// An operator with a bug: the square of a large or a tiny number is out of
// range.

#include <ATen/core/Tensor.h>
#include <torch/library.h>

#include <cmath>
#include <span>

namespace {

at::Tensor Magnitude(const at::Tensor& self) {
  at::Tensor result = self.clone(at::MemoryFormat::Contiguous);
  for (float& x : std::span(result.data_ptr<float>(), result.numel()))
    x = std::sqrt(x * x);
  return result;
}

}  // namespace

TORCH_LIBRARY(demo, m) { m.def("magnitude(Tensor self) -> Tensor", Magnitude); }
