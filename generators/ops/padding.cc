// Padding with a constant, a reflection or the edge. A padding lists the two
// sides of each dim, from the last dim back. A negative amount crops.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "generators/ops/images.h"

namespace opsieve {
namespace {

const Rule kOddLength("pad_length_odd", "RuntimeError",
                      "Length of pad must be even");
const Rule kPastRank("pad_longer_than_rank", "RuntimeError",
                     "no more than twice the number of dimensions");
const Rule kCropsTooMuch(
    "pad_crops_too_much", "RuntimeError",
    "length must be non-negative|resulted in a negative|"
    "too small|must be >= 1|negative dimension|multiplication overflow");
const Rule kPaddingLength("padding_length", "RuntimeError",
                          "padding size is expected to be");
const Rule kReflectsTooMuch("reflection_past_size", "RuntimeError",
                            "Padding size should be less than");

struct PaddingSpec {
  int64_t least_kept = 1;  // Of the elements of a dim, after cropping.
  bool reflects = false;
};

// Pads the last `dims` of `sizes`.
Dims DrawPadding(Gen& g, std::string_view name, const Dims& sizes, int64_t dims,
                 PaddingSpec spec) {
  const bool crops = g.Flip("crops", 0.3);
  // Each dim multiplies the size of the result.
  const int64_t most = Product(sizes) > 512 || dims > 3 ? 1
                       : g.Flip("far", 0.2) ? 24 / std::max<int64_t>(dims, 1)
                                            : 3;
  Dims spare = sizes;
  Dims padding = DrawList(g, name, 2 * dims, [&](int64_t item) {
    const size_t d = sizes.size() - 1 - item / 2;
    const int64_t amount =
        g.Int("item", crops ? spec.least_kept - spare[d] : 0,
              spec.reflects ? std::min(sizes[d] - 1, 4 * most) : most);
    spare[d] += std::min<int64_t>(amount, 0);
    return amount;
  });
  if (dims > 0 && g.Breaks(kCropsTooMuch)) {
    padding[0] = -sizes.back();
    padding[1] = -1;
  }
  return padding;
}

void ConstantPad(Gen& g) {
  const auto* pin = g.Pinned<Dims>("pad");
  const int64_t least = pin ? std::ssize(*pin) / 2 : 0;
  const Dims sizes = g.Shape("self", {.min_rank = least});
  const int64_t rank = std::ssize(sizes);
  const int64_t dims = pin ? least : g.Int("dims", 0, rank, 1);
  Dims pad = DrawPadding(g, "pad", sizes, dims, {.least_kept = 0});
  if (g.Breaks(kOddLength)) pad.push_back(0);
  if (g.Breaks(kPastRank)) pad.resize(2 * rank + 2);
  g.Input("self", sizes);
  g.Set("pad", pad);
  g.ScalarArg("value", g.dtype(), 0);
}

void EdgePad(int64_t dims, bool reflects, Gen& g) {
  Image image = DrawImage(g, "self", dims);
  Dims padding =
      DrawPadding(g, "padding", image.sizes(), dims, {.reflects = reflects});
  for (int64_t item = 0; reflects && item < 2 * dims; ++item) {
    // Only a pinned amount can be this large.
    GrowTo(padding[item] + 1, image.space[dims - 1 - item / 2]);
  }
  if (reflects && g.Breaks(kReflectsTooMuch))
    padding[g.Flip("after")] = image.space.back();
  if (g.Breaks(kPaddingLength)) padding.resize(2 * dims + 2);
  if (g.Breaks(kNoChannels)) image.channels = 0;
  SetImage(g, "self", image);
  g.Set("padding", padding);
}

std::vector<Slicing> UnpaddedDims(const Case& c) {
  return PerPlane("self", std::ssize(c.Get("pad", Dims())) / 2)(c);
}

const Family kPaddingFamily([] {
  Define("constant_pad_nd", kEveryDType, ConstantPad,
         {.slicings = UnpaddedDims});
  for (const int64_t dims : {1, 2, 3}) {
    for (const bool reflects : {true, false}) {
      Define(absl::StrCat(reflects ? "reflection" : "replication", "_pad", dims,
                          "d"),
             kNumbers, std::bind_front(EdgePad, dims, reflects),
             {.slicings = PerPlane("self", dims)});
    }
  }
});

}  // namespace
}  // namespace opsieve
