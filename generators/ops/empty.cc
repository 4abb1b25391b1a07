// Factories that leave their result unwritten, and are judged by its geometry.

#include <algorithm>
#include <numeric>

#include "generators/declarations.h"
#include "generators/ops/factory_forms.h"

namespace opsieve {
namespace {

const Rule kStrideCount("stride_count_differs", "RuntimeError",
                        "must match dimensionality of strides");
const Rule kNegativeStride("negative_factory_stride", "RuntimeError",
                           "Storage size calculation overflowed",
                           Binds::kLibTorch);
const Rule kRepeatedPhysicalDim("physical_dim_repeated", "RuntimeError",
                                "Duplicate dim not allowed");

// The dims from the outermost in memory to the innermost.
Dims DrawOrder(Gen& g, int64_t rank) {
  Dims order(rank);
  std::iota(order.begin(), order.end(), 0);
  if (!g.Flip("permuted")) return order;
  for (int64_t d = 0; d + 1 < rank; ++d)
    std::swap(order[d], order[g.Int("swapped with", d, rank - 1, d)]);
  return order;
}

Dims DenseStrides(const Dims& sizes, const Dims& order) {
  Dims strides(sizes.size());
  int64_t step = 1;
  for (size_t i = order.size(); i-- > 0;) {
    strides[order[i]] = step;
    step *= std::max<int64_t>(sizes[order[i]], 1);
  }
  return strides;
}

// Dense strides, some replaced so that elements leave gaps or overlap.
void StrideArg(Gen& g) {
  if (g.Pinned<Dims>("stride") != nullptr) return;
  const Dims sizes = g.made().Get("size", Dims());
  const auto scope = g.Scope("stride");
  Dims strides = DenseStrides(sizes, DrawOrder(g, std::ssize(sizes)));
  for (int64_t& stride : strides) {
    if (g.Flip("other", 0.4)) stride = g.Int("step", 0, 2 * stride + 3);
  }
  if (g.Breaks(kStrideCount)) strides.push_back(1);
  if (g.valid() && !sizes.empty() && sizes[0] > 1 && Product(sizes) > 0 &&
      g.Breaks(kNegativeStride)) {
    strides[0] = -1;
  }
  g.Set("stride", strides);
}

void Empty(Gen& g) {
  const Dims sizes = SizeArg(g);
  DTypeArg(g);
  // An out tensor has its own format, and LibTorch takes no other.
  if (g.form() != Form::kOut)
    MemoryFormatArg(g, std::ssize(sizes), /*may_preserve=*/false);
}

void EmptyPermuted(Gen& g) {
  Dims order = DrawOrder(g, std::ssize(SizeArg(g)));
  if (order.size() > 1 && g.Breaks(kRepeatedPhysicalDim)) order[0] = order[1];
  g.Set("physical_layout", order);
  DTypeArg(g);
}

Dims StatedStrides(const Case& c) {
  if (const auto* strides = c.Find<Dims>("stride")) return *strides;
  const Dims sizes = RequestedSizes(c);
  // A memory format says nothing of a stride that no element depends on.
  if (std::ranges::any_of(sizes, [](int64_t size) { return size < 2; }))
    return {};
  const auto format =
      c.Get<std::string>("memory_format", c.Find("size") ? "contiguous_format"
                                                         : "preserve_format");
  if (format == "preserve_format")
    return IsDense(c.tensor("self")) ? c.tensor("self").strides : Dims();
  Dims order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  if (format.starts_with("channels_last"))
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return DenseStrides(sizes, c.Get("physical_layout", order));
}

void DefineUnwritten(std::string_view name,
                     std::function<void(Gen&)> generate) {
  Define(name, kEveryDType, std::move(generate),
         {.compare = [](const Case&, size_t) { return Compare::kUnwritten; },
          .strides = StatedStrides,
          .no_gradient = "its result is unwritten"});
}

void DefineStrided(std::string_view name, FactoryForm form) {
  DefineUnwritten(name, [=](Gen& g) {
    form(g, kEveryDType);
    StrideArg(g);
  });
}

const Family kEmptyFamily([] {
  DefineUnwritten("empty.memory_format", Empty);
  DefineUnwritten("empty_permuted", EmptyPermuted);
  DefineUnwritten("empty_like", [](Gen& g) { FromLike(g, kEveryDType); });
  DefineUnwritten("new_empty", [](Gen& g) { FromNew(g, kEveryDType); });
  DefineStrided("empty_strided", FromSize);
  DefineStrided("new_empty_strided", FromNew);
});

}  // namespace
}  // namespace opsieve
