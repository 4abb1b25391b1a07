#include "core/made_values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>
#include <utility>
#include <vector>

#include "core/elements.h"
#include "core/huge_pages.h"
#include "core/regimes.h"
#include "core/vectorized.h"

namespace opsieve {
namespace {

// Values are made this many at a time, however short the rows are.
constexpr size_t kBatch = 256;
constexpr size_t kTensorsKept = 8;
constexpr int64_t kLargestKept = int64_t{1} << 24;

// Calls `take` with each batch of the tensor's keys, in row-major order.
void ForEachBatch(const Tensor& tensor, uint64_t first_key, const auto& take) {
  std::array<uint64_t, kBatch> keys;
  const Dims steps = KeySteps(tensor);
  Rows rows(tensor.sizes, steps, steps);
  Vectorized([&, row = rows.row()] {
    uint64_t key = first_key;
    uint64_t unused = 0;
    size_t count = 0;
    do {
      for (uint64_t i = 0; i < row.size;) {
        for (const size_t end = std::min(kBatch, count + row.size - i);
             count < end; ++count, ++i) {
          keys[count] = key + i * row.a_step;
        }
        if (count == kBatch)
          take(std::span(keys).first(std::exchange(count, 0)));
      }
    } while (rows.Next(key, unused));
    if (count > 0) take(std::span(keys).first(count));
  });
}

void RoundTo(DType dtype, std::span<double> values) {
  elements::WithType(dtype, [=]<typename T>(T) {
    if constexpr (elements::Inexact<T>) {
      Vectorized([=] {
        for (double& value : values)
          value = elements::Widen(elements::Narrow<T>(value));
      });
    }
  });
}

// Not inlined, or each kind of vector would have its own copy.
template <typename Part>
[[gnu::noinline]] void MakeBatch(const Fill& fill, DType made,
                                 std::span<const uint64_t> keys, Part* values) {
  ValuesAt(fill, made, keys, values);
  if constexpr (std::is_same_v<Part, double>)
    RoundTo(made, {values, keys.size()});
}

template <typename Part>
std::shared_ptr<const Part[]> MakeAll(const Tensor& tensor, DType made) {
  const size_t count = tensor.numel() * (IsComplex(tensor.dtype) ? 2 : 1);
  const auto values = std::make_shared_for_overwrite<Part[]>(count);
  AskForHugePages(values.get(), count * sizeof(Part));
  Part* next = values.get();
  const auto make = [&](std::span<const uint64_t> keys) {
    MakeBatch(tensor.fill, made, keys, std::exchange(next, next + keys.size()));
  };
  ForEachBatch(tensor, 0, make);
  if (IsComplex(tensor.dtype) && IsComplex(made))
    ForEachBatch(tensor, kImaginaryKey, make);
  std::fill(next, values.get() + count, 0);
  return values;
}

// All that the values depend on, but for the sizes.
auto RecipeOf(const Tensor& tensor, DType made) {
  const Fill& fill = tensor.fill;
  // As bits, since a bound of -0 may become a value.
  const auto range = fill.range.transform([](Range bounds) {
    return std::bit_cast<std::array<uint64_t, 2>>(bounds);
  });
  return std::tuple(fill.seed, fill.regime, made, IsComplex(tensor.dtype),
                    fill.absolute, range);
}

}  // namespace

template <typename Part>
std::shared_ptr<const Part[]> MadeValues(const Tensor& tensor) {
  const DType made = tensor.fill.dtype.value_or(tensor.dtype);
  if (tensor.numel() > kLargestKept) return MakeAll<Part>(tensor, made);
  const auto recipe = RecipeOf(tensor, made);
  struct Kept {
    decltype(RecipeOf(tensor, made)) recipe;
    Dims sizes;
    std::shared_ptr<const Part[]> values;
  };
  // On the heap: with libFuzzer in it, this library's thread-locals must fit
  // the few hundred bytes that `dlopen` has to spare.
  thread_local std::vector<Kept> latest(kTensorsKept);
  thread_local size_t oldest = 0;
  for (const Kept& kept : latest) {
    if (kept.recipe == recipe && kept.sizes == tensor.sizes && kept.values)
      return kept.values;
  }
  Kept& kept = latest[oldest++ % kTensorsKept];
  kept = {recipe, tensor.sizes, MakeAll<Part>(tensor, made)};
  return kept.values;
}

template std::shared_ptr<const double[]> MadeValues(const Tensor&);
template std::shared_ptr<const int64_t[]> MadeValues(const Tensor&);

}  // namespace opsieve
