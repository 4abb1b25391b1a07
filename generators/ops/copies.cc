// Copies of a whole tensor: as it is, cast, repeated or partly overwritten.

#include <algorithm>

#include "generators/ops/movement.h"

namespace opsieve {
namespace {

const Rule kCopyFormatRank("copy_format_needs_other_rank", "RuntimeError",
                           "required rank [45] tensor to use channels_last");
const Rule kFewRepeats("fewer_repeats_than_dims", "RuntimeError",
                       "can not be smaller than number of dimensions");
const Rule kNegativeRepeats("repeats_negative", "RuntimeError",
                            "Repeats must be non-negative");
const Rule kRepeatedLength("repeated_length_differs", "RuntimeError",
                           "Invalid output_size");
const Rule kTriangleRank("triangle_of_no_matrix", "RuntimeError",
                         "must have at least 2 dimensions");
const Rule kNoItem("item_of_empty_tensor", "RuntimeError",
                   "Empty tensor not supported");
const Rule kFillRank("fill_value_not_0d", "RuntimeError",
                     "only supports 0-dimension value tensor");

// Sets a memory format that suits `rank`. `plain` suits all.
void FormatArg(Gen& g, int64_t rank, const char* plain) {
  const char* channels_last = rank == 5 ? "channels_last_3d" : "channels_last";
  const bool suits = rank == 4 || rank == 5;
  g.Set("memory_format",
        !suits && g.Breaks(kCopyFormatRank)
            ? channels_last
            : g.OneOf("memory_format", {"contiguous_format",
                                        suits ? channels_last : plain, plain}));
}

void OptionalFormatArg(Gen& g, int64_t rank) {
  if (g.Given("memory_format", 0.7)) FormatArg(g, rank, "preserve_format");
}

void Clone(Gen& g) { OptionalFormatArg(g, std::ssize(SelfArg(g))); }

void Contiguous(Gen& g) {
  FormatArg(g, std::ssize(SelfArg(g)), "contiguous_format");
}

void ToCopy(Gen& g) {
  const DType to = g.Given("dtype", 0.85)
                       ? g.Set("dtype", g.PickDType("dtype", kMovable))
                       : g.dtype();
  // A float that the integer type cannot hold has no defined cast.
  std::optional<Range> range;
  if (IsInexact(g.dtype()) && kIntegers.contains(to)) {
    range = {std::max(static_cast<double>(Info(to).min_integer), -0x1p14),
             std::min(static_cast<double>(Info(to).max_integer), 0x1p14)};
  }
  const int64_t rank =
      g.Input("self", g.Shape("self"), {.range = range}).rank();
  g.BoolArg("non_blocking", 0.1);
  OptionalFormatArg(g, rank);
}

Dims DrawRepeats(Gen& g, int64_t count) {
  Dims repeats(count, 1);
  for (int64_t& times : repeats) {
    if (g.Flip("repeated", 0.6)) times = g.Size("times");
  }
  return repeats;
}

void Repeat(Gen& g) {
  const int64_t rank = std::ssize(SelfArg(g, {.max_rank = 4}));
  g.Set("repeats", DrawRepeats(g, rank > 0 && g.Breaks(kFewRepeats)
                                      ? rank - 1
                                      : g.Int("new rank", rank, rank + 2)));
}

void Tile(Gen& g) {
  SelfArg(g, {.max_rank = 4});
  g.Set("dims", DrawRepeats(g, g.Int("count", 0, 5, 1)));
}

// With no dim, the flattened tensor repeats.
void RepeatInterleave(Gen& g) {
  const Dims sizes = SelfArg(g);
  const int64_t repeats = g.Size("repeats");
  g.Set("repeats", g.Breaks(kNegativeRepeats) ? -1 : repeats);
  const int64_t length = !sizes.empty() && g.Given("dim", 0.8)
                             ? sizes[DimArg(g, "dim", std::ssize(sizes))]
                             : Product(sizes);
  if (g.Given("output_size", 0.3))
    g.Set("output_size", length * repeats + g.Breaks(kRepeatedLength));
}

void Triangle(Gen& g) {
  const Dims sizes = g.Shape("self", {.min_rank = 2});
  g.Input("self", g.Breaks(kTriangleRank) ? Dims{sizes[0]} : sizes);
  g.IntArg("diagonal", -sizes.end()[-2] - 1, sizes.back() + 1);
}

void FillWithScalar(Gen& g) {
  SelfArg(g);
  g.ScalarArg("value", g.dtype());
}

void FillWithTensor(Gen& g) {
  SelfArg(g);
  g.Input("value", g.Breaks(kFillRank) ? Dims{2} : Dims());
}

// Returns the first element of a tensor of any size.
void Item(Gen& g) {
  g.Input("self",
          g.Breaks(kNoItem) ? Dims{0} : g.Shape("self", {.min_size = 1}));
}

const Family kCopiesFamily([] {
  Define("clone", kMovable, Clone, {.slicings = Pointwise});
  Define("contiguous", kMovable, Contiguous,
         {.slicings = Pointwise, .may_copy = true});
  Define("_to_copy", kMovable, ToCopy, {.slicings = Pointwise});
  Define("repeat", kMovable, Repeat, {});
  Define("tile", kMovable, Tile, {});
  Define("repeat_interleave.self_int", kMovable, RepeatInterleave,
         {.slicings = Beside("dim")});
  for (const char* name : {"tril", "triu"})
    Define(name, kMovable, Triangle, {.slicings = Batched({"self"}, 3)});
  Define("fill.Scalar", kMovable, FillWithScalar, {.slicings = Pointwise});
  Define("fill.Tensor", kMovable, FillWithTensor, {.slicings = Pointwise});
  Define("_local_scalar_dense", kMovable, Item,
         {.no_gradient = "it returns a number"});
});

}  // namespace
}  // namespace opsieve
