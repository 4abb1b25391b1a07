// Resampling to a size or by a scale, in every mode.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "generators/ops/window.h"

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
void SetOperands(Gen& g, const Mode& mode, std::string_view name, Image image,
                 std::optional<Dims> size) {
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
  constexpr std::string_view kNames[] = {"scales_d", "scales_h", "scales_w"};
  const auto name = [&](int64_t d) {
    return mode.dims == 1 ? "scales" : kNames[3 - mode.dims + d];
  };
  const Image image = DrawImage(g, "self", mode.dims, /*needs_batch=*/true);
  Dims size = DrawSize(g, image);
  const bool unrelated =
      g.Pinned<Dims>("output_size") || g.Flip("unrelated scales", 0.2);
  std::vector<Value> scales(mode.dims);
  for (int64_t d = 0; d < mode.dims; ++d) {
    if (!g.Given(name(d), 0.4)) continue;
    const double scale = DrawScale(g, name(d), image, d);
    scales[d] = scale;
    if (!unrelated) size[d] = static_cast<int64_t>(image.space[d] * scale);
  }
  SetOperands(g, mode, "self", image, size);
  for (int64_t d = 0; d < mode.dims; ++d) g.Set(name(d), scales[d]);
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
  SetOperands(g, mode, "input", image,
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

Semantics SemanticsOf(const Mode& mode, const std::string& name) {
  return {
      .accuracy = mode.interpolates ? Interpolated(name, mode.dims) : Exact(),
      .slicings = PerPlane(name, mode.dims)};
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

const Family kFamily([] {
  for (const Mode& mode : kModes) {
    Define(mode.name, mode.dtypes, std::bind_front(Upsample, mode),
           SemanticsOf(mode, "self"));
    Define(absl::StrCat(mode.name, ".vec"), mode.dtypes,
           std::bind_front(UpsampleVec, mode), SemanticsOf(mode, "input"));
  }
});

}  // namespace
}  // namespace opsieve
