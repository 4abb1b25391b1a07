// Operators with no ATen twin, which opsieve knows only from their samples.

#include <ATen/TensorOperators.h>
#include <ATen/ops/randn_like.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "tests/ops/kernel_kit.h"

namespace opsieve::test {
namespace {

at::Tensor Gate(const at::Tensor& x, const at::Tensor& weight) {
  TORCH_CHECK(
      x.dim() >= 1 && weight.dim() == 1 && x.size(-1) == 2 * weight.size(0),
      "expected rows of twice the weight's length");
  const int64_t half = weight.size(0);
  return Copy(x).narrow(-1, 0, half) * Copy(x).narrow(-1, half, half) *
         Copy(weight);
}

at::Tensor Lookup(const at::Tensor& table, const at::Tensor& rows,
                  int64_t width) {
  TORCH_CHECK(table.dim() == 2 && rows.dim() == 1, "expected other ranks");
  TORCH_CHECK(width >= 1 && width <= table.size(1), "too wide");
  return Copy(table).index_select(0, rows).narrow(1, 0, width).clone();
}

// Equal values come in an order that depends on the layout.
at::Tensor Order(const at::Tensor& x) {
  TORCH_CHECK(x.dim() == 1, "expected a vector");
  if (x.stride(0) == 1) return Copy(x).argsort(true, 0, false);
  return Copy(x).argsort(true, 0, true).flip(0);
}

at::Tensor Noisy(const at::Tensor& x) { return x + at::randn_like(Copy(x)); }

at::Tensor Unseeded(const at::Tensor& x) {
  at::Tensor out = Copy(x);
  static std::mt19937 engine(std::random_device{}());
  for (float& value : Floats(out)) value = static_cast<float>(engine());
  return out;
}

std::tuple<at::Tensor, at::Tensor> WithScratch(const at::Tensor& x) {
  return {Copy(x), at::empty({8}, x.options())};
}

at::Tensor IgnoresStrides(const at::Tensor& x) {
  at::Tensor out = Copy(x);
  if (x.is_non_overlapping_and_dense())
    std::ranges::copy(Floats(x), Floats(out).begin());
  return out;
}

at::Tensor DropsTail(const at::Tensor& x) {
  const at::Tensor in = Copy(x);
  at::Tensor out = at::empty(x.sizes(), x.options());
  std::copy_n(Floats(in).begin(), x.numel() / 4 * 4, Floats(out).begin());
  return out;
}

at::Tensor CrashesOnEmpty(const at::Tensor& x) {
  if (x.numel() == 0) std::raise(SIGFPE);
  return Copy(x);
}

// Rows past the sixteenth start from the sum of the one before.
at::Tensor LeaksRows(const at::Tensor& x) {
  TORCH_CHECK(x.dim() == 2, "expected a matrix");
  at::Tensor sums = Copy(x).sum(1);
  for (int64_t row = 16; row < sums.numel(); ++row)
    Floats(sums)[row] += Floats(sums)[row - 1];
  return sums;
}

TORCH_LIBRARY(sampled, m) {
  m.def("gate(Tensor x, Tensor weight) -> Tensor", Gate);
  m.def("lookup(Tensor table, Tensor rows, int width) -> Tensor", Lookup);
  m.def("order(Tensor x) -> Tensor", Order);
  m.def("noisy(Tensor x) -> Tensor", Noisy);
  m.def("unseeded(Tensor x) -> Tensor", Unseeded);
  m.def("with_scratch(Tensor x) -> (Tensor, Tensor)", WithScratch);
  m.def("ignores_strides(Tensor x) -> Tensor", IgnoresStrides);
  m.def("drops_tail(Tensor x) -> Tensor", DropsTail);
  m.def("crashes_on_empty(Tensor x) -> Tensor", CrashesOnEmpty);
  m.def("leaks_rows(Tensor x) -> Tensor", LeaksRows);
}

}  // namespace
}  // namespace opsieve::test
