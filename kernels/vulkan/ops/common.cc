#include "kernels/vulkan/ops/common.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace opsieve::vulkan {

std::string Shader(std::string_view file, std::string_view op) {
  return absl::StrCat("#define OP ", op, "\n#include \"", file, "\"\n");
}

Operand Aligned(const Tensor& tensor, int rank) {
  Axes axes(tensor.sizes.size());
  std::iota(axes.begin(), axes.end(), rank - std::ssize(axes));
  return {tensor, axes};
}

Call CallOver(const Sizes& sizes, ElementType type, Placement out) {
  Call call;
  call.space = sizes;
  call.output = Aligned({sizes, type, out, {}}, sizes.size());
  return call;
}

absl::StatusOr<int> WrapDim(int64_t dim, int rank) {
  rank = std::max(rank, 1);
  if (dim < -rank || dim >= rank) {
    return absl::InvalidArgumentError(absl::StrCat(
        "dim ", dim, " is out of range: expected ", -rank, " to ", rank - 1));
  }
  return dim < 0 ? dim + rank : dim;
}

absl::Status CheckRank(const Tensor& tensor) {
  if (tensor.sizes.size() <= kMaxRank) return absl::OkStatus();
  return absl::UnimplementedError(absl::StrCat(
      "rank ", tensor.sizes.size(), " is beyond the highest, ", kMaxRank));
}

std::string ToString(const Sizes& sizes) {
  return absl::StrCat("[", absl::StrJoin(sizes, ", "), "]");
}

}  // namespace opsieve::vulkan
