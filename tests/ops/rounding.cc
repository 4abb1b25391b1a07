// float32 kernels that round differently from ATen's. Each comes in three
// forms: right, with a term dropped, and with its inputs cut to 10 bits.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "tests/ops/kernel_kit.h"

namespace opsieve::test {
namespace {

using at::Tensor;
using Row = std::span<const float>;

enum class Fault { kNone, kDroppedTerm, kTenBits };

template <Fault kFault>
Tensor Input(const Tensor& x) {
  Tensor copy = Copy(x);
  if (kFault != Fault::kTenBits) return copy;
  for (float& value : Floats(copy)) {
    if (std::isfinite(value))
      value = std::bit_cast<float>(std::bit_cast<uint32_t>(value) & ~0x1fffU);
  }
  return copy;
}

template <Fault kFault>
Row Terms(Row row) {
  return kFault == Fault::kDroppedTerm && row.size() > 2
             ? row.first(row.size() - 1)
             : row;
}

// Calls `visit(row, i)` along the last dimension.
template <typename Visit>
void ForEachRow(const Tensor& x, int64_t rows, const Visit& visit) {
  for (int64_t i = 0; i < rows; ++i)
    visit(Floats(x).subspan(i * x.size(-1), x.size(-1)), i);
}

float Forwards(Row row) {
  return std::accumulate(row.begin(), row.end(), 0.0F);
}
float Backwards(Row row) {
  return std::accumulate(row.rbegin(), row.rend(), 0.0F);
}
float Pairwise(Row row) {
  if (row.size() < 2) return Forwards(row);
  return Pairwise(row.first(row.size() / 2)) +
         Pairwise(row.subspan(row.size() / 2));
}

template <Fault kFault, float (*kSum)(Row)>
Tensor Sum(const Tensor& self) {
  const Tensor x = Input<kFault>(self);
  Tensor sums = at::empty(x.sizes().slice(0, x.dim() - 1), x.options());
  ForEachRow(x, sums.numel(), [&](Row row, int64_t i) {
    Floats(sums)[i] = kSum(Terms<kFault>(row));
  });
  return sums;
}

// One pass for the maximum and the sum together, and a reciprocal at the end.
template <Fault kFault>
Tensor OnlineSoftmax(const Tensor& self) {
  Tensor x = Input<kFault>(self);
  ForEachRow(x, x.numel() == 0 ? 0 : x.numel() / x.size(-1),
             [](std::span<float> row, int64_t) {
               float most = -INFINITY;
               float sum = 0;
               for (const float value : Terms<kFault>(row)) {
                 if (value == -INFINITY) continue;
                 const float next = std::max(most, value);
                 sum = sum * std::exp(most - next) + std::exp(value - next);
                 most = next;
               }
               const float scale = 1 / sum;
               for (float& value : row) value = std::exp(value - most) * scale;
             });
  return x;
}

template <Fault kFault>
Tensor MeanByReciprocal(const Tensor& self) {
  return Sum<kFault, Forwards>(self).mul_(1 /
                                          static_cast<float>(self.size(-1)));
}

// The reciprocal of a very large or small divisor has lost its accuracy.
template <Fault kFault>
Tensor DivByReciprocal(const Tensor& self, const Tensor& other) {
  const Tensor divisor = Input<kFault>(other);
  const Tensor moderate = divisor.abs().log2().abs().lt(120);
  const Tensor x = Input<kFault>(self);
  return x.mul(divisor.reciprocal()).where(moderate, x.div(divisor));
}

float Unfused(float a, float b, float sum) { return a * b + sum; }
float Fused(float a, float b, float sum) { return std::fma(a, b, sum); }

template <Fault kFault, float (*kMultiplyAdd)(float, float, float)>
Tensor Mm(const Tensor& self, const Tensor& mat2) {
  TORCH_CHECK(
      self.dim() == 2 && mat2.dim() == 2 && self.size(1) == mat2.size(0),
      "bad sizes");
  const Tensor a = Input<kFault>(self);
  const Tensor b = Input<kFault>(mat2.t());
  Tensor product = at::empty({a.size(0), b.size(0)}, a.options());
  ForEachRow(a, a.size(0), [&](Row row, int64_t i) {
    ForEachRow(b, b.size(0), [&](Row column, int64_t j) {
      float sum = 0;
      for (size_t k = 0; k < Terms<kFault>(row).size(); ++k)
        sum = kMultiplyAdd(row[k], column[k], sum);
      Floats(product)[i * b.size(0) + j] = sum;
    });
  });
  return product;
}

template <Fault kFault>
void DefineAll(torch::Library& m) {
  m.def("sum_forwards", Sum<kFault, Forwards>);
  m.def("sum_backwards", Sum<kFault, Backwards>);
  m.def("sum_pairwise", Sum<kFault, Pairwise>);
  m.def("online_softmax", OnlineSoftmax<kFault>);
  m.def("mean_by_reciprocal", MeanByReciprocal<kFault>);
  m.def("div_by_reciprocal", DivByReciprocal<kFault>);
  m.def("mm_unfused", Mm<kFault, Unfused>);
  m.def("mm_fused", Mm<kFault, Fused>);
}

TORCH_LIBRARY(right, m) { DefineAll<Fault::kNone>(m); }
TORCH_LIBRARY(dropped_term, m) { DefineAll<Fault::kDroppedTerm>(m); }
TORCH_LIBRARY(ten_bits, m) { DefineAll<Fault::kTenBits>(m); }

}  // namespace
}  // namespace opsieve::test
