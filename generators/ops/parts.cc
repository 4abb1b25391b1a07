// Views of a part of a tensor, and copies with such a part replaced.

#include <algorithm>

#include "generators/ops/movement.h"

namespace opsieve {
namespace {

const Rule kPartOfScalar("part_of_0d_tensor", "IndexError",
                         "cannot be applied to a 0-dim tensor");
const Rule kSelectedIndex("selected_index_out_of_range", "IndexError",
                          R"(index -?\d+ out of range)");
const Rule kSliceStep("slice_step_not_positive", "RuntimeError",
                      "step must be positive");
const Rule kNarrowPastEnd("narrow_past_the_end", "RuntimeError",
                          "exceeds dimension size");
const Rule kNarrowLength("narrow_length_negative", "RuntimeError",
                         "must be non-negative|exceeds dimension size");
const Rule kUnfoldSize("unfold_size_too_large", "RuntimeError",
                       "maximum size for tensor at dimension");
const Rule kUnfoldStep("unfold_step_not_positive", "RuntimeError",
                       "but must be > 0");
const Rule kSameDiagonalDims("diagonal_dims_identical", "RuntimeError",
                             "diagonal dimensions cannot be identical");
const Rule kPartSizes("src_differs_from_part", "RuntimeError",
                      "expected src to have a size equal to the slice");

// Select, Slice and Diagonal return the sizes of the part.

Dims Select(Gen& g) {
  Dims sizes = g.Shape("self", {.min_rank = 1});
  const int64_t dim = DimArg(g, "dim", std::ssize(sizes));
  const int64_t length = sizes[dim] = std::max<int64_t>(sizes[dim], 1);
  g.Input("self", g.Breaks(kPartOfScalar) ? Dims() : sizes);
  if (g.Breaks(kSelectedIndex)) {
    g.Set("index",
          NearOrFar(g, g.Flip("before the start") ? -length - 1 : length,
                    length));
  } else {
    g.IntArg("index", -length, length - 1);
  }
  sizes.erase(sizes.begin() + dim);
  return sizes;
}

// Sets a bound of a slice, and returns the position that it stands for.
int64_t SliceBound(Gen& g, std::string_view name, int64_t length,
                   int64_t fallback) {
  if (!g.Given(name, 0.75)) {
    g.Set(name, None());
    return fallback;
  }
  int64_t bound = 0;
  if (const auto* pin = g.Pinned<int64_t>(name)) {
    bound = *pin;
  } else if (g.Flip("far bound", 0.12)) {
    bound = g.OneOf<int64_t>(name, {INT64_MAX, 2 * length + 5, INT64_MIN});
  } else {
    // Mostly in its own half, or most slices would be empty.
    const int64_t reach = g.Flip("anywhere", 0.3) ? length + 1 : length / 2;
    const int64_t inward = g.Int("inward", 0, reach);
    bound = fallback == 0 ? inward : length - inward;
    if (g.Flip("from the end", 0.3)) bound -= length;
  }
  g.Set(name, bound);
  return std::clamp<int64_t>(bound < 0 ? bound + length : bound, 0, length);
}

Dims Slice(Gen& g) {
  Dims sizes = g.Shape("self", {.min_rank = 1});
  g.Input("self", g.Breaks(kPartOfScalar) ? Dims() : sizes);
  const int64_t dim = DimArg(g, "dim", std::ssize(sizes));
  const int64_t start = SliceBound(g, "start", sizes[dim], 0);
  const int64_t end = SliceBound(g, "end", sizes[dim], sizes[dim]);
  const int64_t step = g.Int("step", 1, g.Flip("short step", 0.8) ? 2 : 24, 1);
  g.Set("step", g.Breaks(kSliceStep) ? 1 - step : step);
  sizes[dim] = std::max<int64_t>(end - start + step - 1, 0) / step;
  return sizes;
}

void Narrow(Gen& g) {
  const Dims sizes = SelfArg(g, {.min_rank = 1});
  const int64_t size = sizes[DimArg(g, "dim", std::ssize(sizes))];
  const int64_t start = g.IntArg("start", -size, size);
  const int64_t room = start < 0 ? -start : size - start;
  g.Set("length", g.Breaks(kNarrowPastEnd)  ? room + 1
                  : g.Breaks(kNarrowLength) ? -1
                                            : g.Int("length", 0, room, 1));
}

void Unfold(Gen& g) {
  const Dims sizes = SelfArg(g);
  const int64_t length =
      LengthOf(sizes, DimArg(g, "dimension", std::ssize(sizes)));
  g.Set("size", g.Breaks(kUnfoldSize) ? length + 1 : g.Size("size", 0, length));
  g.Set("step", g.Breaks(kUnfoldStep) ? 0 : g.Int("step", 1, 5, 1));
}

// Sets "dim1" and "dim2" to two of the `rank` dims, and returns them.
std::pair<int64_t, int64_t> PlaneArgs(Gen& g, int64_t rank) {
  const int64_t dim1 = DimArg(g, "dim1", rank);
  if (g.Pinned<int64_t>("dim2") != nullptr) {
    const int64_t dim2 = DimArg(g, "dim2", rank);
    if (dim1 == dim2) g.Reject();
    return {dim1, dim2};
  }
  const int64_t dim2 = (dim1 + g.Int("dims apart", 1, rank - 1, 1)) % rank;
  g.Set("dim2", SpellDim(g, g.Breaks(kSameDiagonalDims) ? dim1 : dim2, rank));
  return {dim1, dim2};
}

Dims DiagonalOf(Gen& g, std::string_view name) {
  const Dims sizes = g.Input(name, g.Shape(name, {.min_rank = 2})).sizes;
  const auto [rows, columns] = PlaneArgs(g, std::ssize(sizes));
  const int64_t offset = g.IntArg("offset", -sizes[rows], sizes[columns]);
  Dims part;
  for (int64_t d = 0; d < std::ssize(sizes); ++d) {
    if (d != rows && d != columns) part.push_back(sizes[d]);
  }
  part.push_back(offset < 0 ? std::min(sizes[rows] + offset, sizes[columns])
                            : std::min(sizes[rows], sizes[columns] - offset));
  return part;
}

Dims Diagonal(Gen& g) { return DiagonalOf(g, "self"); }

void DiagEmbed(Gen& g) {
  Dims sizes = g.Shape("self", {.min_rank = 1, .max_rank = 4});
  // The result has the square of this size.
  sizes.back() = std::min<int64_t>(sizes.back(), 33);
  g.Input("self", sizes);
  g.IntArg("offset", -2, 2);
  PlaneArgs(g, std::ssize(sizes) + 1);
}

void DefineScatter(std::string_view name, Dims (*part)(Gen&),
                   Slicings slicings = nullptr) {
  const auto generate = [part](Gen& g) {
    Dims sizes = part(g);
    // ATen copies the whole storage of self, which must fit the memory.
    if (Tensor self = g.made().tensor("self");
        Classify(self) == Layout::kHuge) {
      ApplyLayout(Layout::kContiguous, 0, self);
      g.Set("self", self);
    }
    if (g.Breaks(kPartSizes)) sizes.push_back(2);
    g.Input("src", sizes);
  };
  Define(name, kMovable, generate, {.slicings = std::move(slicings)});
}

const Family kPartsFamily([] {
  DefineView("select.int", Select,
             {.slicings = Beside("dim", {"self"}, /*drops=*/true)});
  DefineView("slice.Tensor", Slice, {.slicings = Beside("dim")});
  DefineView("narrow", Narrow, {.slicings = Beside("dim")});
  DefineView("unfold", Unfold, {.slicings = Beside("dimension")});
  DefineView("diagonal", Diagonal);
  Define("linalg_diagonal", kMovable, [](Gen& g) { DiagonalOf(g, "A"); }, {});
  Define("diag_embed", kMovable, DiagEmbed, {});
  DefineScatter("select_scatter", Select);
  DefineScatter("slice_scatter", Slice, Beside("dim", {"self", "src"}));
  DefineScatter("diagonal_scatter", Diagonal);
});

}  // namespace
}  // namespace opsieve
