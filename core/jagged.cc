#include "core/jagged.h"

#include <algorithm>
#include <numeric>

#include "core/case_text.h"

namespace opsieve {

absl::Status ValidateJagged(const Tensor& tensor) {
  const auto& [offsets, lengths, ragged_dim, cached] = *tensor.jagged;
  if (ragged_dim < 1 || ragged_dim > tensor.rank())
    return UserError("the ragged dim must be from 1 to ", tensor.rank());
  const int64_t count = std::ssize(offsets) - 1;
  if (count < 1 || count > kMaxComponents) {
    return UserError("a jagged tensor needs from 2 to ", kMaxComponents + 1,
                     " offsets");
  }
  const int64_t rows = tensor.sizes[ragged_dim - 1];
  if (!std::ranges::is_sorted(offsets) || offsets[0] < 0 ||
      offsets.back() > rows) {
    return UserError("the offsets must rise from 0 to at most ", rows);
  }
  if (lengths.empty()) {
    return offsets[0] == 0 && offsets.back() == rows
               ? absl::OkStatus()
               : UserError("with no lengths, the offsets must run from 0 to ",
                           rows);
  }
  if (std::ssize(lengths) != count)
    return UserError("there are ", lengths.size(), " lengths for ", count,
                     " components");
  for (int64_t i = 0; i < count; ++i) {
    if (lengths[i] < 0 || lengths[i] > offsets[i + 1] - offsets[i])
      return UserError("component ", i, " does not fit between its offsets");
  }
  return absl::OkStatus();
}

const Tensor* FirstJagged(const Case& c) {
  for (const Tensor* tensor : c.tensors()) {
    if (tensor->jagged) return tensor;
  }
  return nullptr;
}

Dims Lengths(const Jagged& jagged) {
  Dims lengths(jagged.lengths.begin(), jagged.lengths.end());
  for (size_t i = lengths.size() + 1; i < jagged.offsets.size(); ++i)
    lengths.push_back(jagged.offsets[i] - jagged.offsets[i - 1]);
  return lengths;
}

bool IsUneven(const Jagged& jagged) {
  const auto [shortest, longest] = std::ranges::minmax(Lengths(jagged));
  return shortest != longest;
}

Jagged Packed(DimsView lengths, int64_t ragged_dim) {
  Jagged jagged = {.offsets = {0}, .ragged_dim = ragged_dim};
  for (const int64_t length : lengths)
    jagged.offsets.push_back(jagged.offsets.back() + length);
  return jagged;
}

Dims NestedSizes(const Tensor& tensor) {
  Dims sizes = tensor.sizes;
  if (!tensor.jagged) return sizes;
  const Dims lengths = Lengths(*tensor.jagged);
  sizes.insert(sizes.begin(), std::ssize(lengths));
  sizes[tensor.jagged->ragged_dim] = std::ranges::max(lengths);
  return sizes;
}

int64_t NestedRank(const Tensor& tensor) {
  return tensor.rank() + tensor.jagged.has_value();
}

bool HasBatch(const Case& c, std::string_view name) {
  const Tensor* tensor = c.Find<Tensor>(name);
  const Dims sizes = NestedSizes(*FirstJagged(c));
  // A table of weights may have such sizes by chance.
  return tensor != nullptr && !tensor->jagged && name != "weight" &&
         tensor->sizes.size() == sizes.size() && tensor->sizes[0] == sizes[0];
}

NamedDims DimsNamed(const Case& c) {
  const Tensor& tensor = *FirstJagged(c);
  const int64_t rank = NestedRank(tensor);
  const auto* one = c.Find<int64_t>("dim");
  const Dims dims = one ? Dims{*one} : c.Get("dim", Dims());
  if (dims.empty()) return {true, true, rank > 2};
  NamedDims named;
  for (int64_t dim : dims) {
    if (dim < 0) dim += rank;
    named.batch |= dim == 0;
    named.ragged |= dim == tensor.jagged->ragged_dim;
    named.normal |= dim != 0 && dim != tensor.jagged->ragged_dim;
  }
  return named;
}

Dims RowsOf(const Jagged& jagged, int64_t component) {
  const int64_t start = jagged.offsets[component];
  Dims rows(jagged.lengths.empty() ? jagged.offsets[component + 1] - start
                                   : jagged.lengths[component]);
  std::iota(rows.begin(), rows.end(), start);
  return rows;
}

Dims RowsOf(const Jagged& jagged) {
  Dims all;
  for (int64_t i = 0; i + 1 < std::ssize(jagged.offsets); ++i) {
    const Dims rows = RowsOf(jagged, i);
    all.insert(all.end(), rows.begin(), rows.end());
  }
  return all;
}

Taken TakeRows(const Tensor& tensor, std::span<const Number> values,
               int64_t dim, DimsView rows) {
  Dims sizes = tensor.sizes;
  sizes[dim] = std::ssize(rows);
  Taken taken = {Tensor::Contiguous(tensor.dtype, sizes)};
  taken.tensor.fill.range = tensor.fill.range;
  taken.tensor.requires_grad = tensor.requires_grad;
  const int64_t outer = Product(DimsView(sizes).first(dim));
  const int64_t inner = Product(DimsView(sizes).subspan(dim + 1));
  for (int64_t block = 0; block < outer; ++block) {
    for (const int64_t row : rows) {
      const int64_t start = (block * tensor.sizes[dim] + row) * inner;
      for (int64_t at = start; at < start + inner; ++at) {
        taken.positions.push_back(at);
        taken.tensor.values.push_back(values[at]);
      }
    }
  }
  return taken;
}

std::string DescribeJagged(const Jagged& jagged) {
  return absl::StrCat(" jagged in dim ", jagged.ragged_dim, " with ",
                      jagged.cached_lengths ? "cached " : "", "lengths ",
                      DimsToText(Lengths(jagged)),
                      jagged.lengths.empty()
                          ? ""
                          : " at offsets " + DimsToText(jagged.offsets));
}

}  // namespace opsieve
