#include "properties/dense.h"

#include <cmath>
#include <cstring>

namespace opsieve {
namespace {

// Calls `visit(element, position)`.
template <typename Visit>
void Walk(const Array& array, const Visit& visit) {
  const int64_t bytes = Info(array.dtype).bytes;
  ForEachElement(array.sizes, array.strides, ContiguousStrides(array.sizes),
                 [&](uint64_t at, uint64_t position) {
                   visit(array.data + at * bytes, position);
                 });
}

// Spares the commonest dtypes a call for each element.
template <typename T>
void GatherAs(const Array& array, std::vector<double>& parts) {
  Walk(array, [out = parts.data()](const std::byte* element, uint64_t i) {
    T value;
    std::memcpy(&value, element, sizeof value);
    out[i] = value;
  });
}

}  // namespace

Dense::Dense(const Array& array) : dtype(array.dtype), sizes(array.sizes) {
  if (!IsInexact(dtype)) {
    integers.resize(numel());
    Walk(array, [&](const std::byte* element, uint64_t i) {
      integers[i] = dtype == DType::kBool
                        ? *element != std::byte{0}
                        : std::get<int64_t>(Load(dtype, element));
    });
    return;
  }
  const int count = IsComplex(dtype) ? 2 : 1;
  parts.resize(numel() * count);
  if (dtype == DType::kFloat32) {
    GatherAs<float>(array, parts);
  } else if (dtype == DType::kFloat64) {
    GatherAs<double>(array, parts);
  } else {
    Walk(array, [&, step = Info(dtype).bytes / count](const std::byte* element,
                                                      uint64_t i) {
      for (int part = 0; part < count; ++part)
        parts[i * count + part] = LoadReal(dtype, element + part * step);
    });
  }
}

Number Dense::At(int64_t i) const {
  if (IsComplex(dtype)) return Inexact(i);
  if (IsInexact(dtype)) return parts[i];
  return dtype == DType::kBool ? Number(integers[i] != 0) : integers[i];
}

void Dense::Splice(const Dense& entry, int64_t dim, int64_t index) {
  const Dims strides = ContiguousStrides(sizes);
  const int count = IsComplex(dtype) ? 2 : 1;
  ForEachElement(
      entry.sizes, strides, ContiguousStrides(entry.sizes),
      [&](uint64_t to, uint64_t from) {
        if (IsInexact(dtype)) {
          std::copy_n(&entry.parts[from * count], count, &parts[to * count]);
        } else {
          integers[to] = entry.integers[from];
        }
      },
      index * strides[dim]);
}

std::vector<int64_t> Differences(const Dense& a, const Dense& b) {
  std::vector<int64_t> positions;
  for (size_t i = 0; i < a.integers.size(); ++i) {
    if (a.integers[i] != b.integers[i]) positions.push_back(i);
  }
  const int shift = IsComplex(a.dtype) ? 1 : 0;
  for (size_t i = 0; i < a.parts.size(); ++i) {
    if (a.parts[i] == b.parts[i] ||
        (std::isnan(a.parts[i]) && std::isnan(b.parts[i])))
      continue;
    const auto position = static_cast<int64_t>(i >> shift);
    if (positions.empty() || positions.back() != position)
      positions.push_back(position);
  }
  return positions;
}

}  // namespace opsieve
