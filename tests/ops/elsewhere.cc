// Stand-ins for two operators that have generators and that LibTorch does not
// register: Python registers one, and torchvision the other.

#include <algorithm>
#include <vector>

#include "tests/ops/kernel_kit.h"

namespace opsieve::test {
namespace {

using at::Tensor;

Tensor Var(const Tensor& inp, at::OptionalIntArrayRef dims,
           std::optional<double> correction,
           std::optional<at::ScalarType> /*output_dtype*/) {
  // For prims, an empty list names no dim.
  if (dims && dims->empty())
    return inp.unsqueeze(-1).var(at::IntArrayRef{-1},
                                 at::Scalar(correction.value_or(1)));
  return inp.var(dims, at::Scalar(correction.value_or(1)));
}

Tensor Nms(const Tensor& dets, const Tensor& scores, double iou_threshold) {
  TORCH_CHECK(dets.dim() == 2 && dets.size(1) == 4 && scores.dim() == 1 &&
                  scores.size(0) == dets.size(0),
              "bad sizes");
  const Tensor corners = dets.to(at::kDouble);
  const auto box = corners.accessor<double, 2>();
  const auto overlap = [&](int64_t a, int64_t b) {
    const auto side = [&](int axis) {
      return std::max(0.0, std::min(box[a][axis + 2], box[b][axis + 2]) -
                               std::max(box[a][axis], box[b][axis]));
    };
    return side(0) * side(1);
  };
  const Tensor order =
      scores.argsort(/*stable=*/true, 0, /*descending=*/true).contiguous();
  std::vector<int64_t> kept;
  for (const int64_t i : std::span(order.data_ptr<int64_t>(), order.numel())) {
    const auto suppresses = [&](int64_t j) {
      return overlap(i, j) / (overlap(i, i) + overlap(j, j) - overlap(i, j)) >
             iou_threshold;
    };
    if (std::ranges::none_of(kept, suppresses)) kept.push_back(i);
  }
  Tensor result = at::empty({std::ssize(kept)}, at::kLong);
  std::ranges::copy(kept, result.data_ptr<int64_t>());
  return result;
}

TORCH_LIBRARY(prims, m) {
  m.def(
      "var(Tensor inp, int[]? dims, float? correction=1, *, ScalarType? "
      "output_dtype=None) -> Tensor");
}
TORCH_LIBRARY_IMPL(prims, CPU, m) { m.impl("var", Var); }

TORCH_LIBRARY(torchvision, m) {
  m.def("nms(Tensor dets, Tensor scores, float iou_threshold) -> Tensor");
}
TORCH_LIBRARY_IMPL(torchvision, CPU, m) { m.impl("nms", Nms); }

}  // namespace
}  // namespace opsieve::test
