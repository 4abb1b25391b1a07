#include "kernels/ops/common.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_join.h"

namespace opsieve::kernels {

absl::Status CheckSizes(Ints sizes) {
  for (const int64_t size : sizes) {
    KERNELS_REQUIRE(size >= 0, "sizes ", Text(sizes), " have a negative one");
    KERNELS_LIMIT(size <= kMaxSize, "a size beyond 2^28");
  }
  KERNELS_LIMIT(sizes.size() <= kMaxRank, "a rank beyond ", kMaxRank);
  return absl::OkStatus();
}

absl::Status CheckFloat(ElementType type) {
  KERNELS_LIMIT(type <= ElementType::kFloat16,
                "a dtype other than float32 and float16");
  return absl::OkStatus();
}

absl::Status CheckMemoryFormat(std::string_view format, int rank) {
  const int needed = format == "channels_last"      ? 4
                     : format == "channels_last_3d" ? 5
                                                    : rank;
  KERNELS_REQUIRE(rank == needed, format, " needs rank ", needed, ", not ",
                  rank);
  return absl::OkStatus();
}

Result Empty(Device& device, Ints sizes, ElementType type) {
  ABSL_RETURN_IF_ERROR(CheckSizes(sizes));
  KERNELS_LIMIT(CountElements(sizes, device.max_result_elements),
                "a result with too many elements");
  return device.Allocate(
      {Sizes(sizes.begin(), sizes.end()), type, device.result_placement});
}

Result EmptyFloat(Device& device, Ints sizes, ElementType type) {
  ABSL_RETURN_IF_ERROR(CheckFloat(type));
  return Empty(device, sizes, type);
}

Result Converted(Device& device, const Tensor& self, ElementType type) {
  ABSL_ASSIGN_OR_RETURN(Tensor out, EmptyFloat(device, self.sizes, type));
  device.Copy(self, out);
  return out;
}

absl::Status CheckSameType(std::initializer_list<OptionalTensor> tensors) {
  const ElementType type = (*tensors.begin())->type;
  for (const OptionalTensor& tensor : tensors) {
    KERNELS_REQUIRE(!tensor || tensor->type == type,
                    "the inputs' dtypes differ");
  }
  return absl::OkStatus();
}

absl::StatusOr<float> ToFloat(double value) {
  KERNELS_LIMIT(!std::isfinite(value) ||
                    std::abs(value) <= std::numeric_limits<float>::max(),
                "a scalar beyond float32");
  return static_cast<float>(value);
}

absl::StatusOr<int> WrapDim(int64_t dim, int rank) {
  rank = std::max(rank, 1);
  KERNELS_REQUIRE(-rank <= dim && dim < rank, "dim ", dim,
                  " is out of range: expected ", -rank, " to ", rank - 1);
  return dim < 0 ? dim + rank : dim;
}

absl::StatusOr<DimSet> WrapDims(Ints dims, int rank) {
  DimSet set;
  for (const int64_t given : dims) {
    ABSL_ASSIGN_OR_RETURN(const int dim, WrapDim(given, rank));
    KERNELS_REQUIRE(!set[dim], "dim ", dim, " appears more than once");
    set.set(dim);
  }
  return set;
}

absl::StatusOr<OptionalTensor> Broadcast(const OptionalTensor& tensor,
                                         Ints sizes) {
  if (!tensor) return std::nullopt;
  ABSL_RETURN_IF_ERROR(CheckFloat(tensor->type));
  const Sizes& own = tensor->sizes;
  const auto fits = [](int64_t a, int64_t b) { return a == 1 || a == b; };
  KERNELS_REQUIRE(
      own.size() <= sizes.size() &&
          std::equal(own.rbegin(), own.rend(), sizes.rbegin(), fits),
      "sizes ", Text(own), " do not broadcast to ", Text(sizes));
  return Expanded(*tensor, sizes);
}

Tensor AtLeast1d(const Tensor& tensor) {
  return tensor.rank() == 0 ? Unsqueezed(tensor, 0) : tensor;
}

Tensor FirstDims(Tensor tensor, int count) {
  while (tensor.rank() > count) tensor = Selected(tensor, count, 0);
  return tensor;
}

std::string Text(Ints sizes) {
  return absl::StrCat("[", absl::StrJoin(sizes, ", "), "]");
}

}  // namespace opsieve::kernels
