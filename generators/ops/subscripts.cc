// What x[indices] and x[mask] read and write.

#include <algorithm>
#include <span>

#include "generators/ops/indices.h"

namespace opsieve {
namespace {

const Rule kTooManyIndices("more_indices_than_dims", "IndexError",
                           "too many indices");
const Rule kMaskSizes("mask_differs_from_indexed_dims", "IndexError",
                      "The shape of the mask");
const Rule kPutSizes("put_values_do_not_broadcast", "RuntimeError",
                     "cannot be broadcast to indexing result");
const Rule kPutDType("put_dtypes_differ", "RuntimeError",
                     "source and destination dtypes match", Binds::kLibTorch);
const Rule kMaskDType("mask_is_not_bool", "RuntimeError", "(?i)bool");
const Rule kMaskBroadcast("mask_does_not_broadcast", "RuntimeError",
                          "must match the");

// One place between the brackets, and the sizes of the dims that it takes.
struct Subscript {
  enum Kind { kIntegers, kMask, kColon } kind;
  Dims sizes;
};

// At least one is no colon. Dims after the last are taken whole.
std::vector<Subscript> DrawSubscripts(Gen& g, const Dims& sizes) {
  const auto end = sizes.begin() + g.Int("indexed dims", 1, std::ssize(sizes));
  std::vector<Subscript> subscripts;
  bool any = false;
  for (auto size = sizes.begin(); size != end;) {
    const auto kind = (any || size + 1 != end) && g.Flip("colon", 0.35)
                          ? Subscript::kColon
                      : g.Flip("mask", 0.25) ? Subscript::kMask
                                             : Subscript::kIntegers;
    const int64_t dims =
        kind == Subscript::kMask ? g.Int("mask rank", 1, end - size) : 1;
    subscripts.push_back({kind, Dims(size, size + dims)});
    any |= kind != Subscript::kColon;
    size += dims;
  }
  return subscripts;
}

// The sizes that all subscripts broadcast to. `lead` has just those, and with
// `distinct` enough room for no index to come twice.
Dims DrawPicks(Gen& g, std::span<const Subscript> subscripts,
               const Subscript* lead, bool distinct) {
  Dims picks = lead ? g.Shape("indices", {.max_rank = 3}) : Dims();
  int64_t most = INT64_MAX;
  for (const auto& [kind, sizes] : subscripts) {
    if (kind == Subscript::kMask || (kind != Subscript::kColon && !sizes[0]))
      most = std::min(most, Product(sizes));
  }
  if (most != INT64_MAX) {
    if (!picks.empty()) picks.pop_back();
    picks.push_back(most - g.Int("unpicked", 0, most));
  }
  if (lead && distinct) {
    int64_t room = std::max<int64_t>(lead->sizes[0], 1);
    for (size_t d = picks.size(); d-- > 0;) {
      picks[d] = std::min(picks[d], room);
      room /= std::max<int64_t>(picks[d], 1);
    }
  }
  return picks;
}

Tensor MakeMask(Gen& g, Dims sizes, int64_t picked) {
  if (g.Breaks(kMaskSizes)) ++sizes[0];
  std::vector<Number> values(Product(sizes), false);
  for (const int64_t position : DrawDistinct(g, picked, Product(sizes)))
    values[position] = true;
  return g.MakeTensor("indices", sizes,
                      {.dtype = DType::kBool, .values = std::move(values)});
}

// The picks replace the indexed dims if those are adjacent, or else go first.
Dims PickedSizes(const Dims& sizes, std::span<const Subscript> subscripts,
                 const Dims& picks) {
  Dims kept;
  std::optional<size_t> place;
  size_t dims = 0;
  for (const Subscript& subscript : subscripts) {
    dims += subscript.sizes.size();
    if (subscript.kind == Subscript::kColon) {
      kept.push_back(subscript.sizes[0]);
    } else {
      place = place.value_or(kept.size()) == kept.size() ? kept.size() : 0;
    }
  }
  kept.insert(kept.end(), sizes.begin() + dims, sizes.end());
  kept.insert(kept.begin() + place.value_or(0), picks.begin(), picks.end());
  return kept;
}

// Sets "self" and "indices", and returns the sizes of self[indices].
Dims Subscripted(Gen& g, bool distinct) {
  const Dims sizes = SelfArg(g, {.min_rank = 1});
  const std::vector<Subscript> subscripts = DrawSubscripts(g, sizes);
  const Subscript* lead = nullptr;
  for (const Subscript& subscript : subscripts) {
    if (subscript.kind == Subscript::kIntegers && (!lead || g.Flip("leads")))
      lead = &subscript;
  }
  const Dims picks = DrawPicks(g, subscripts, lead, distinct);
  const Dims picked = PickedSizes(sizes, subscripts, picks);
  Tensors indices;
  for (const Subscript& subscript : subscripts) {
    const auto scope = g.Scope("subscript");
    std::optional<Tensor>& index = indices.emplace_back();
    if (subscript.kind == Subscript::kMask)
      index = MakeMask(g, subscript.sizes, picks.back());
    if (subscript.kind != Subscript::kIntegers) continue;
    IndexSpec spec = {.bound = subscript.sizes[0],
                      .wraps = true,
                      .may_stray = Product(picked) > 0};
    if (&subscript == lead && distinct) spec.distinct_along = kEverywhere;
    const bool whole = &subscript == lead || spec.bound == 0;
    index = MakeIndices(
        g, "indices", whole ? picks : BroadcastFrom(g, "indices", picks), spec);
  }
  if (g.Breaks(kTooManyIndices)) indices.resize(sizes.size() + 1);
  g.Set("indices", indices);
  return picked;
}

// Unless values accumulate, an element that is written twice is undefined.
void IndexPut(Gen& g) {
  const bool accumulate = g.Flip("accumulate");
  const Dims picked = Subscripted(g, /*distinct=*/!accumulate);
  // A single value is read as a number, whatever its dtype.
  const Dims sizes = HasSizeOtherThanOne(picked) && g.Breaks(kPutSizes)
                         ? Unbroadcastable(g, picked)
                         : BroadcastFrom(g, "values", picked);
  const bool mixed = Product(sizes) != 1 && g.Breaks(kPutDType);
  g.Input("values", sizes,
          {.dtype = mixed ? OtherDType(g, "values") : g.dtype()});
  g.Set("accumulate", accumulate);
}

// How many values may land on one element: at most the size of the picks.
double MostHits(const Case& c) {
  Dims picks(kMaxRank, 1);
  for (const std::optional<Tensor>& index : *c.Find<Tensors>("indices")) {
    if (!index || index->dtype == DType::kBool) continue;
    for (int64_t back = 1; back <= index->rank(); ++back) {
      picks[back - 1] = std::max(picks[back - 1], index->sizes.end()[-back]);
    }
  }
  return c.Get("accumulate", false) ? static_cast<double>(Product(picks)) : 0;
}

void Masked(Gen& g) {
  const Dims full = g.Shape("self");
  const Dims sizes = g.Input("self", g.form() == Form::kInPlace
                                         ? full
                                         : BroadcastFrom(g, "self", full))
                         .sizes;
  const Dims mask = HasSizeOtherThanOne(sizes) && g.Breaks(kMaskBroadcast)
                        ? Unbroadcastable(g, sizes)
                        : BroadcastFrom(g, "mask", full);
  g.Input("mask", mask,
          {.dtype = g.Breaks(kMaskDType) ? DType::kInt64 : DType::kBool,
           .range = Range{0, 1}});
}

void Take(Gen& g) {
  const int64_t count = Product(SelfArg(g));
  Dims sizes = g.Shape("index", {.max_rank = 3});
  if (count == 0) sizes.push_back(0);
  g.Set(
      "index",
      MakeIndices(g, "index", sizes,
                  {.bound = count, .dtypes = {DType::kInt64}, .wraps = true}));
}

const Family kSubscriptsFamily([] {
  Define("index.Tensor", kMovable,
         [](Gen& g) { Subscripted(g, /*distinct=*/false); }, {});
  for (const char* name : {"index_put", "_unsafe_index_put"})
    Define(name, kMovable, IndexPut,
           {.accuracy = Stepwise(SumOfProducts(1, MostHits))});
  Define("masked_select", kMovable, Masked, {});
  Define("take", kAllDTypes, Take, {});
});

}  // namespace
}  // namespace opsieve
