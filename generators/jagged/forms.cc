#include "generators/jagged/forms.h"

#include <algorithm>

#include "core/jagged_parts.h"
#include "generators/tensors.h"

namespace opsieve::jagged {
namespace {

// Each component costs a run of the reference.
constexpr int64_t kMostComponents = 20;
constexpr int64_t kMostElements = 1 << 16;

bool IsPermuted(const Tensor& tensor) {
  return Layouts{Layout::kPermuted, Layout::kChannelsLast}.contains(
      Classify(tensor));
}

int64_t DrawComponents(int64_t most, Choices& choices) {
  return choices.Draw("components", {1, most, 1}, [&](Random& random) {
    constexpr int64_t kUsual[] = {1, 2, 2, 2, 3, 3, 3, 4, 4, 5};
    return random.Chance(0.03) ? random.Between(1, most) : random.Pick(kUsual);
  });
}

int64_t DrawLength(int64_t shortest, int64_t longest, Choices& choices) {
  const bool has_empty = choices.Mood("empty") % 3 == 0;
  return choices.Draw("length", {shortest, longest, 1}, [&](Random& random) {
    if (has_empty && random.Chance(0.35)) return int64_t{0};
    return random.Chance(0.15)
               ? 1
               : random.Between(std::max<int64_t>(shortest, 1), longest);
  });
}

// Rows that belong to no component may lie before, between and after them.
Structure WithHoles(const Dims& lengths, Choices& choices) {
  const auto hole = [&] { return choices.Int("hole", {0, 2}); };
  Structure structure;
  structure.jagged.lengths.assign(lengths.begin(), lengths.end());
  int64_t& at = structure.rows;
  at = choices.Flip("leading hole", 0.3) ? hole() : 0;
  for (const int64_t length : lengths) {
    structure.jagged.offsets.push_back(at);
    at += length + hole();
  }
  structure.jagged.offsets.push_back(at);
  if (choices.Flip("trailing hole", 0.2)) at += hole();
  return structure;
}

}  // namespace

bool HasRoom(const Tensor* tensor) {
  return tensor != nullptr && 2 <= tensor->rank() &&
         tensor->rank() <= kHighestRank;
}

int64_t DrawRaggedDim(const Tensor& dense, Choices& choices) {
  const int64_t last = dense.rank() - 1;
  return choices.Draw("ragged dim", {1, last, 1}, [&](Random& random) {
    const bool transposed = random.Chance(IsPermuted(dense) ? 0.9 : 0.2);
    return transposed && last > 1 ? random.Between(2, last) : 1;
  });
}

Structure DrawStructure(const Tensor& dense, int64_t ragged_dim,
                        Choices& choices, Needs needs) {
  const int64_t longest =
      std::max({dense.sizes[ragged_dim], needs.shortest + 2, int64_t{4}});
  Dims largest = dense.sizes;
  largest[0] = 1;
  largest[ragged_dim] = longest;
  const int64_t most = std::clamp<int64_t>(
      kMostElements / std::max<int64_t>(Product(largest), 1), 2,
      kMostComponents);
  Dims lengths(needs.components ? *needs.components
                                : DrawComponents(most, choices));
  for (int64_t& length : lengths)
    length = DrawLength(needs.shortest, longest, choices);
  Structure structure;
  if (choices.Flip("holes", 0.22)) {
    structure = WithHoles(lengths, choices);
  } else {
    structure.jagged = Packed(lengths, ragged_dim);
    structure.rows = structure.jagged.offsets.back();
  }
  structure.jagged.cached_lengths = choices.Flip("cached lengths", 0.5);
  return structure;
}

Structure MaybeRegrouped(Structure structure, Choices& choices) {
  if (!choices.Flip("regrouped", 0.15)) return structure;
  Dims lengths = Lengths(structure.jagged);
  std::ranges::rotate(lengths, lengths.begin() + 1);
  if (structure.jagged.lengths.empty())
    structure.jagged.offsets = Packed(lengths, 1).offsets;
  return structure;
}

void Resize(const Dims& sizes, Choices& choices, Tensor& tensor) {
  if (sizes == tensor.sizes) return;
  const Tensor old = tensor;
  tensor.sizes = sizes;
  tensor.strides = ContiguousStrides(sizes);
  tensor.offset = 0;
  if (const Layout layout = Classify(old);
      layout != Layout::kContiguous && layout != Layout::kHuge) {
    ApplyLayout(layout, DrawVariant(choices), tensor);
  }
  // The values that were chosen one by one come round again.
  const int64_t numel = tensor.numel();
  if (numel == 0) tensor.overrides.clear();
  for (Override& item : tensor.overrides) {
    item.index =
        Unravel(Dot(item.index, ContiguousStrides(old.sizes)) % numel, sizes);
  }
  tensor.values.clear();
  for (int64_t i = 0; i < numel && !old.values.empty(); ++i)
    tensor.values.push_back(old.values[i % old.values.size()]);
}

void MaybeAddBatchDim(int64_t lowest_rank, Choices& choices, Tensor& tensor) {
  if (tensor.rank() >= lowest_rank &&
      (tensor.rank() >= kHighestRank || !choices.Flip("batch dim", 0.3))) {
    return;
  }
  Dims sizes = tensor.sizes;
  sizes.insert(sizes.begin(), 1);
  Resize(sizes, choices, tensor);
}

void MakeJagged(const Structure& structure, int64_t ragged_dim,
                Choices& choices, Tensor& tensor) {
  const bool permuted = IsPermuted(tensor);
  Dims sizes(tensor.sizes.begin() + 1, tensor.sizes.end());
  sizes[ragged_dim - 1] = structure.rows;
  Resize(sizes, choices, tensor);
  if (permuted && ragged_dim > 1 && !choices.Flip("other order", 0.25)) {
    // As transpose(1, ragged_dim) leaves a contiguous one.
    std::swap(sizes[0], sizes[ragged_dim - 1]);
    tensor.strides = ContiguousStrides(sizes);
    std::swap(tensor.strides[0], tensor.strides[ragged_dim - 1]);
  }
  tensor.jagged = structure.jagged;
  tensor.jagged->ragged_dim = ragged_dim;
}

bool MakeJagged(Tensor* tensor, Choices& choices, Needs needs) {
  if (!HasRoom(tensor)) return false;
  const int64_t ragged_dim = DrawRaggedDim(*tensor, choices);
  MakeJagged(DrawStructure(*tensor, ragged_dim, choices, needs), ragged_dim,
             choices, *tensor);
  return true;
}

bool FitSelf(Case& c, Choices& choices) {
  return MakeJagged(MutableTensor(c, "self"), choices);
}

}  // namespace opsieve::jagged
