// Resampling to a size or by a scale, in every mode.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "generators/ops/images.h"

namespace opsieve {
namespace {

const Rule kZeroSize("upsampled_size_zero", "RuntimeError",
                     "sizes should be greater than 0");
const Rule kSizeLength("upsampled_size_length", "RuntimeError",
                       "output_size equals to|== spatial_dimensions");
const Rule kSizeOrScale("size_and_scale_both_or_neither", "RuntimeError",
                        "exactly one of output_size and scale_factors");

struct Mode {
  std::string_view name;
  int64_t dims;
  DTypes dtypes;
  bool interpolates = true;
};

std::string_view ScaleName(const Mode& mode, int64_t d) {
  constexpr std::string_view kNames[] = {"scales_d", "scales_h", "scales_w"};
  return mode.dims == 1 ? "scales" : kNames[3 - mode.dims + d];
}

// Large images grow less, to bound the work.
int64_t MostGrowth(const Image& image) {
  return Product(image.sizes()) > 512 ? 2 : 5;
}

// A scale that leaves at least one element.
double DrawScale(Gen& g, std::string_view name, const Image& image, int64_t d) {
  const double least = std::ceil(101.0 / image.space[d]) / 100;
  return g.Real(name, std::min(least, 1.0), MostGrowth(image), 1);
}

Dims DrawSize(Gen& g, const Image& image) {
  return DrawList(g, "output_size", image.dims(), [&](int64_t d) {
    // Kernels have fast paths for the same size and for twice the size.
    const int64_t size = image.space[d];
    return g.Flip("any size", 0.7)
               ? g.Int("item", 1,
                       size * std::min<int64_t>(MostGrowth(image), 3) + 1, 1)
               : size * g.Int("factor", 1, 2, 1);
  });
}

// Sets the image, the size if there is one, and "align_corners".
void SetImageAndSize(Gen& g, const Mode& mode, std::string_view name,
                     Image image, std::optional<Dims> size) {
  if (size && g.Breaks(kZeroSize)) size->back() = 0;
  if (size && g.Breaks(kSizeLength)) size->push_back(1);
  if (g.Breaks(kNoChannels)) image.channels = 0;
  SetImage(g, name, image);
  g.Set("output_size", size ? Value(*size) : None());
  if (mode.interpolates) g.BoolArg("align_corners");
}

// A scale overrides the ratio of the sizes in mapping coordinates. Most callers
// have computed the size from it.
void Upsample(const Mode& mode, Gen& g) {
  const Image image = DrawImage(g, "self", mode.dims, /*needs_batch=*/true);
  Dims size = DrawSize(g, image);
  const bool unrelated =
      g.Pinned<Dims>("output_size") || g.Flip("unrelated scales", 0.2);
  std::vector<Value> scales(mode.dims);
  for (int64_t d = 0; d < mode.dims; ++d) {
    if (!g.Given(ScaleName(mode, d), 0.4)) continue;
    const double scale = DrawScale(g, ScaleName(mode, d), image, d);
    scales[d] = scale;
    if (!unrelated) size[d] = static_cast<int64_t>(image.space[d] * scale);
  }
  SetImageAndSize(g, mode, "self", image, size);
  for (int64_t d = 0; d < mode.dims; ++d) g.Set(ScaleName(mode, d), scales[d]);
}

void UpsampleVec(const Mode& mode, Gen& g) {
  const Image image = DrawImage(g, "input", mode.dims, /*needs_batch=*/true);
  const bool by_scale = g.domain().Pin("output_size")
                            ? !g.Given("output_size")
                            : g.Given("scale_factors");
  const bool by_size = by_scale == g.Breaks(kSizeOrScale);
  Floats scales;
  for (int64_t d = 0; by_scale && d < mode.dims; ++d)
    scales.push_back(DrawScale(g, "scale", image, d));
  if (const auto* pin = g.Pinned<Floats>("scale_factors")) scales = *pin;
  SetImageAndSize(g, mode, "input", image,
                  by_size ? std::optional(DrawSize(g, image)) : std::nullopt);
  g.Set("scale_factors", by_scale ? Value(scales) : None());
}

// Rounding a coordinate moves the weights by an amount that grows with the
// size, and any element of the plane may be next to the one sampled.
Accuracy Interpolated(const std::string& name, int64_t dims) {
  Dims plane(dims);
  std::iota(plane.begin(), plane.end(), -dims);
  return {.kind = AccuracyClass::kAccumulated,
          .degree = 1,
          .magnitude =
              [=](const ScaleInputs&) {
                return Call("amax", {Abs(Arg(name)), plane, /*keepdim=*/true});
              },
          .terms =
              [=](const Case& c) {
                const Dims space = SpaceOf(c.tensor(name), dims);
                return 4 * std::accumulate(space.begin(), space.end(), 0.0);
              },
          .combines_infinities = true};
}

// LibTorch's CPU kernels owe one answer in all layouts, even where other
// kernels have a choice.
bool IsTheReference(const Case& c) {
  return c.backend == "cpu" && c.op.starts_with("aten::");
}

// One spatial dim of a call.
struct Resampled {
  // Where the size stays or doubles, some of LibTorch's nearest kernels go by
  // that ratio and others by the scale, depending on sizes and layout.
  bool HasTwoReadings() const {
    return scale && (out == in || out == 2 * in) && *scale * in != out;
  }

