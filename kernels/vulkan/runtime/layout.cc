#include "kernels/vulkan/runtime/layout.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

namespace opsieve::vulkan {
namespace {

constexpr int64_t kMaxElements = int64_t{1} << 28;
constexpr int kBatch = 3;

int64_t Product(absl::Span<const int32_t> values) {
  return std::reduce(values.begin(), values.end(), int64_t{1},
                     std::multiplies<int64_t>());
}

// Constant sizes let the compiler turn each copy into one move.
void CopyElement(ElementType type, const std::byte* from, std::byte* to) {
  if (type == ElementType::kFloat16) {
    std::memcpy(to, from, 2);
  } else {
    std::memcpy(to, from, 4);
  }
}

}  // namespace

std::optional<int64_t> CountElements(const Sizes& sizes) {
  if (std::ranges::any_of(sizes, [](int64_t size) { return size < 0; })) {
    return std::nullopt;
  }
  if (std::ranges::count(sizes, 0) > 0) return 0;
  int64_t count = 1;
  for (int64_t size : sizes) {
    if (size > kMaxElements / count) return std::nullopt;
    count *= size;
  }
  return count;
}

Layout::Layout(const Tensor& tensor)
    : type_(tensor.type), placement_(tensor.placement) {
  if (CountElements(tensor.sizes) == 0) return;
  sizes_.fill(1);
  const int rank = tensor.sizes.size();
  for (int i = 0; i < rank; ++i) {
    sizes_[std::min(i, kBatch)] *= tensor.sizes[rank - 1 - i];
  }
  texels_ = sizes_;
  texels_[packed()] = DivideUp(sizes_[packed()], kLanes);
}

Extent Layout::extent() const {
  const uint32_t width = texels_[0];
  const uint32_t height = texels_[1];
  const uint32_t depth = texels_[2] * texels_[kBatch];
  if (storage() == Storage::kTexture3D) return {width, height, depth};
  if (storage() == Storage::kTexture2D) return {width, height * depth, 1};
  return {width * height * depth, 1, 1};
}

size_t Layout::device_bytes() const {
  return Product(texels_) * kLanes * ElementBytes(type_);
}

size_t Layout::host_bytes() const {
  return Product(sizes_) * ElementBytes(type_);
}

template <typename Visit>
void Layout::ForEachElement(Visit visit) const {
  const size_t bytes = ElementBytes(type_);
  // The tensor as [before, packed, after].
  const size_t after = Product(absl::MakeSpan(sizes_).first(packed()));
  const size_t before = Product(absl::MakeSpan(sizes_).subspan(packed() + 1));
  const size_t length = sizes_[packed()];
  size_t host = 0;
  for (size_t b = 0; b < before; ++b) {
    for (size_t p = 0; p < length; ++p) {
      const size_t first = (b * texels_[packed()] + p / kLanes) * after;
      for (size_t texel = first; texel < first + after; ++texel) {
        visit(host++ * bytes, (texel * kLanes + p % kLanes) * bytes);
      }
    }
  }
}

void Layout::Pack(const std::byte* host, std::byte* device) const {
  ForEachElement([&](size_t from, size_t to) {
    CopyElement(type_, host + from, device + to);
  });
}

void Layout::Unpack(const std::byte* device, std::byte* host) const {
  ForEachElement([&](size_t to, size_t from) {
    CopyElement(type_, device + from, host + to);
  });
}

Coord Step(const Sizes& sizes, int dim) {
  Coord step = {};
  if (sizes[dim] == 1 || CountElements(sizes) == 0) return step;
  const int rank = sizes.size();
  int32_t& moving = step[std::min(rank - 1 - dim, kBatch)];
  moving = 1;
  for (int d = dim + 1; d < rank - kBatch; ++d) moving *= sizes[d];
  return step;
}

}  // namespace opsieve::vulkan
