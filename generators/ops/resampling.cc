// Images whose pixels are rearranged between channels and space, or sampled at
// given points.

#include "generators/ops/images.h"
#include "generators/ops/movement.h"

namespace opsieve {
namespace {

const Rule kShuffledChannels("shuffled_channels_uneven", "RuntimeError",
                             "divisible by the square of upscale_factor");
const Rule kGridBatch("grid_batch_differs", "RuntimeError",
                      "expected grid and input to have same batch size");
const Rule kGridPoints("grid_points_not_pairs", "RuntimeError",
                       "expected grid to have size 2 in last dimension");

constexpr int64_t kNearest = 1;

void PixelShuffle(Gen& g) {
  const int64_t factor = g.Int("upscale_factor", 1, 4, 1);
  Dims sizes = g.Shape("self", {.min_rank = 3});
  sizes.end()[-3] *= factor * factor;
  if (factor > 1 && g.Breaks(kShuffledChannels)) ++sizes.end()[-3];
  g.Input("self", sizes);
  g.Set("upscale_factor", factor);
}

void GridSample(Gen& g) {
  const Image image = DrawImage(g, "input", 2, /*needs_batch=*/true);
  g.Input("input", image.sizes());
  // Points within 1 of the centre lie in the image.
  g.Input("grid",
          {image.batch[0] + g.Breaks(kGridBatch), g.Size("height", 1),
           g.Size("width", 1), 2 + g.Breaks(kGridPoints)},
          {.range = Range{-2, 2}});
  g.IntArg("interpolation_mode", 0, 2);
  g.IntArg("padding_mode", 0, 2);
  g.BoolArg("align_corners");
}

// Rounding a point moves the weights by an amount that grows with the image,
// and may change which pixel is the nearest.
Semantics Sampled() {
  return {.accuracy = {.kind = AccuracyClass::kAccumulated,
                       .degree = 1,
                       .magnitude =
                           [](const ScaleInputs&) {
                             return Call("amax", {Abs(Arg("input")),
                                                  Dims{-2, -1}, true});
                           },
                       .terms =
                           [](const Case& c) {
                             const Dims space = SpaceOf(c.tensor("input"), 2);
                             return 8.0 * (space[0] + space[1]);
                           },
                       .narrow_intermediates = true,
                       .combines_infinities = true},
          .compare =
              [](const Case& c, size_t) {
                return c.Get<int64_t>("interpolation_mode", 0) == kNearest
                           ? Compare::kShape
                           : Compare::kValues;
              },
          .slicings = Batched({"input", "grid"}, 4)};
}

const Family kResamplingFamily([] {
  Define("pixel_shuffle", kAllDTypes, PixelShuffle,
         {.slicings = Batched({"self"}, 4)});
  Define("grid_sampler_2d", kFloats, GridSample, Sampled());
});

}  // namespace
}  // namespace opsieve