  Tensor Sources(bool by_ratio) const {
    const auto step = static_cast<float>(
        !scale || (by_ratio && HasTwoReadings()) ? 1.0 * in / out : 1 / *scale);
    Tensor sources = Tensor::Contiguous(DType::kInt64, {out});
    for (int64_t i = 0; i < out; ++i)
      sources.values.emplace_back(std::min<int64_t>(i * step, in - 1));
    return sources;
  }

  int64_t in;
  int64_t out;
  std::optional<double> scale;
};

// Those of a valid call, if LibTorch has two answers to it and another kernel
// may therefore give either.
std::vector<Resampled> OpenDims(const Mode& mode, const std::string& name,
                                const Case& c) {
  if (IsTheReference(c)) return {};
  const Dims space = SpaceOf(c.tensor(name), mode.dims);
  const auto* factors = c.Find<Floats>("scale_factors");
  std::vector<Resampled> dims;
  for (int64_t d = 0; d < mode.dims; ++d) {
    const double* scale =
        factors ? &(*factors)[d] : c.Find<double>(ScaleName(mode, d));
    dims.push_back({space[d],
                    factors ? static_cast<int64_t>(space[d] * *scale)
                            : c.Get("output_size", space)[d],
                    scale ? std::optional(*scale) : std::nullopt});
  }
  if (std::ranges::none_of(dims, &Resampled::HasTwoReadings)) dims.clear();
  return dims;
}

std::vector<Invariant> IsEitherReading(const Mode& mode,
                                       const std::string& name, const Case& c) {
  const std::vector<Resampled> dims = OpenDims(mode, name, c);
  if (dims.empty()) return {};
  const auto is = [](const Formula& x) {
    return Call("all", {Call("isclose", {Tested(), x, 0.0, 0.0, true})});
  };
  Formula any = is(Result());
  for (const bool by_ratio : {false, true}) {
    Formula x = Arg(name);
    for (int64_t d = 0; d < mode.dims; ++d)
      x = Call("index_select", {x, d - mode.dims, dims[d].Sources(by_ratio)});
    any = Call("logical_or", {any, is(x)});
  }
  return {{"it resamples by the scale or by the ratio of the sizes", any}};
}

// LibTorch blends bytes in fixed point, and rounds after each dim. A kernel may
// do that, or round the true blend.
bool BlendsBytes(const std::string& name, const Case& c) {
  return c.tensor(name).dtype == DType::kUInt8 && !IsTheReference(c);
}

std::vector<Invariant> IsNearEitherBlend(const Mode& mode,
                                         const std::string& name,
                                         const Case& c) {
  if (!BlendsBytes(name, c)) return {};
  const Formula real = Arg(name) * 1.0;
  const Formula size = Arg("output_size");
  const Formula corners = Arg("align_corners");
  const Formula blend =
      name == "input" ? Call(absl::StrCat(mode.name, ".vec"),
                             {real, size, corners, Arg("scale_factors")})
                      : Call(mode.name, {real, size, corners, Arg("scales_h"),
                                         Arg("scales_w")});
  const auto near = [](const Formula& x) {
    return Call("le.Scalar", {Abs(Tested() * 1.0 - x), 1.0});
  };
  return {{"each byte is within 1 of its blend",
           Call("logical_or",
                {near(Result()), near(Call("clamp", {blend, 0.0, 255.0}))})}};
}

Semantics SemanticsOf(const Mode& mode, const std::string& name) {
  Semantics semantics = {
      .accuracy = mode.interpolates ? Interpolated(name, mode.dims) : Exact(),
      .slicings = PerPlane(name, mode.dims)};
  if (mode.interpolates) {
    semantics.compare = [=](const Case& c, size_t) {
      return BlendsBytes(name, c) ? Compare::kShape : Compare::kValues;
    };
    semantics.invariants = std::bind_front(IsNearEitherBlend, mode, name);
  }
  if (!mode.name.starts_with("upsample_nearest")) return semantics;
  semantics.compare = [=](const Case& c, size_t) {
    return OpenDims(mode, name, c).empty() ? Compare::kValues : Compare::kShape;
  };
  semantics.invariants = std::bind_front(IsEitherReading, mode, name);
  return semantics;
}

constexpr DTypes kPixels = kFloats | DTypes{DType::kUInt8};
constexpr Mode kModes[] = {
    {"upsample_nearest1d", 1, kPixels, false},
    {"upsample_nearest2d", 2, kPixels, false},
    {"upsample_nearest3d", 3, kPixels, false},
    {"_upsample_nearest_exact1d", 1, kPixels, false},
    {"_upsample_nearest_exact2d", 2, kPixels, false},
    {"_upsample_nearest_exact3d", 3, kPixels, false},
    {"upsample_linear1d", 1, kFloats},
    {"upsample_bilinear2d", 2, kPixels},
    {"upsample_bicubic2d", 2, kPixels},
    {"upsample_trilinear3d", 3, kFloats},
    {"_upsample_bilinear2d_aa", 2, kPixels - kHalves},
    {"_upsample_bicubic2d_aa", 2, kPixels - kHalves},
    {"_upsample_lanczos2d_aa", 2, kPixels - kHalves},
};

const Family kUpsamplingFamily([] {
  for (const Mode& mode : kModes) {
    Define(mode.name, mode.dtypes, std::bind_front(Upsample, mode),
           SemanticsOf(mode, "self"));
    Define(absl::StrCat(mode.name, ".vec"), mode.dtypes,
           std::bind_front(UpsampleVec, mode), SemanticsOf(mode, "input"));
  }
});

}  // namespace
}  // namespace opsieve
