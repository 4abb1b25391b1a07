// Average and max pooling, with a fixed window or an adaptive one.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "generators/ops/images.h"

namespace opsieve {
namespace {

const Rule kPaddingPastHalf("padding_past_half_the_kernel", "RuntimeError",
                            "pad(ding)? should be .* half of");
const Rule kKernelLength("pooling_kernel_length", "RuntimeError",
                         "kernel_size'? (must|should)");
const Rule kZeroDivisorOverride("divisor_zero", "RuntimeError",
                                "divisor must be not zero");
const Rule kNegativeOutputSize(
    "adaptive_size_negative", "RuntimeError",
    "greater than or equal to 0|negative dimension|multiplication overflow");
const Rule kEmptyPlane("adaptive_plane_empty", "RuntimeError",
                       "non-zero size for non-batch dimensions");

// Sets every argument up to "ceil_mode". Only max pooling is dilated.
void Pool(Gen& g, int64_t dims, bool dilated) {
  const WindowSpec spec = {.dilated = dilated, .pads_half_at_most = true};
  Image image = DrawImage(g, "self", dims);
  Window w = DrawWindow(g, image, spec);
  const auto* pin = g.Pinned<Dims>("stride");
  const bool tiles = pin ? pin->empty() : g.Flip("empty stride", 0.25);
  if (tiles) w.stride = w.kernel;
  const bool ceil_mode = g.Flip("ceil_mode");
  // avg_pool3d alone wants the kernel to fit without padding.
  for (int64_t d = 0; dims == 3 && !dilated && d < dims; ++d)
    GrowTo(w.kernel[d], image.space[d]);
  Fit(g, w, image, ceil_mode);
  if (!tiles) {
    SpoilKernel(g, w);
    SpoilSteps(g, w, spec);
  }
  if (g.Breaks(kPaddingPastHalf)) w.padding[0] = w.Span(0) / 2 + 1;
  if (g.Breaks(kNoChannels)) image.channels = 0;
  SetImage(g, "self", image);
  if (g.Breaks(kKernelLength)) {
    w.kernel.push_back(1);
    g.Set("kernel_size", w.kernel);
  } else {
    SetShortenable(g, "kernel_size", w.kernel);
  }
  SetShortenable(g, "stride", tiles ? Dims() : w.stride);
  SetShortenable(g, "padding", w.padding);
  if (dilated) SetShortenable(g, "dilation", w.dilation);
  g.Set("ceil_mode", ceil_mode);
}

void MaxPool(int64_t dims, Gen& g) { Pool(g, dims, /*dilated=*/true); }

void AvgPool(int64_t dims, Gen& g) {
  Pool(g, dims, /*dilated=*/false);
  g.BoolArg("count_include_pad");
  if (dims == 1) return;
  if (!g.Given("divisor_override", 0.25)) {
    g.Set("divisor_override", None());
  } else if (g.Breaks(kZeroDivisorOverride)) {
    g.Set("divisor_override", int64_t{0});
  } else {
    g.IntArg("divisor_override", 1, 12, 1);
  }
}

void AdaptivePool(int64_t dims, Gen& g) {
  Image image = DrawImage(g, "self", dims);
  const bool global = g.Flip("global", 0.15);
  Dims size = DrawList(g, "output_size", dims, [&](int64_t d) -> int64_t {
    if (global) return 1;
    if (g.Flip("empty", 0.01)) return 0;
    return g.Int("item", 1, image.space[d] + 2, 1);
  });
  if (g.Breaks(kNegativeOutputSize)) size.back() = -1;
  if (g.Breaks(kEmptyPlane)) image.space.back() = 0;
  SetImage(g, "self", image);
  g.Set("output_size", size);
}

// The elements in a window, at most.
double WindowSize(int64_t dims, const Case& c) {
  if (const auto* kernel = c.Find<Dims>("kernel_size"))
    return Product(Lengthened(*kernel, dims));
  const Dims space = SpaceOf(c.tensor("self"), dims);
  const Dims size = Lengthened(c.Get("output_size", Dims{1}), dims);
  double count = 1;
  for (int64_t d = 0; d < dims; ++d)
    count *= std::min(space[d], space[d] / std::max<int64_t>(size[d], 1) + 2);
  return count;
}

// A dilated window can step over the whole image, and then no index is right.
Formula WindowIsEmpty(int64_t dims, const Case& c) {
  if (c.Find("kernel_size") == nullptr)
    return Call("zeros_like", {Tested(1), DType::kBool});
  const Formula ones =
      Call(absl::StrCat("max_pool", dims, "d_with_indices"),
           {Call("ones_like", {Arg("self")}), Arg("kernel_size"),
            c.Get("stride", Dims()), c.Get("padding", Dims{0}),
            c.Get("dilation", Dims{1}), c.Get("ceil_mode", false)});
  return Call("ne.Scalar", {ones, int64_t{1}});
}

std::vector<Invariant> IndicesSelectMaxima(int64_t dims, const Case& c) {
  const auto flat = [dims](const Formula& x) {
    return Call("flatten.using_ints", {x, -dims});
  };
  const Formula empty = flat(WindowIsEmpty(dims, c));
  const Formula indices =
      Call("masked_fill.Scalar", {flat(Tested(1)), empty, int64_t{0}});
  const Formula selected =
      Call("gather", {flat(Arg("self")), int64_t{-1}, indices});
  const Formula same = Call(
      "isclose", {selected, flat(Tested(0)), 0.0, 0.0, /*equal_nan=*/true});
  // Backward adds to the element that an index names, even for an empty window.
  const int64_t plane = Product(SpaceOf(c.tensor("self"), dims));
  return {
      {"no index is past its plane", Call("lt.Scalar", {Tested(1), plane})},
      {"each index selects its maximum", Call("logical_or", {same, empty})}};
}

Semantics Maxima(int64_t dims) { return {.slicings = PerPlane("self", dims)}; }

Semantics MaximaWithIndices(int64_t dims) {
  Semantics semantics = Maxima(dims);
  semantics.compare = [](const Case&, size_t output) {
    return output == 0 ? Compare::kValues : Compare::kShape;
  };
  semantics.invariants = std::bind_front(IndicesSelectMaxima, dims);
  return semantics;
}

Semantics Averages(int64_t dims) {
  return {.accuracy = SumOfProducts(1, std::bind_front(WindowSize, dims)),
          .slicings = PerPlane("self", dims)};
}

const Family kPoolingFamily([] {
  for (const int64_t dims : {1, 2, 3}) {
    const auto define = [dims](std::string_view name, std::string_view suffix,
                               DTypes dtypes, auto generate, auto semantics) {
      Define(absl::StrCat(name, dims, suffix), dtypes,
             std::bind_front(generate, dims), semantics(dims));
    };
    const DTypes summable = kFloats | DTypes{DType::kInt64};
    define("avg_pool", "d", dims == 3 ? summable - kHalves : summable, AvgPool,
           Averages);
    define("max_pool", "d", dims == 1 ? kFloats : kReals, MaxPool, Maxima);
    define("max_pool", "d_with_indices", kReals, MaxPool, MaximaWithIndices);
    define("adaptive_avg_pool", "d", kFloats, AdaptivePool, Averages);
    if (dims > 1)
      define("_adaptive_avg_pool", "d", kFloats, AdaptivePool, Averages);
    define("adaptive_max_pool", "d", kFloats, AdaptivePool, MaximaWithIndices);
  }
});

}  // namespace
}  // namespace opsieve
