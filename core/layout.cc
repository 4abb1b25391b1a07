#include "core/layout.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/random.h"

namespace opsieve {
namespace {

constexpr int64_t kHugeExtent = int64_t{1} << 31;

Dims InnermostFirst(int64_t rank) {
  Dims order(rank);
  std::iota(order.rbegin(), order.rend(), 0);
  return order;
}

Dims ChannelsLastOrder(int64_t rank) {
  Dims order = InnermostFirst(rank);
  if (rank >= 3) std::rotate(order.begin(), order.end() - 2, order.end() - 1);
  return order;
}

// The dimensions longer than 1, by rising stride.
Dims LongDims(const Tensor& tensor) {
  Dims dims;
  for (int64_t d = tensor.rank(); d-- > 0;) {
    if (tensor.sizes[d] > 1) dims.push_back(d);
  }
  std::ranges::sort(
      dims, {}, [&](int64_t d) { return std::pair(tensor.strides[d], -d); });
  return dims;
}

void PackInOrder(const Dims& order, Tensor& tensor) {
  int64_t stride = 1;
  for (const int64_t d : order) {
    tensor.strides[d] = stride;
    stride *= std::max<int64_t>(tensor.sizes[d], 1);
  }
}

bool IsPackedInOrder(const Dims& order, const Tensor& tensor) {
  int64_t stride = 1;
  for (const int64_t d : order) {
    if (tensor.sizes[d] != 1 && tensor.strides[d] != stride) {
      return tensor.numel() == 0;
    }
    stride *= tensor.sizes[d];
  }
  return true;
}

void Permute(uint32_t variant, Tensor& tensor) {
  Dims order = InnermostFirst(tensor.rank());
  if (variant == 0) std::ranges::reverse(order);
  Random random(variant);
  for (int64_t d = 1; variant != 0 && d < tensor.rank(); ++d) {
    std::swap(order[d], order[random.Between(0, d)]);
  }
  PackInOrder(order, tensor);
}

// As slicing a larger tensor does: with a step, or by leaving the end off rows.
void OpenGaps(uint32_t variant, const Dims& dims, Tensor& tensor) {
  const size_t gapped = variant / 4 % dims.size();
  int64_t stride = 1;
  for (size_t i = 0; i < dims.size(); ++i) {
    if (i == gapped) {
      stride = variant % 2 == 0 ? stride * (2 + variant / 2 % 2)
                                : stride + 1 + variant / 2 % 7;
    }
    tensor.strides[dims[i]] = stride;
    stride *= tensor.sizes[dims[i]];
  }
}

void Expand(uint32_t variant, const Dims& dims, Tensor& tensor) {
  const uint64_t chosen =
      1 + variant % ((uint64_t{1} << std::min<size_t>(dims.size(), 32)) - 1);
  int64_t stride = 1;
  for (size_t i = 0; i < dims.size(); ++i) {
    const bool expanded = (chosen >> (i % 32) & 1) != 0;
    tensor.strides[dims[i]] = expanded ? 0 : stride;
    if (!expanded) stride *= tensor.sizes[dims[i]];
  }
}

// As unfold does: one dimension steps by less than the ones inside it cover.
void Overlap(uint32_t variant, const Dims& dims, Tensor& tensor) {
  if (dims.size() < 2) return;
  const size_t outer = 1 + variant / 2 % (dims.size() - 1);
  const int64_t inner = dims[outer - 1];
  tensor.strides[dims[outer]] =
      tensor.strides[inner] * (variant % 2 == 0 ? 1 : tensor.sizes[inner] - 1);
}

void ScrambleUnitStrides(uint32_t variant, Tensor& tensor) {
  constexpr int64_t kStrides[] = {0, 1, 2, 3, 7, 64, 1000};
  for (int64_t d = 0; d < tensor.rank(); ++d) {
    if (tensor.sizes[d] > 1) continue;
    const uint64_t pick = variant == 0 ? 0 : Mix(variant, d);
    tensor.strides[d] = kStrides[pick % std::size(kStrides)];
  }
}

// Few steps only, since each one touches a page of its own.
void Stretch(uint32_t variant, const Dims& dims, Tensor& tensor) {
  const int64_t steps = tensor.sizes[dims.back()] - 1;
  if (steps > 16) return;
  tensor.strides[dims.back()] = (kHugeExtent << variant % 2) / steps + 1;
}

}  // namespace

void ApplyLayout(Layout layout, uint32_t variant, Tensor& tensor) {
  switch (layout) {
    case Layout::kContiguous:
      tensor.offset = 0;
      return PackInOrder(InnermostFirst(tensor.rank()), tensor);
    case Layout::kPermuted:
      return Permute(variant, tensor);
    case Layout::kChannelsLast:
      return PackInOrder(ChannelsLastOrder(tensor.rank()), tensor);
    case Layout::kOffset:
      tensor.offset = 1 + variant % 17;
      return;
    case Layout::kUnitStrides:
      return ScrambleUnitStrides(variant, tensor);
    default:
      break;
  }
  const Dims dims = LongDims(tensor);
  if (dims.empty()) return;
  if (layout == Layout::kGapped) OpenGaps(variant, dims, tensor);
  if (layout == Layout::kExpanded) Expand(variant, dims, tensor);
  if (layout == Layout::kOverlapping) Overlap(variant, dims, tensor);
  if (layout == Layout::kHuge) Stretch(variant, dims, tensor);
}

Layout Classify(const Tensor& tensor) {
  if (IsContiguous(tensor)) {
    if (tensor.offset != 0) return Layout::kOffset;
    return tensor.strides == ContiguousStrides(tensor.sizes)
               ? Layout::kContiguous
               : Layout::kUnitStrides;
  }
  if (tensor.extent() > kHugeExtent) return Layout::kHuge;
  if (IsExpanded(tensor)) return Layout::kExpanded;
  if (MayOverlap(tensor)) return Layout::kOverlapping;
  if (!IsDense(tensor)) return Layout::kGapped;
  return IsChannelsLast(tensor) ? Layout::kChannelsLast : Layout::kPermuted;
}

bool IsContiguous(const Tensor& tensor) {
  return IsPackedInOrder(InnermostFirst(tensor.rank()), tensor);
}

bool IsChannelsLast(const Tensor& tensor) {
  return tensor.rank() >= 3 &&
         IsPackedInOrder(ChannelsLastOrder(tensor.rank()), tensor);
}

bool IsDense(const Tensor& tensor) {
  return IsPackedInOrder(LongDims(tensor), tensor);
}

bool IsExpanded(const Tensor& tensor) {
  for (int64_t d = 0; d < tensor.rank(); ++d) {
    if (tensor.sizes[d] > 1 && tensor.strides[d] == 0) return true;
  }
  return false;
}

bool MayOverlap(const Tensor& tensor) {
  if (IsContiguous(tensor)) return false;
  int64_t reach = 0;
  for (const int64_t d : LongDims(tensor)) {
    if (tensor.strides[d] <= reach) return tensor.numel() > 0;
    reach += (tensor.sizes[d] - 1) * tensor.strides[d];
  }
  return false;
}

}  // namespace opsieve
