// Operators that cut a tensor into pieces, or join pieces into one.

#include <algorithm>

#include "generators/ops/movement.h"

namespace opsieve {
namespace {

const Rule kSplitSize("split_size_not_positive", "RuntimeError",
                      "split_size can only be 0|split_size be non-negative");
const Rule kSplitSum("split_sizes_miss_the_length", "RuntimeError",
                     "split_sizes to sum exactly to");
const Rule kNegativePiece("split_sizes_negative", "RuntimeError",
                          "only non-negative entries");
const Rule kNoPieces("piece_count_not_positive", "RuntimeError",
                     "(greater|larger) than 0");
const Rule kNothingToJoin("nothing_to_join", "", "a non-empty");
const Rule kJoinedScalars("cat_of_0d_tensors", "RuntimeError",
                          "zero-dimensional tensor");
const Rule kJoinedRanks("cat_ranks_differ", "RuntimeError",
                        "must have same number of dimensions");
const Rule kJoinedSizes("joined_sizes_differ", "RuntimeError",
                        "Sizes of tensors must match|to be equal size");

// Each piece costs as much to check as a whole case does.
constexpr int64_t kMostPieces = 40;

// Sets "self" and "dim", and returns the length to be cut.
int64_t Cuttable(Gen& g) {
  const Dims sizes = SelfArg(g, {.min_rank = 1});
  return sizes[DimArg(g, "dim", std::ssize(sizes))];
}

void Split(Gen& g) {
  const int64_t length = Cuttable(g);
  if (g.Breaks(kSplitSize)) {
    g.Set("split_size", length > 0 ? g.Int("wrong size", -1, 0) : -1);
  } else {
    g.IntArg("split_size", (length + kMostPieces - 1) / kMostPieces, length + 2,
             1);
  }
}

void SplitWithSizes(Gen& g) {
  const int64_t length = Cuttable(g);
  Dims pieces(g.Int("pieces", 1, 7));
  int64_t left = length;
  for (int64_t& piece : pieces) {
    piece = &piece == &pieces.back() ? left : g.Int("piece", 0, left, 1);
    left -= piece;
  }
  if (g.Breaks(kSplitSum)) ++pieces.back();
  if (g.Breaks(kNegativePiece)) pieces = {-1, length + 1};
  g.Set("split_sizes", pieces);
}

void IntoPieces(Gen& g, std::string_view count) {
  Cuttable(g);
  g.Set(count, g.Breaks(kNoPieces) ? 0 : g.Int(count, 1, 9, 1));
}

void Chunk(Gen& g) { IntoPieces(g, "chunks"); }

// The indices act as bounds of slices, so any will do.
void SplitAt(Gen& g) {
  const int64_t length = Cuttable(g);
  Dims indices(g.Int("cuts", 0, 4));
  for (int64_t& index : indices) index = g.Int("cut", -length - 1, length + 1);
  if (!g.Flip("unsorted", 0.3)) std::ranges::sort(indices);
  g.Set("indices", indices);
}

void Unbind(Gen& g) {
  Dims sizes = g.Shape("self", {.min_rank = 1});
  int64_t& length = sizes[DimArg(g, "dim", std::ssize(sizes))];
  length = std::min(length, kMostPieces);
  g.Input("self", sizes);
}

// Sets "tensors", whose dtypes promote.
void PiecesArg(Gen& g, std::vector<Dims> pieces) {
  if (g.Breaks(kNothingToJoin)) pieces.clear();
  const bool mixed = g.dtype() != DType::kComplex32 && g.Flip("mixed", 0.12);
  Tensors tensors;
  for (const Dims& sizes : pieces) {
    const DType dtype = mixed && !tensors.empty()
                            ? g.PickDType("tensors", kAllDTypes)
                            : g.dtype();
    tensors.emplace_back(g.MakeTensor("tensors", sizes, {.dtype = dtype}));
  }
  g.Set("tensors", tensors);
}

void Cat(Gen& g) {
  // ATen skips a piece of sizes [0] unseen, so only the later ones may be that.
  Dims sizes = g.Shape("tensors", {.min_rank = 1});
  const int64_t rank = std::ssize(sizes);
  if (rank == 1) sizes[0] = std::max<int64_t>(sizes[0], 1);
  const int64_t dim = DimArg(g, "dim", rank);
  std::vector<Dims> pieces(g.Int("pieces", 1, 5, 2), sizes);
  for (size_t i = 1; i < pieces.size(); ++i) {
    if (g.Flip("other length", 0.7))
      pieces[i][dim] = g.Int("length", 0, 2 * sizes[dim] + 2, 1);
    if (g.Flip("skipped", 0.03)) pieces[i] = {0};
  }
  if (g.Breaks(kJoinedScalars)) pieces.emplace_back();
  if (g.Breaks(kJoinedRanks)) pieces.emplace_back(sizes).push_back(1);
  if (rank > 1 && g.Breaks(kJoinedSizes))
    ++pieces.emplace_back(sizes)[(dim + 1) % rank];
  PiecesArg(g, pieces);
}

void Stack(Gen& g) {
  const Dims sizes = g.Shape("tensors", {.max_rank = 4});
  DimArg(g, "dim", std::ssize(sizes) + 1);
  std::vector<Dims> pieces(g.Int("pieces", 1, 5, 2), sizes);
  if (!sizes.empty() && g.Breaks(kJoinedSizes))
    ++pieces.emplace_back(sizes).back();
  PiecesArg(g, pieces);
}

const Family kSplitsFamily([] {
  const Semantics views = {.slicings = Beside("dim")};
  DefineView("split.Tensor", Split, views);
  DefineView("split_with_sizes", SplitWithSizes, views);
  DefineView("unbind.int", Unbind,
             {.slicings = Beside("dim", {"self"}, /*drops=*/true)});
  Define("chunk", kMovable, Chunk, views);
  Define(
      "tensor_split.sections", kMovable,
      [](Gen& g) { IntoPieces(g, "sections"); }, views);
  Define("tensor_split.indices", kMovable, SplitAt, views);
  // These return views that their schemas hide from autograd.
  const Semantics hidden = {.slicings = Beside("dim"), .may_alias = true};
  Define("unsafe_split.Tensor", kMovable, Split, hidden);
  Define("unsafe_split_with_sizes", kMovable, SplitWithSizes, hidden);
  Define("unsafe_chunk", kMovable, Chunk, hidden);
  Define("cat", kMovable, Cat, {});
  Define("stack", kMovable, Stack, {});
});

}  // namespace
}  // namespace opsieve
