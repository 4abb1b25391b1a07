#include "generators/ops/indices.h"

#include <numeric>
#include <utility>

#include "core/random.h"

namespace opsieve {
namespace {

// Which exception it is depends on the path that a kernel takes.
const Rule kStrayIndex(
    "index_out_of_range", "",
    "out of (DATA )?(range|bounds)|not in the valid range|idx >= 0");
const Rule kFloatIndices("indices_are_floats", "",
                         "(?i)long|int64|int32|integer");

std::vector<Number> DistinctValues(Gen& g, const Dims& sizes,
                                   const IndexSpec& spec) {
  const int64_t count = Product(sizes);
  if (count == 0) return {};
  const bool flat = *spec.distinct_along == kEverywhere || sizes.empty();
  const int64_t length = flat ? count : sizes[*spec.distinct_along];
  const int64_t stride =
      flat ? 1 : ContiguousStrides(sizes)[*spec.distinct_along];
  const Dims line = DrawDistinct(g, length, spec.bound);
  const int64_t turn = flat ? 0 : g.Int("turn", 0, 3);
  const bool negative = spec.wraps && g.Flip("negative", 0.3);
  std::vector<Number> values;
  for (int64_t i = 0; i < count; ++i) {
    // Each line is the first, turned some way round.
    const int64_t number = i / (stride * length) + i % stride;
    const int64_t index =
        (line[i / stride % length] + number * turn) % spec.bound;
    values.emplace_back(negative && i % 2 == 0 ? index - spec.bound : index);
  }
  return values;
}

}  // namespace

Dims DrawDistinct(Gen& g, int64_t count, int64_t bound) {
  Dims all(bound);
  std::iota(all.begin(), all.end(), 0);
  if (g.Flip("shuffled", 0.85)) {
    Random random(g.Int("shuffle", 0, 65535));
    for (int64_t i = 0; i < count; ++i)
      std::swap(all[i], all[random.Between(i, bound - 1)]);
  }
  all.resize(count);
  return all;
}

Tensor MakeIndices(Gen& g, std::string_view name, const Dims& sizes,
                   const IndexSpec& spec) {
  const int64_t count = Product(sizes);
  const double bound = static_cast<double>(std::max<int64_t>(spec.bound, 1));
  TensorSpec tensor = {.dtype = count > 0 && g.Breaks(kFloatIndices)
                                    ? DType::kFloat32
                                    : g.PickDType(name, spec.dtypes),
                       .range = Range{0, bound - 1}};
  if (spec.distinct_along) {
    tensor.range.reset();
    tensor.values = DistinctValues(g, sizes, spec);
  } else if (spec.wraps && g.Flip("negative", 0.3)) {
    tensor.range->low = -bound;
  }
  if (count > 0 && spec.may_stray && g.Breaks(kStrayIndex)) {
    tensor.values.resize(count, int64_t{0});
    const int64_t near =
        g.Flip("before the start") ? -spec.bound - 1 : spec.bound;
    const int64_t stray = NearOrFar(g, near, spec.bound, *tensor.dtype);
    tensor.values[g.Int("stray", 0, count - 1)] = stray;
  }
  return g.MakeTensor(name, sizes, std::move(tensor));
}

}  // namespace opsieve
