// Look-ups of rows in a table, alone or reduced in bags.

#include <algorithm>
#include <cmath>

#include "generators/ops/indices.h"

namespace opsieve {
namespace {

const Rule kTableRank("table_is_no_matrix", "RuntimeError",
                      "2-D|2D Tensor|2-dimensional");
const Rule kFirstOffset("first_offset_not_zero", "RuntimeError",
                        R"(offsets\[0\] has to be 0)");
const Rule kLastOffset("last_offset_past_the_indices", "RuntimeError",
                       "can not be greater than input's length");
const Rule kBagMode("unknown_bag_mode", "RuntimeError",
                    "must be sum, mean, or max");
const Rule kWeightedMode("sample_weights_without_sum", "RuntimeError",
                         "only supported with mode='sum'");
const Rule kSampleWeightCount("sample_weight_count_differs", "RuntimeError",
                              "per_sample_weights");
const Rule kPaddingRow("padding_idx_out_of_range", "RuntimeError",
                       "padding_idx must be within the number of embeddings");

constexpr int64_t kSum = 0;
constexpr int64_t kMax = 2;

// Sets the table, and returns what its indices must be like.
IndexSpec TableArg(Gen& g, std::string_view name) {
  const int64_t rows = g.Size("rows", 1);
  const int64_t width = g.Size("width");
  g.Input(name,
          g.Breaks(kTableRank) ? Dims{rows, width, 1} : Dims{rows, width});
  return {.bound = rows, .may_stray = width > 0};
}

void Embedding(Gen& g) {
  const IndexSpec rows = TableArg(g, "weight");
  g.Set("indices",
        MakeIndices(g, "indices", g.Shape("indices", {.max_rank = 4}), rows));
  g.Set("padding_idx", g.Flip("pads", 0.3) || g.Pinned<int64_t>("padding_idx")
                           ? g.Int("padding_idx", -1, rows.bound - 1)
                           : -1);
  g.BoolArg("scale_grad_by_freq", 0.2);
  g.BoolArg("sparse", 0.2);
}

void EmbeddingRenorm(Gen& g) {
  const IndexSpec rows = TableArg(g, "self");
  g.Set("indices",
        MakeIndices(g, "indices", g.Shape("indices", {.max_rank = 3}), rows));
  g.RealArg("max_norm", 0.1, 8, 1);
  const bool has_elements = g.made().tensor("self").numel() > 0;
  g.Set("norm_type", has_elements && g.Flip("largest element", 0.1)
                         ? INFINITY
                         : g.Real("norm_type", 0.5, 3, 2));
}

// Where each bag starts among `count` indices. Bags may be empty.
void OffsetsArg(Gen& g, int64_t count, bool include_last) {
  Dims starts(g.Size("bags", count > 0, 64) + include_last, 0);
  for (size_t i = 1; i < starts.size(); ++i)
    starts[i] = g.Int("offset", 0, count);
  std::ranges::sort(starts);
  if (include_last) starts.back() = count;
  if (count > 0 && g.Breaks(kFirstOffset))
    std::ranges::replace(starts, int64_t{0}, int64_t{1});
  if (starts.size() > 1 && g.Breaks(kLastOffset)) starts.back() = count + 1;
  const DType dtype = g.made().tensor("indices").dtype;
  g.Input("offsets", {std::ssize(starts)},
          {.dtype = g.Flip("other offset dtype", 0.1) || IsInexact(dtype)
                        ? g.PickDType("offsets", kIndexTypes)
                        : dtype,
           .values = {starts.begin(), starts.end()}});
}

// Returns the number of rows.
int64_t EmbeddingBag(Gen& g) {
  const IndexSpec rows = TableArg(g, "weight");
  const int64_t count = g.Size("indices");
  g.Set("indices", MakeIndices(g, "indices", {count}, rows));
  const bool include_last = g.Flip("include_last_offset");
  OffsetsArg(g, count, include_last);
  const int64_t mode = g.Int("mode", kSum, kMax);
  g.Set("mode", g.Breaks(kBagMode) ? kMax + 1 : mode);
  // The documentation rules these out for a maximum.
  for (const char* option : {"scale_grad_by_freq", "sparse"})
    g.Set(option, mode != kMax && g.Flip(option, 0.15));
  if (mode == kSum ? g.valid() && g.Given("per_sample_weights")
                   : g.Breaks(kWeightedMode)) {
    g.Input("per_sample_weights", {count + g.Breaks(kSampleWeightCount)});
  } else {
    g.Set("per_sample_weights", None());
  }
  g.Set("include_last_offset", include_last);
  return rows.bound;
}

void PaddedEmbeddingBag(Gen& g) {
  const int64_t rows = EmbeddingBag(g);
  if (!g.Given("padding_idx", 0.85)) {
    g.Set("padding_idx", None());
  } else if (g.Breaks(kPaddingRow)) {
    g.Set("padding_idx", g.Flip("before the start") ? -rows - 1 : rows);
  } else {
    g.IntArg("padding_idx", -rows, rows - 1);
  }
}

bool IsUnscaled(const Case& c) { return !c.Get("scale_grad_by_freq", false); }

Semantics OfLookUp() {
  return {.slicings = [](const Case&) -> std::vector<Slicing> {
            return {{{{"weight", -1}}, -1}, {{{"indices", -1}}, -2}};
          },
          .has_true_gradient =
              [](const Case& c) {
                return IsUnscaled(c) && c.Get<int64_t>("padding_idx", -1) < 0;
              }};
}

Semantics OfRenorm() {
  const auto width = [](const Case& c) {
    return c.tensor("self").sizes.back();
  };
  // The norm is a tensor of the table's dtype.
  return {.accuracy = Stepwise(Smooth(3, nullptr, width)),
          .no_gradient = "it has no backward"};
}

Semantics OfBags() {
  return {.accuracy = Stepwise(SumOfProducts(
              2, [](const Case& c) { return c.tensor("indices").numel(); })),
          // The other results only serve backward.
          .compare =
              [](const Case&, size_t output) {
                return output == 0 ? Compare::kValues : Compare::kNothing;
              },
          .slicings = [](const Case&) -> std::vector<Slicing> {
            return {{{{"weight", -1}}, -1}};
          },
          .has_true_gradient = IsUnscaled};
}

const Family kEmbeddingsFamily([] {
  Define("embedding", kMovable, Embedding, OfLookUp());
  Define("embedding_renorm", kInexact, EmbeddingRenorm, OfRenorm());
  Define("embedding_bag", kFloats, EmbeddingBag, OfBags());
  Define("embedding_bag.padding_idx", kFloats, PaddedEmbeddingBag, OfBags());
});

}  // namespace
}  // namespace opsieve
