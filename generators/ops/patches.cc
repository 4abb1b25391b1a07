// im2col, which lays the windows of an image out as columns, and col2im, which
// sums them back.

#include "generators/ops/images.h"

namespace opsieve {
namespace {

const Rule kColumnCount("column_count_differs", "RuntimeError",
                        "expected size of input's dimension 2");
const Rule kColumnLength("column_length_uneven", "RuntimeError",
                         "divisible by the product of kernel_size");

void SetWindow(Gen& g, Window w) {
  SpoilKernel(g, w);
  SpoilSteps(g, w);
  g.Set("kernel_size", w.kernel);
  g.Set("dilation", w.dilation);
  g.Set("padding", w.padding);
  g.Set("stride", w.stride);
}

void Im2Col(Gen& g) {
  Image image = DrawImage(g, "self", 2);
  const Window w = DrawWindow(g, image);
  Fit(g, w, image);
  if (g.Breaks(kNoChannels)) image.channels = 0;
  SetImage(g, "self", image);
  SetWindow(g, w);
}

void Col2Im(Gen& g) {
  Image image = DrawImage(g, "result", 2);
  image.space =
      DrawList(g, "output_size", 2, [&](int64_t d) { return image.space[d]; });
  const Window w = DrawWindow(g, image);
  int64_t count = 1;
  for (const int64_t d : {0, 1}) {
    GrowTo(w.LeastSize(d), image.space[d]);
    count *= (image.space[d] - w.LeastSize(d)) / w.stride[d] + 1;
  }
  const int64_t taps = Product(w.kernel);
  Image columns = {image.batch, image.channels * taps, {count}};
  if (g.Breaks(kColumnCount)) ++columns.space[0];
  if (taps > 1 && g.Breaks(kColumnLength)) ++columns.channels;
  SetImage(g, "self", columns);
  g.Set("output_size", image.space);
  SetWindow(g, w);
}

double Overlaps(const Case& c) {
  return Product(Lengthened(c.Get("kernel_size", Dims()), 2));
}

const Family kPatchesFamily([] {
  Define("im2col", kInexact | kBools, Im2Col,
         {.slicings = Batched({"self"}, 4)});
  // The sums are made in the result, one window after another.
  Define("col2im", kInexact | kBools, Col2Im,
         {.accuracy = Stepwise(SumOfProducts(1, Overlaps)),
          .slicings = Batched({"self"}, 3)});
});

}  // namespace
}  // namespace opsieve
