#include "generators/ops/images.h"

#include <algorithm>
#include <utility>

namespace opsieve {

const Rule kImageRank(
    "image_rank", "RuntimeError",
    R"(\dD .*(tensor|input)|Expected \d.*dimension)"
    "|input_size equals|== spatial_dimensions|Unsupported memory format");
const Rule kNoChannels("image_without_channels", "RuntimeError",
                       "0 (dim )?batch size|non-batch dimensions|Non-empty",
                       Binds::kLibTorch);
const Rule kWindowTooLarge("window_too_large", "RuntimeError",
                           "too small|Invalid computed output size|smaller "
                           "than kernel size|greater than actual input size|"
                           "must be at least one");

namespace {

const Rule kZeroKernel("kernel_size_zero", "RuntimeError",
                       "kernel.size (should|must) be greater than zero");
const Rule kZeroStride("window_stride_zero", "RuntimeError",
                       "stride (should|must) (not be|be greater than) zero|"
                       "non-positive stride");
const Rule kZeroDilation(
    "dilation_zero", "RuntimeError",
    "dilation (should|must) be greater than zero|non-positive dilation");
const Rule kNegativePadding("window_padding_negative", "RuntimeError",
                            "pad(ding)? (should|must) be non-negative|"
                            "negative padding");

// Past this many elements, windows stay small.
constexpr int64_t kLargeImage = 2048;

// Leaves the last dim a single tap, so that changing one thing about it cannot
// also make it too large or too padded.
bool BreaksLastDim(Gen& g, const Rule& rule, Window& window) {
  if (!g.Breaks(rule)) return false;
  window.kernel.back() = window.dilation.back() = 1;
  window.padding.back() = 0;
  return true;
}

}  // namespace

Dims Image::sizes() const {
  Dims sizes = batch;
  sizes.push_back(channels);
  sizes.insert(sizes.end(), space.begin(), space.end());
  return sizes;
}

Image DrawImage(Gen& g, std::string_view name, int64_t dims, bool needs_batch) {
  const Dims sizes = g.Shape(name, {.min_rank = dims + 1 + needs_batch,
                                    .max_rank = dims + 2,
                                    .min_size = 1});
  const auto* const channels = sizes.end() - dims - 1;
  return {Dims(sizes.begin(), channels), *channels,
          Dims(channels + 1, sizes.end())};
}

void SetImage(Gen& g, std::string_view name, Image image) {
  if (g.Breaks(kImageRank)) image.batch.resize(2, 1);
  if (g.valid() && !image.batch.empty() &&
      g.domain().For(name).size.contains(0) && g.Flip("empty batch", 0.03)) {
    image.batch = {0};
  }
  g.Input(name, image.sizes());
}

Window DrawWindow(Gen& g, const Image& image, WindowSpec spec) {
  const int64_t dims = image.dims();
  const bool large = Product(image.sizes()) > kLargeImage;
  const int64_t most = large                         ? 2
                       : g.Flip("wide window", 0.15) ? 16 - 4 * dims
                                                     : 3;
  // The span, before any padding, that a dim has room for.
  const auto room = [&](int64_t d) { return image.space[d] + 2 * most - 3; };
  // Kernels have fast paths for when a whole list is at its default.
  const auto steps = [&](std::string_view name, int64_t least, double chance,
                         const std::function<int64_t(int64_t)>& highest) {
    const bool used = g.Flip(std::string(name) + " used", chance);
    return DrawList(g, name, dims, [&](int64_t d) {
      return used ? g.Int("item", least, highest(d), least) : least;
    });
  };
  Window w;
  w.kernel = DrawList(g, "kernel_size", dims, [&](int64_t d) {
    return g.Int("item", 1, std::min(most + 1, room(d)), 1);
  });
  w.stride = steps("stride", 1, 0.6, [&](int64_t) { return most; });
  w.padding = steps("padding", 0, 0.6, [&](int64_t d) {
    return spec.pads_half_at_most ? w.kernel[d] / 2 : most - large;
  });
  w.dilation = Dims(dims, 1);
  if (spec.dilated) {
    w.dilation = steps("dilation", 1, 0.35, [&](int64_t d) {
      const int64_t gaps = std::max<int64_t>(w.kernel[d] - 1, 1);
      return std::clamp<int64_t>((room(d) - 1) / gaps, 1, most);
    });
  }
  return w;
}

void GrowTo(int64_t least, int64_t& size) {
  if (size < least) size = least + (size - 1) % 3;
}

void Fit(Gen& g, const Window& window, Image& image, bool ceil_mode) {
  for (int64_t d = 0; d < image.dims(); ++d) {
    const int64_t least =
        window.LeastSize(d) - (ceil_mode ? window.stride[d] - 1 : 0);
    GrowTo(least, image.space[d]);
    if (least > 1 && g.Breaks(kWindowTooLarge)) image.space[d] = least - 1;
  }
}

void SpoilSteps(Gen& g, Window& window, WindowSpec spec) {
  if (g.Breaks(kZeroStride)) window.stride.back() = 0;
  if (g.Breaks(kNegativePadding)) window.padding.back() = -1;
  if (spec.dilated && BreaksLastDim(g, kZeroDilation, window))
    window.dilation.back() = 0;
}

void SpoilKernel(Gen& g, Window& window) {
  if (BreaksLastDim(g, kZeroKernel, window)) window.kernel.back() = 0;
}

Dims DrawList(Gen& g, std::string_view name, int64_t count,
              const std::function<int64_t(int64_t)>& draw) {
  if (const auto* pin = g.Pinned<Dims>(name); pin && !pin->empty()) {
    Dims list = Lengthened(*pin, count);
    if (std::ssize(list) == count) return list;
    g.Reject();
  }
  const auto scope = g.Scope(name);
  Dims list;
  for (int64_t item = 0; item < count; ++item) list.push_back(draw(item));
  return list;
}

void SetShortenable(Gen& g, std::string_view name, Dims list) {
  const auto* pin = g.Pinned<Dims>(name);
  if (list.size() > 1 && list == Dims(list.size(), list[0]) &&
      (pin ? pin->size() == 1 : g.Flip("one item", 0.2))) {
    list.resize(1);
  }
  g.Set(name, std::move(list));
}

Dims Lengthened(Dims list, int64_t count) {
  return list.size() == 1 ? Dims(count, list[0]) : std::move(list);
}

Dims SpaceOf(const Tensor& tensor, int64_t dims) {
  return {tensor.sizes.end() - std::min(dims, tensor.rank()),
          tensor.sizes.end()};
}

Slicings PerPlane(std::string name, int64_t dims) {
  return [name = std::move(name), dims](const Case& c) {
    std::vector<Slicing> slicings(
        std::max<int64_t>(c.tensor(name).rank() - dims, 0));
    for (int64_t d = 0; d < std::ssize(slicings); ++d)
      slicings[d] = {{{name, d}}, d};
    return slicings;
  };
}

}  // namespace opsieve
