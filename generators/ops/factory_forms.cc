#include "generators/ops/factory_forms.h"

#include <algorithm>

namespace opsieve {
namespace {

const Rule kNegativeSize("negative_factory_size", "RuntimeError",
                         "negative dimension|size must be non-negative");
const Rule kFormatRank("memory_format_needs_other_rank", "RuntimeError",
                       "required rank [45] tensor to use channels_last");

// None stands for the dtype of "self".
void DTypeOverride(Gen& g, DTypes dtypes) {
  g.Set("dtype",
        g.Given("dtype", 0.3) ? Value(g.PickDType("dtype", dtypes)) : None());
}

}  // namespace

void FromSize(Gen& g, DTypes) {
  SizeArg(g);
  DTypeArg(g);
}

void FromLike(Gen& g, DTypes dtypes) {
  const int64_t rank = g.Input("self", g.Shape("self")).rank();
  DTypeOverride(g, dtypes);
  MemoryFormatArg(g, rank, /*may_preserve=*/true);
}

void FromNew(Gen& g, DTypes dtypes) {
  SizeArg(g);
  g.Input("self", g.Shape("self"));
  DTypeOverride(g, dtypes);
}

Dims SizeArg(Gen& g) {
  if (const auto* pin = g.Pinned<Dims>("size")) return g.Set("size", *pin);
  Dims sizes = g.Shape("size");
  if (!sizes.empty() && g.Breaks(kNegativeSize))
    sizes[g.Int("negative dim", 0, std::ssize(sizes) - 1)] = -1;
  return g.Set("size", sizes);
}

void DTypeArg(Gen& g, DType inferred) {
  const bool given = g.dtype() != inferred || g.Given("dtype");
  g.Set("dtype", given ? Value(g.dtype()) : None());
}

void MemoryFormatArg(Gen& g, int64_t rank, bool may_preserve) {
  constexpr char kName[] = "memory_format";
  const char* const plain = "contiguous_format";
  const char* const last = rank == 4   ? "channels_last"
                           : rank == 5 ? "channels_last_3d"
                                       : plain;
  if (g.Breaks(kFormatRank)) {
    g.Set(kName, rank == 4 ? "channels_last_3d" : "channels_last");
  } else if (g.Given(kName)) {
    g.Set(kName, g.OneOf(kName, {plain, last,
                                 may_preserve ? "preserve_format" : last}));
  } else {
    g.Set(kName, None());
  }
}

Dims RequestedSizes(const Case& c) {
  if (const auto* sizes = c.Find<Dims>("size")) return *sizes;
  Dims sizes;
  for (const Tensor* tensor : c.tensors()) {
    while (std::ssize(sizes) < tensor->rank()) sizes.insert(sizes.begin(), 1);
    std::transform(tensor->sizes.rbegin(), tensor->sizes.rend(), sizes.rbegin(),
                   sizes.rbegin(),
                   [](int64_t a, int64_t b) { return a == 1 ? b : a; });
  }
  return sizes;
}

DType RequestedDType(const Case& c) {
  const auto tensors = c.tensors();
  return c.Get("dtype", tensors.empty() ? DType::kFloat32 : tensors[0]->dtype);
}

Interval WholeNumbers(DType dtype) {
  const DTypeInfo& info = Info(dtype);
  if (dtype == DType::kBool) return {0, 1};
  if (!IsInexact(dtype)) return {info.min_integer, info.max_integer};
  const auto limit = static_cast<int64_t>(1 / info.roundoff);
  return {-limit, limit};
}

}  // namespace opsieve
