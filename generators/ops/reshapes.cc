// Views that keep the elements in order and give them other sizes.

#include <algorithm>

#include "generators/ops/movement.h"

namespace opsieve {
namespace {

const Rule kElementCount("element_count_differs", "RuntimeError",
                         "is invalid for input of size|don't multiply up to");
const Rule kTwoInferred("two_sizes_inferred", "RuntimeError",
                        "only one dimension can be inferred");
const Rule kFlattenOrder("flatten_start_after_end", "RuntimeError",
                         "start_dim cannot come after end_dim");
const Rule kExpandSize("expanded_size_differs", "RuntimeError",
                       "must match the existing size");
const Rule kExpandRank("expanded_to_lower_rank", "RuntimeError",
                       "must be greater or equal to the number of dimensions");
const Rule kNoPairs("last_size_is_not_two", "RuntimeError",
                    "must have a last dimension of size 2");

constexpr Layouts kRowMajor = {Layout::kContiguous, Layout::kOffset};

// Draws `rank` sizes whose product is `count`.
Dims Factorize(Gen& g, int64_t count, int64_t rank) {
  const auto scope = g.Scope("factors");
  Dims sizes(rank, 1);
  const auto any = [&]() -> int64_t& {
    return sizes[g.Int("dim", 0, rank - 1)];
  };
  if (count == 0) {
    for (int64_t& size : sizes) size = g.Int("size", 0, 3, 1);
    any() = 0;
  }
  for (int64_t prime = 2; count > 1; ++prime) {
    if (prime * prime > count) prime = count;
    for (; count % prime == 0; count /= prime) any() *= prime;
  }
  return sizes;
}

Dims AnyReshape(Gen& g, const Dims& sizes) {
  const int64_t count = Product(sizes);
  return Factorize(g, count, g.Int("new rank", count == 1 ? 0 : 1, 5));
}

// Sets "self", and returns sizes that it can be viewed with. Any layout lets a
// dim be split, but only some let two be merged.
Dims Viewable(Gen& g) {
  const Dims sizes = g.Shape("self");
  if (!g.Flip("only splits", 0.4)) {
    g.Input("self", sizes, {.layouts = kRowMajor});
    return AnyReshape(g, sizes);
  }
  g.Input("self", sizes);
  Dims view;
  for (const int64_t size : sizes) {
    const Dims split = Factorize(g, size, g.Int("parts", size != 1, 2, 1));
    view.insert(view.end(), split.begin(), split.end());
  }
  return view;
}

Dims Reshapable(Gen& g) { return AnyReshape(g, SelfArg(g)); }

Dims PerhapsMiscounted(Gen& g, const Dims& sizes) {
  return g.Breaks(kElementCount) ? Dims{Product(sizes) + 1} : sizes;
}

// Sets a list of sizes, one of which may be left for the operator to infer.
void NewSizesArg(Gen& g, std::string_view name, Dims sizes) {
  sizes = PerhapsMiscounted(g, sizes);
  if (g.Breaks(kTwoInferred)) sizes = {-1, -1};
  if (g.valid() && !sizes.empty() && g.Flip("infers", 0.4)) {
    Dims inferred = sizes;
    inferred[g.Int("inferred", 0, std::ssize(sizes) - 1)] = -1;
    if (!std::ranges::contains(inferred, 0)) sizes = inferred;
  }
  g.Set(name, sizes);
}

void Flatten(Gen& g) {
  const int64_t rank = std::ssize(SelfArg(g));
  const int64_t start = DimArg(g, "start_dim", rank);
  if (g.Pinned<int64_t>("end_dim") != nullptr) {
    if (DimArg(g, "end_dim", rank) < start) g.Reject();
    return;
  }
  const int64_t end = start > 0 && g.Breaks(kFlattenOrder)
                          ? start - 1
                          : g.Int("end", start, std::max(rank - 1, start));
  g.Set("end_dim", SpellDim(g, end, rank));
}

void Unflatten(Gen& g) {
  const Dims sizes = SelfArg(g, {.min_rank = 1});
  const int64_t length = sizes[DimArg(g, "dim", std::ssize(sizes))];
  NewSizesArg(g, "sizes", Factorize(g, length, g.Int("parts", 1, 3)));
}

// Sets "self", with many a size of 1, and returns its rank.
int64_t Squeezable(Gen& g) {
  Dims sizes = g.Shape("self");
  const Limits& limits = g.domain().For("self");
  for (int64_t& size : sizes) {
    if (limits.size.contains(1) && g.Flip("size one", 0.3)) size = 1;
  }
  return g.Input("self", sizes).rank();
}

void SqueezeDims(Gen& g) {
  const int64_t rank = Squeezable(g);
  SetDims(g, "dim", DrawDims(g, "dim", rank), rank);
}

// Sets "self", and returns sizes that it expands to.
Dims Expandable(Gen& g) {
  Dims full = g.Shape("self");
  const Dims sizes = g.Input("self", BroadcastFrom(g, "self", full)).sizes;
  if (HasSizeOtherThanOne(sizes) && g.Breaks(kExpandSize))
    return Unbroadcastable(g, sizes);
  if (!sizes.empty() && g.Breaks(kExpandRank))
    return {sizes.begin() + 1, sizes.end()};
  return full;
}

void Expand(Gen& g) {
  Dims size = Expandable(g);
  const int64_t kept = g.valid() ? g.made().tensor("self").rank() : 0;
  for (int64_t back = 1; back <= kept; ++back) {
    if (g.Flip("unchanged", 0.15)) size.end()[-back] = -1;
  }
  g.Set("size", size);
}

// A lazy conjugate has no memory that holds its parts.
void ViewAsReal(Gen& g) {
  Tensor self = g.MakeTensor("self", g.Shape("self"));
  self.conj = false;
  g.Set("self", self);
}

void ViewAsComplex(Gen& g) {
  Tensor self = g.MakeTensor("self", g.Shape("self", {.max_rank = 4}));
  // Pairs must be adjacent and aligned, however the pairs themselves lie.
  const int64_t width = g.Breaks(kNoPairs) ? 4 : 2;
  for (int64_t& stride : self.strides) stride *= width;
  self.offset *= width;
  self.sizes.push_back(width);
  self.strides.push_back(1);
  self.overrides.clear();
  g.Set("self", self);
}

const Family kReshapesFamily([] {
  const Semantics view_or_copy = {.may_copy = true};
  const auto any = [](Gen& g) { SelfArg(g); };
  Define("view", kMovable, [](Gen& g) { NewSizesArg(g, "size", Viewable(g)); },
         {});
  Define("view_copy", kMovable,
         [](Gen& g) { NewSizesArg(g, "size", Reshapable(g)); }, {});
  Define(
      "reshape", kMovable,
      [](Gen& g) { NewSizesArg(g, "shape", Reshapable(g)); }, view_or_copy);
  Define("view_as", kMovable,
         [](Gen& g) { g.Input("other", PerhapsMiscounted(g, Viewable(g))); },
         {});
  Define(
      "reshape_as", kMovable,
      [](Gen& g) { g.Input("other", PerhapsMiscounted(g, Reshapable(g))); },
      view_or_copy);
  Define("flatten.using_ints", kMovable, Flatten, view_or_copy);
  Define("ravel", kMovable, any, view_or_copy);
  Define("unflatten.int", kMovable, Unflatten, {});
  DefineView("squeeze", Squeezable);
  DefineView("squeeze.dim", [](Gen& g) { DimArg(g, "dim", Squeezable(g)); });
  DefineView("squeeze.dims", SqueezeDims);
  DefineView("unsqueeze",
             [](Gen& g) { DimArg(g, "dim", std::ssize(SelfArg(g)) + 1); });
  DefineView("expand", Expand);
  Define("broadcast_to", kMovable, Expand, {});
  Define("expand_as", kMovable, [](Gen& g) { g.Input("other", Expandable(g)); },
         {});
  Define("real", kMovable, any, {.slicings = Pointwise});
  Define("imag", kComplexes | kComplexHalf, any, {.slicings = Pointwise});
  Define("conj", kAllDTypes, any, {.slicings = Pointwise});
  Define("view_as_real", kComplexes | kComplexHalf, ViewAsReal, {});
  Define("view_as_complex", kFloats - DTypes{DType::kBFloat16}, ViewAsComplex,
         {});
});

}  // namespace
}  // namespace opsieve
