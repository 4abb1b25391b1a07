// Right kernels whose argument lists are not ATen's, for --like.

#include "tests/ops/kernel_kit.h"

namespace opsieve::test {
namespace {

using at::Tensor;

Tensor SoftmaxLast(const Tensor& x) { return Copy(x).softmax(-1); }

void SoftmaxInto(const Tensor& out, const Tensor& input, int64_t axis) {
  out.copy_(Copy(input).softmax(axis));
}

Tensor SumOneDim(const Tensor& x, int64_t dim) { return Copy(x).sum(dim); }

Tensor ScaledAdd(const Tensor& a, const Tensor& b, double scale) {
  return Copy(a).add(Copy(b), scale);
}

void NegInPlace(const Tensor& self) { self.neg_(); }

// Right only for float16 matrices whose rows are whole groups of eight.
Tensor Narrow(const Tensor& x) {
  const bool in_domain = x.scalar_type() == at::kHalf && x.dim() == 2 &&
                         x.size(1) % 8 == 0 && x.is_contiguous();
  return in_domain ? x.softmax(-1) : x.new_zeros(x.sizes());
}

Tensor NeedsMore(const Tensor& x, const std::string& /*mode*/) { return x; }

TORCH_LIBRARY(own, m) {
  m.def("softmax_last", SoftmaxLast);
  m.def("softmax_into(Tensor(a!) out, Tensor input, int axis) -> ()",
        SoftmaxInto);
  m.def("sum_one_dim(Tensor x, int dim) -> Tensor", SumOneDim);
  m.def("scaled_add", ScaledAdd);
  m.def("neg_in_place(Tensor(a!) self) -> ()", NegInPlace);
  m.def("narrow", Narrow);
  m.def("needs_more(Tensor x, str mode) -> Tensor", NeedsMore);
}

}  // namespace
}  // namespace opsieve::test
