#include "properties/dense.h"

#include <cmath>

#include "core/elements.h"
#include "core/huge_pages.h"
#include "core/vectorized.h"

namespace opsieve {
namespace {

using elements::Read;
using elements::WithType;

// An array's geometry in parts: a complex one has one more dim.
struct Parts {
  explicit Parts(const Array& array)
      : sizes(array.sizes), strides(array.strides) {
    if (!IsComplex(array.dtype)) return;
    for (int64_t& stride : strides) stride *= 2;
    sizes.push_back(2);
    strides.push_back(1);
  }

  Dims sizes;
  Dims strides;
};

template <typename A, typename B>
bool AllParts(const Array& a, const Array& b, const auto& holds) {
  const Parts parts(a);
  const Parts others(b);
  return Vectorized([&, x = a.data, y = b.data] {
    int64_t misses = 0;
    ForEachElement(parts.sizes, parts.strides, others.strides,
                   [&](uint64_t i, uint64_t j) {
                     misses |= !holds(Read<A>(x, i), Read<B>(y, j));
                   });
    return misses == 0;
  });
}

// Has no branch, so that loops over it are vectorised.
bool IsSame(double a, double b) {
  return static_cast<int>(a == b) | (static_cast<int>(a != a) & (b != b));
}
bool IsSame(int64_t a, int64_t b) { return a == b; }

}  // namespace

Dense::Dense(const Array& array) : dtype(array.dtype), sizes(array.sizes) {
  const Parts from(array);
  const auto gather = [&]<typename T>(T, auto& values) {
    values.reserve(Product(from.sizes));
    AskForHugePages(values.data(), values.capacity() * sizeof(values[0]));
    values.resize(Product(from.sizes));
    ForEachElement(
        from.sizes, from.strides, ContiguousStrides(from.sizes),
        [data = array.data, out = values.data()](uint64_t at, uint64_t i) {
          out[i] = Read<T>(data, at);
        });
  };
  WithType(dtype, [&]<typename T>(T type) {
    if constexpr (elements::Inexact<T>) {
      gather(type, parts);
    } else {
      gather(type, integers);
    }
  });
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

std::optional<Dense> ResultOf(const Outcome& outcome, size_t output,
                              const Dims& sizes) {
  if (!outcome.returned() || output >= outcome.results.size() ||
      outcome.results[output].sizes != sizes) {
    return std::nullopt;
  }
  return Dense(outcome.results[output]);
}

std::vector<int64_t> Differences(const Dense& a, const Dense& b) {
  std::vector<int64_t> positions;
  for (size_t i = 0; i < a.integers.size(); ++i) {
    if (a.integers[i] != b.integers[i]) positions.push_back(i);
  }
  const int shift = IsComplex(a.dtype) ? 1 : 0;
  for (size_t i = 0; i < a.parts.size(); ++i) {
    if (IsSame(a.parts[i], b.parts[i])) continue;
    const auto position = static_cast<int64_t>(i >> shift);
    if (positions.empty() || positions.back() != position)
      positions.push_back(position);
  }
  return positions;
}

bool AreEqual(const Array& a, const Array& b) {
  if (a.dtype != b.dtype || a.sizes != b.sizes) return false;
  return WithType(a.dtype, [&]<typename T>(T) {
    return AllParts<T, T>(a, b, [](auto x, auto y) { return IsSame(x, y); });
  });
}

bool AreClose(const Array& got, const Array& truth, double relative,
              double absolute) {
  if (truth.dtype != Widest(got.dtype) || truth.sizes != got.sizes)
    return false;
  // The errors of two parts add up.
  if (IsComplex(got.dtype)) absolute /= 2;
  return WithType(got.dtype, [&]<typename T>(T) {
    if constexpr (elements::Inexact<T>) {
      return AllParts<T, double>(got, truth, [=](double x, double y) {
        return static_cast<int>(IsSame(x, y)) |
               (std::abs(x - y) < relative * std::abs(y) + absolute);
      });
    }
    return false;
  });
}

}  // namespace opsieve
