#include "engine/triage/case_edits.h"

#include <algorithm>
#include <numeric>

#include "core/recording.h"
#include "core/transforms.h"

namespace opsieve {
namespace {

// Strides for new sizes, in the same order and with gaps where there were any.
void KeepLayout(const Tensor& old, Tensor& tensor) {
  Dims order(old.rank());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, {},
                           [&](int64_t d) { return old.strides[d]; });
  int64_t old_reach = 1;
  int64_t reach = 1;
  for (const int64_t d : order) {
    const int64_t stride = old.strides[d];
    if (stride == 0) continue;
    tensor.strides[d] = stride < old_reach ? std::min(stride, reach)
                                           : reach + (stride - old_reach);
    old_reach =
        std::max(old_reach, stride * std::max<int64_t>(old.sizes[d], 1));
    reach = std::max(reach,
                     tensor.strides[d] * std::max<int64_t>(tensor.sizes[d], 1));
  }
}

void Resize(int64_t dim, int64_t start, int64_t size, Tensor& tensor) {
  const Tensor old = tensor;
  CutRecording(dim, start, tensor);
  tensor.sizes[dim] = size;
  tensor.shares.clear();
  if (old.strides == ContiguousStrides(old.sizes)) {
    tensor.strides = ContiguousStrides(tensor.sizes);
  } else {
    KeepLayout(old, tensor);
  }
  std::erase_if(tensor.overrides, [&](Override& item) {
    item.index[dim] -= start;
    return item.index[dim] < 0 || item.index[dim] >= size;
  });
  if (old.values.empty()) return;
  tensor.values.resize(tensor.numel());
  const Dims strides = ContiguousStrides(old.sizes);
  for (size_t i = 0; i < tensor.values.size(); ++i) {
    Dims index = Unravel(i, tensor.sizes);
    index[dim] = (index[dim] + start) % old.sizes[dim];
    tensor.values[i] = old.values[Dot(index, strides)];
  }
}

}  // namespace

std::vector<Axis> AxesOf(const Case& c) {
  constexpr int64_t kHighestRank = 8;
  const auto tensors = c.tensors();
  std::vector<Axis> axes;
  const auto add = [&](int64_t size, const auto& is_tied) {
    Axis axis = {size};
    for (size_t t = 0; t < tensors.size(); ++t) {
      for (int64_t d = 0; d < tensors[t]->rank(); ++d) {
        if (tensors[t]->sizes[d] == size && is_tied(t, d))
          axis.members.push_back({t, d});
      }
    }
    if (!std::ranges::contains(axes, axis)) axes.push_back(std::move(axis));
  };
  for (size_t own = 0; own < tensors.size(); ++own) {
    const int64_t rank = tensors[own]->rank();
    for (int64_t dim = 0; dim < std::min(rank, kHighestRank); ++dim) {
      const int64_t size = tensors[own]->sizes[dim];
      // As in broadcasting, as in a matrix product, all alike, and alone.
      add(size, [&](size_t t, int64_t d) {
        return tensors[t]->rank() - d == rank - dim;
      });
      add(size, [&](size_t t, int64_t d) {
        return t == own ? d == dim : t == own + 1 && d == dim - 1;
      });
      add(size, [](size_t, int64_t) { return true; });
      add(size, [&](size_t t, int64_t d) { return t == own && d == dim; });
    }
  }
  return axes;
}

Case Resized(const Case& c, const Axis& axis, int64_t start, int64_t size) {
  Case resized = c;
  for (const auto& [t, dim] : axis.members) {
    Tensor& tensor = *resized.tensors()[t];
    // Too large to be of use. Leaving the size makes the case fail its vetting.
    if (size > axis.size &&
        tensor.numel() * size > 64 * kMostValuesSpelled * axis.size)
      continue;
    Resize(dim, start, size, tensor);
  }
  return resized;
}

Case Squeezed(Case c, const Axis& axis) {
  for (size_t i = axis.members.size(); i-- > 0;) {
    const Axis::Member& member = axis.members[i];
    Tensor& tensor = *c.tensors()[member.tensor];
    const auto drop = [&](Dims& dims) {
      dims.erase(dims.begin() + member.dim);
    };
    SqueezeRecording(member.dim, tensor);
    drop(tensor.sizes);
    drop(tensor.strides);
    if (tensor.is_resized()) drop(tensor.placement->headroom);
    for (Override& item : tensor.overrides) drop(item.index);
  }
  return c;
}

Case Unsqueezed(Case c) {
  const int64_t rank = c.max_rank();
  for (Tensor* tensor : c.tensors()) {
    if (tensor->rank() != rank) continue;
    tensor->strides.insert(
        tensor->strides.begin(),
        std::max<int64_t>(tensor->extent() - tensor->offset, 1));
    tensor->sizes.insert(tensor->sizes.begin(), 1);
    if (tensor->is_resized()) {
      Dims& headroom = tensor->placement->headroom;
      headroom.insert(headroom.begin(), 0);
    }
    for (Override& item : tensor->overrides)
      item.index.insert(item.index.begin(), 0);
  }
  return c;
}

Case Relaid(const Case& c, size_t i, Layout layout, uint32_t variant) {
  Case relaid = Spelled(c, kMostValuesSpelled);
  Tensor& tensor = *relaid.tensors()[i];
  tensor.shares.clear();
  ApplyLayout(Layout::kContiguous, 0, tensor);
  ApplyLayout(layout, variant, tensor);
  return relaid;
}

}  // namespace opsieve
