// Convolutions in one to three dims, and their transposes.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "generators/ops/images.h"

namespace opsieve {
namespace {

const Rule kChannels("convolution_channels_differ", "RuntimeError",
                     R"(to have \d+ channels, but got)");
const Rule kGroups("groups_not_positive", "RuntimeError",
                   "non-positive groups");
const Rule kUnevenGroups("groups_do_not_divide_filters", "RuntimeError",
                         "expected weight to be (divisible by|at least)");
const Rule kBiasSize("convolution_bias_size", "RuntimeError",
                     "expected bias to be 1-dimensional");
const Rule kOutputPadding("output_padding_too_large", "RuntimeError",
                          "output padding must be smaller than");
const Rule kStridedSame("same_padding_with_stride", "RuntimeError",
                        "not supported for strided", Binds::kLibTorch);
const Rule kPaddingName("unknown_padding_name", "RuntimeError",
                        "Invalid padding string");

// Many kernels run one group at a time.
constexpr int64_t kMostGroups = 130;

// Only the plain kernel takes these, and not the dilated or transposed one.
constexpr DTypes kNarrowIntegers = kIntegers - DTypes{DType::kInt64};

WindowSpec SpecOf(const Gen& g) {
  return {.dilated = !kNarrowIntegers.contains(g.dtype())};
}

struct Layer {
  Image image;
  Window window;
  int64_t groups = 1;
  int64_t filters = 1;  // Of each group.
  bool transposed = false;
  Dims output_padding;
};

Layer DrawLayer(Gen& g, int64_t dims, bool needs_batch) {
  Layer layer;
  if (g.Pinned<int64_t>("groups") || g.Flip("grouped", 0.4))
    layer.groups = g.Size("groups", 1, kMostGroups);
  const bool depthwise = layer.groups > 1 && g.Flip("depthwise");
  if (!depthwise || g.Flip("multiplier", 0.3))
    layer.filters = g.Size("filters", 1);
  layer.image = DrawImage(g, "input", dims, needs_batch);
  if (depthwise) layer.image.channels = 1;
  layer.image.channels *= layer.groups;
  // The work is that of an image with a channel for each pair.
  Image work = layer.image;
  work.channels *= layer.filters;
  layer.window = DrawWindow(g, work, SpecOf(g));
  layer.output_padding = Dims(dims, 0);
  return layer;
}

// Padding crops the result of a transposed layer, and must leave some of it.
void Transpose(Gen& g, Layer& layer) {
  const Window& w = layer.window;
  const int64_t dims = layer.image.dims();
  const auto bound = [&](int64_t d) {
    return std::max(w.stride[d], w.dilation[d]);
  };
  layer.transposed = true;
  layer.output_padding = DrawList(g, "output_padding", dims, [&](int64_t d) {
    return g.Int("item", 0, bound(d) - 1);
  });
  for (int64_t d = 0; d < dims; ++d) {
    const int64_t lack = 1 - w.LeastSize(d) - layer.output_padding[d];
    GrowTo((lack + w.stride[d] - 1) / w.stride[d] + 1, layer.image.space[d]);
  }
  if (g.Breaks(kOutputPadding)) layer.output_padding.back() = bound(dims - 1);
}

// Sets the three tensors and the stride, with which all overloads begin.
void SetLayer(Gen& g, Layer& layer) {
  const int64_t outputs = layer.filters * layer.groups;
  const int64_t inputs = layer.image.channels;
  Image weight = {{outputs}, inputs / layer.groups, layer.window.kernel};
  if (layer.transposed) weight = {{inputs}, layer.filters, weight.space};
  if (g.Breaks(kChannels)) ++layer.image.channels;
  if (layer.groups > 1 && !layer.transposed && g.Breaks(kUnevenGroups))
    ++weight.batch[0];
  if (g.Breaks(kGroups)) layer.groups = 0;
  SetImage(g, "input", layer.image);
  g.Input("weight", weight.sizes());
  if (g.Given("bias")) {
    g.Input("bias", {outputs + g.Breaks(kBiasSize)});
  } else {
    g.Set("bias", None());
  }
  SetShortenable(g, "stride", layer.window.stride);
}

void Convolution(Gen& g) {
  const Interval ranks = g.domain().For("input").rank & Interval{3, 5};
  const int64_t dims = g.Int("rank", ranks.low, ranks.high, 3) - 2;
  if (dims < 1 || dims > 3) return g.Reject();
  Layer layer = DrawLayer(g, dims, /*needs_batch=*/true);
  if (!kNarrowIntegers.contains(g.dtype()) && g.Flip("transposed", 0.4)) {
    Transpose(g, layer);
  } else {
    Fit(g, layer.window, layer.image);
  }
  SpoilSteps(g, layer.window, SpecOf(g));
  SetLayer(g, layer);
  SetShortenable(g, "padding", layer.window.padding);
  SetShortenable(g, "dilation", layer.window.dilation);
  g.Set("transposed", layer.transposed);
  SetShortenable(g, "output_padding", layer.output_padding);
  g.Set("groups", layer.groups);
}

void Conv(int64_t dims, Gen& g) {
  Layer layer = DrawLayer(g, dims, /*needs_batch=*/false);
  Fit(g, layer.window, layer.image);
  SpoilSteps(g, layer.window, SpecOf(g));
  SetLayer(g, layer);
  SetShortenable(g, "padding", layer.window.padding);
  SetShortenable(g, "dilation", layer.window.dilation);
  g.Set("groups", layer.groups);
}

void ConvWithNamedPadding(int64_t dims, Gen& g) {
  Layer layer = DrawLayer(g, dims, /*needs_batch=*/false);
  std::string padding = g.OneOf("padding", {"valid", "same"});
  layer.window.padding = Dims(dims, 0);
  if (padding == "same") {
    layer.window.stride = Dims(dims, 1 + g.Breaks(kStridedSame));
  } else {
    Fit(g, layer.window, layer.image);
  }
  if (g.Breaks(kPaddingName)) padding = "full";
  SetLayer(g, layer);
  g.Set("padding", padding);
  SetShortenable(g, "dilation", layer.window.dilation);
  g.Set("groups", layer.groups);
}

void ConvTranspose(int64_t dims, Gen& g) {
  Layer layer = DrawLayer(g, dims, /*needs_batch=*/false);
  Transpose(g, layer);
  SpoilSteps(g, layer.window, SpecOf(g));
  SetLayer(g, layer);
  SetShortenable(g, "padding", layer.window.padding);
  SetShortenable(g, "output_padding", layer.output_padding);
  g.Set("groups", layer.groups);
  SetShortenable(g, "dilation", layer.window.dilation);
}

// The taps of all input channels of a group, and the bias.
double TermsOf(const Case& c) {
  const Tensor& weight = c.tensor("weight");
  const int64_t dims = weight.rank() - 2;
  const int64_t channels =
      SpaceOf(c.tensor("input"), dims + 1)[0] / c.Get<int64_t>("groups", 1);
  return channels * Product(SpaceOf(weight, dims)) + 1;
}

std::vector<Slicing> BatchEntries(const Case& c) {
  return Batched({"input"}, c.tensor("weight").rank())(c);
}

const Family kConvolutionFamily([] {
  const Semantics semantics = {.accuracy = SumOfProducts(2, TermsOf),
                               .slicings = BatchEntries};
  Define("convolution", kReals, Convolution, semantics);
  const DTypes dtypes = kNumbers | kComplexHalf;
  for (const int64_t dims : {1, 2, 3}) {
    const std::string name = absl::StrCat("conv", dims, "d");
    Define(name, dtypes, std::bind_front(Conv, dims), semantics);
    Define(name + ".padding", dtypes,
           std::bind_front(ConvWithNamedPadding, dims), semantics);
    Define(absl::StrCat("conv_transpose", dims, dims == 1 ? "d" : "d.input"),
           dtypes - kNarrowIntegers, std::bind_front(ConvTranspose, dims),
           semantics);
  }
});

}  // namespace
}  // namespace opsieve
