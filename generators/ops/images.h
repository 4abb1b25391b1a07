// Images, which have channels and one to three spatial dims, and the windows
// that slide over them.

#ifndef OPSIEVE_GENERATORS_OPS_IMAGES_H_
#define OPSIEVE_GENERATORS_OPS_IMAGES_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/declarations.h"
#include "generators/gen.h"

namespace opsieve {

extern const Rule kImageRank;
extern const Rule kNoChannels;
extern const Rule kWindowTooLarge;

struct Image {
  int64_t dims() const { return std::ssize(space); }
  Dims sizes() const;

  Dims batch;  // One size, or none if the image is unbatched.
  int64_t channels = 1;
  Dims space;
};

// No size is 0 yet.
Image DrawImage(Gen& g, std::string_view name, int64_t dims,
                bool needs_batch = false);
// Sets it, now and then with an empty batch. This may break `kImageRank`.
void SetImage(Gen& g, std::string_view name, Image image);

// Each list has an item for each spatial dim.
struct Window {
  // The elements from its first tap to its last.
  int64_t Span(int64_t d) const { return dilation[d] * (kernel[d] - 1) + 1; }
  // The smallest size that holds it once.
  int64_t LeastSize(int64_t d) const { return Span(d) - 2 * padding[d]; }

  Dims kernel;
  Dims stride;
  Dims padding;
  Dims dilation;
};

struct WindowSpec {
  bool dilated = true;
  bool pads_half_at_most = false;  // Of the kernel.
};

// A window that is not much larger than the image, and that keeps the work on a
// large one small.
Window DrawWindow(Gen& g, const Image& image, WindowSpec spec = {});
// Raises a size that is below `least`, and keeps what was drawn as its excess.
void GrowTo(int64_t least, int64_t& size);
// Grows the image until the window fits, unless it breaks `kWindowTooLarge`.
// With `ceil_mode`, the window may overhang by less than a stride.
void Fit(Gen& g, const Window& window, Image& image, bool ceil_mode = false);
// May break a rule on the sign of the stride, the padding or the dilation.
void SpoilSteps(Gen& g, Window& window, WindowSpec spec = {});
// May break the rule that kernel sizes are positive.
void SpoilKernel(Gen& g, Window& window);

// A list of `count` items from `draw`, or the pin of that name.
Dims DrawList(Gen& g, std::string_view name, int64_t count,
              const std::function<int64_t(int64_t item)>& draw);
// Sets a list for which one item may stand if all are equal.
void SetShortenable(Gen& g, std::string_view name, Dims list);
// The list that such a one stands for.
Dims Lengthened(Dims list, int64_t count);

// The last `dims` sizes of a tensor.
Dims SpaceOf(const Tensor& tensor, int64_t dims);
// Each channel of each batch entry of `name` is independent.
Slicings PerPlane(std::string name, int64_t dims);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_OPS_IMAGES_H_
