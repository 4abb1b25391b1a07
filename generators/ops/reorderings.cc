// Operators that reorder dims, or the elements along them.

#include "generators/ops/movement.h"

namespace opsieve {
namespace {

const Rule kPermutationLength("permutation_length_differs", "RuntimeError",
                              "does not match the length of the desired");
const Rule kPermutationRepeats("permutation_repeats_a_dim", "RuntimeError",
                               "duplicate dims are not allowed");
const Rule kTransposedRank("t_of_more_than_two_dims", "RuntimeError",
                           "expects a tensor with <= 2 dimensions");
const Rule kMovedDimCount("moved_dim_counts_differ", "RuntimeError",
                          "should contain the same number of dims");
const Rule kShiftCount("shift_count_differs", "RuntimeError",
                       "shifts and dimensions must align");

// The first `count` of all dims in some order, each from the front or back.
Dims SomeDims(Gen& g, std::string_view name, int64_t rank, int64_t count) {
  if (const auto* pin = g.Pinned<Dims>(name)) {
    if (std::ssize(*pin) != count) g.Reject();
    return *pin;
  }
  Dims dims = DrawDims(g, name, rank, count);
  dims.resize(count);
  for (int64_t& dim : dims) dim = SpellDim(g, dim, rank);
  return dims;
}

void Permute(Gen& g) {
  const int64_t rank = std::ssize(SelfArg(g));
  Dims dims = SomeDims(g, "dims", rank, rank);
  if (rank > 0 && g.Breaks(kDimOutOfRange)) dims[0] = MissingDim(g, rank);
  if (rank > 0 && g.Breaks(kPermutationLength)) dims.pop_back();
  if (rank > 1 && g.Breaks(kPermutationRepeats)) dims[0] = dims[1];
  g.Set("dims", dims);
}

void TwoDims(Gen& g, std::string_view first, std::string_view second) {
  const int64_t rank = std::ssize(SelfArg(g));
  DimArg(g, first, rank);
  DimArg(g, second, rank);
}

void T(Gen& g) {
  g.Input("self", g.Breaks(kTransposedRank) ? Dims{2, 1, 3}
                                            : g.Shape("self", {.max_rank = 2}));
}

void MoveDims(Gen& g) {
  const int64_t rank = std::ssize(SelfArg(g));
  const int64_t count = g.Int("moved", 0, rank, 1);
  g.Set("source", SomeDims(g, "source", rank, count));
  const bool fewer = count > 0 && g.Breaks(kMovedDimCount);
  g.Set("destination", SomeDims(g, "destination", rank, count - fewer));
}

void Flip(Gen& g) {
  const int64_t rank = std::ssize(SelfArg(g));
  SetDims(g, "dims", DrawDims(g, "dims", rank), rank);
}

// With no dims, the flattened tensor rolls. A dim may roll twice.
void Roll(Gen& g) {
  const Dims sizes = SelfArg(g);
  const int64_t rank = std::ssize(sizes);
  Dims dims = SomeDims(g, "dims", rank, g.Int("rolled", 0, rank));
  if (!dims.empty() && g.Flip("twice", 0.1)) dims.push_back(dims[0]);
  Dims shifts(std::max<size_t>(dims.size(), 1));
  const int64_t reach = g.Flip("far", 0.3) ? 2 * Product(sizes) + 1 : 3;
  for (int64_t& shift : shifts) shift = g.Int("shift", -reach, reach, 1);
  if (!dims.empty() && g.Breaks(kShiftCount)) shifts.push_back(1);
  if (!dims.empty() && Product(sizes) > 0 && g.Breaks(kDimOutOfRange))
    dims.back() = MissingDim(g, rank);
  g.Set("shifts", shifts);
  g.Set("dims", dims);
}

const Family kReorderingsFamily([] {
  DefineView("permute", Permute);
  DefineView("transpose.int", [](Gen& g) { TwoDims(g, "dim0", "dim1"); });
  DefineView("t", T);
  Define("movedim.int", kMovable,
         [](Gen& g) { TwoDims(g, "source", "destination"); }, {});
  Define("movedim.intlist", kMovable, MoveDims, {});
  Define("flip", kAllDTypes, Flip, {.slicings = Beside("dims")});
  Define("roll", kMovable, Roll, {.slicings = Beside("dims")});
});

}  // namespace
}  // namespace opsieve
