// Custom operators with six bugs, of the kinds that real kernels have:
//
//   ./run fuzz --load build/lib/libbuggy.so --time 10s
//
// Each has the name and the parameters of an ATen operator, so opsieve knows
// what it must act as. Other operators need --like.

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <torch/library.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace {

at::Tensor FloatResult(const at::Tensor& input, at::IntArrayRef sizes) {
  TORCH_CHECK(input.scalar_type() == at::kFloat, "only float32 is supported");
  return at::empty(sizes, input.options());
}

// A stride bug: it takes every input to be contiguous.
at::Tensor Neg(const at::Tensor& self) {
  at::Tensor result = FloatResult(self, self.sizes());
  const float* x = self.const_data_ptr<float>();
  std::transform(x, x + self.numel(), result.data_ptr<float>(), std::negate());
  return result;
}

// A numeric bug: exp overflows, since the row's maximum is not taken off first.
at::Tensor Softmax(const at::Tensor& self, int64_t dim,
                   bool /*half_to_float*/) {
  const at::Tensor exps = FloatResult(self, self.sizes()).copy_(self).exp_();
  return exps.div(exps.sum(dim, /*keepdim=*/true));
}

// A missing check: that the inner sizes are equal.
at::Tensor Mm(const at::Tensor& self, const at::Tensor& mat2) {
  TORCH_CHECK(self.dim() == 2 && mat2.dim() == 2, "expected two matrices");
  at::Tensor result = FloatResult(self, {self.size(0), mat2.size(1)}).zero_();
  const auto a = self.accessor<const float, 2>();
  const auto b = mat2.accessor<const float, 2>();
  auto c = result.accessor<float, 2>();
  for (int64_t i = 0; i < c.size(0); ++i) {
    for (int64_t k = 0; k < a.size(1); ++k) {
      for (int64_t j = 0; j < c.size(1); ++j) c[i][j] += a[i][k] * b[k][j];
    }
  }
  return result;
}

// An overrun: the last group of four is stored whole.
at::Tensor Sqrt(const at::Tensor& self) {
  const at::Tensor input = self.contiguous();
  at::Tensor result = FloatResult(self, self.sizes());
  for (int64_t i = 0; i < self.numel(); i += 4) {
    float lanes[4] = {};
    std::copy_n(input.const_data_ptr<float>() + i,
                std::min<int64_t>(4, self.numel() - i), lanes);
    std::ranges::transform(lanes, result.data_ptr<float>() + i,
                           [](float x) { return std::sqrt(x); });
  }
  return result;
}

// A crash: the first element is read before the loop, and an empty tensor's
// data is null.
at::Tensor Exp(const at::Tensor& self) {
  const at::Tensor input = self.contiguous();
  at::Tensor result = FloatResult(self, self.sizes());
  const float* x = input.const_data_ptr<float>();
  int64_t i = 0;
  do {
    result.data_ptr<float>()[i] = std::exp(x[i]);
  } while (++i < self.numel());
  return result;
}

// A hang: dividing never brings an infinity into range.
at::Tensor Rsqrt(const at::Tensor& self) {
  at::Tensor result = FloatResult(self, self.sizes()).copy_(self);
  for (float& x : std::span(result.data_ptr<float>(), result.numel())) {
    // Volatile, as a compiler may otherwise assume that the loop ends.
    volatile float scale = 1;
    while (x > 4) {
      x /= 4;
      scale = scale / 2;
    }
    x = scale / std::sqrt(x);
  }
  return result;
}

}  // namespace

TORCH_LIBRARY(buggy, m) {
  m.def("neg(Tensor self) -> Tensor", Neg);
  m.def("_softmax(Tensor self, int dim, bool half_to_float) -> Tensor",
        Softmax);
  m.def("mm(Tensor self, Tensor mat2) -> Tensor", Mm);
  m.def("sqrt(Tensor self) -> Tensor", Sqrt);
  m.def("exp(Tensor self) -> Tensor", Exp);
  m.def("rsqrt(Tensor self) -> Tensor", Rsqrt);
}
