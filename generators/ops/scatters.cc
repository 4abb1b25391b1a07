// Operators that read or write along one dim, at the places an index gives.

#include <algorithm>

#include "generators/ops/indices.h"

namespace opsieve {
namespace {

const Rule kIndexNotVector("index_is_no_vector", "",
                           "a vector|should have dimension 1 or 0");
const Rule kSourceLength("source_length_differs", "",
                         R"(Number of indices \(\d+\) should be equal to)");
const Rule kSourceDType("source_dtype_differs", "RuntimeError",
                        "same (scalar type|dtype)|to be equal to src.dtype",
                        Binds::kLibTorch);
const Rule kIndexRank("index_rank_differs", "RuntimeError",
                      "must have the same number of dimensions");
const Rule kIndexTooLarge("index_larger_than_self", "RuntimeError",
                          "to be no larger than self");
const Rule kUnknownReduce("unknown_scatter_reduction", "RuntimeError",
                          "reduce argument must be|Expected reduce to be one");

// The order of the factors of a product decides whether it overflows on the
// way, unless they are few and small.
constexpr int64_t kMostFactors = 8;

// What becomes of an element that an index names twice.
enum class Repeats { kHarmless, kUndefined, kMultiply };

TensorSpec OperandSpec(const Gen& g, Repeats repeats) {
  if (repeats != Repeats::kMultiply || !IsInexact(g.dtype())) return {};
  return {.range = Range{-2, 2}};
}

int64_t IndexCount(Gen& g, int64_t length, Repeats repeats) {
  if (repeats == Repeats::kUndefined || length == 0)
    return length - g.Int("left out", 0, length);
  return g.Size("index", 0,
                repeats == Repeats::kMultiply ? kMostFactors : kMaxSize);
}

void SourceArg(Gen& g, std::string_view name, const Dims& sizes,
               Repeats repeats) {
  TensorSpec spec = OperandSpec(g, repeats);
  if (g.Breaks(kSourceDType)) spec.dtype = OtherDType(g, name);
  g.Input(name, sizes, spec);
}

// Sets "self", "dim" and a vector "index" that names whole slices, and with
// `has_source` as many slices in "source".
void Slices(Gen& g, Repeats repeats, bool has_source, IndexSpec spec = {}) {
  const Dims sizes =
      g.Input("self", g.Shape("self"), OperandSpec(g, repeats)).sizes;
  const int64_t dim = DimArg(g, "dim", std::ssize(sizes));
  spec.bound = LengthOf(sizes, dim);
  spec.may_stray = Product(sizes) > 0;
  if (repeats == Repeats::kUndefined) spec.distinct_along = kEverywhere;
  const int64_t count = sizes.empty() ? 1 : IndexCount(g, spec.bound, repeats);
  const Dims index = g.Breaks(kIndexNotVector)                ? Dims{1, count}
                     : count == 1 && g.Flip("0-d index", 0.2) ? Dims()
                                                              : Dims{count};
  g.Set("index", MakeIndices(g, "index", index, spec));
  if (!has_source) return;
  const bool longer = !sizes.empty() && g.Breaks(kSourceLength);
  SourceArg(g, "source", WithLength(sizes, dim, count + longer), repeats);
}

// Sets "self", "dim" and an "index" that names single elements, and with
// `has_source` a "src" that is at least as large.
void Elements(Gen& g, Repeats repeats, bool has_source) {
  const Dims sizes =
      g.Input("self", g.Shape("self"), OperandSpec(g, repeats)).sizes;
  const int64_t rank = std::ssize(sizes);
  const int64_t dim = DimArg(g, "dim", rank);
  IndexSpec spec = {.bound = LengthOf(sizes, dim)};
  if (repeats == Repeats::kUndefined) spec.distinct_along = dim;
  Dims index = sizes;
  for (int64_t& size : index) {
    if (size > 1 && g.Flip("smaller", 0.15)) size -= g.Int("by", 1, size - 1);
  }
  index = WithLength(index, dim, IndexCount(g, spec.bound, repeats));
  if (rank > 0 && Product(index) > 0) {
    const int64_t other = (dim + 1) % rank;
    if (g.Breaks(kIndexRank)) index.push_back(1);
    if (rank > 1 && g.Breaks(kIndexTooLarge)) index[other] = sizes[other] + 1;
  }
  Tensor indices = MakeIndices(g, "index", index, spec);
  // One index for a whole row has a path of its own.
  if (g.valid() && rank > 1 && dim == 0 && indices.values.empty() &&
      g.domain().For("index").layouts.empty() && !g.domain().placed &&
      g.Flip("one index a row", 0.3)) {
    indices.strides.assign(rank, 0);
    indices.strides[0] = 1;
  }
  g.Set("index", indices);
  if (!has_source) return;
  for (int64_t& size : index) size += g.Flip("larger", 0.1);
  SourceArg(g, "src", index, repeats);
}

// Sets "reduce" to one of `names`.
Repeats ReduceArg(Gen& g, std::initializer_list<const char*> names) {
  std::string reduce = g.OneOf("reduce", names);
  // Complex numbers have no order, and bools no mean.
  if (IsComplex(g.dtype()) ? reduce.starts_with("am")
                           : g.dtype() == DType::kBool && reduce == "mean") {
    reduce = "prod";
  }
  g.Set("reduce", g.Breaks(kUnknownReduce) ? "median" : reduce);
  return reduce == "prod" || reduce == "multiply" ? Repeats::kMultiply
                                                  : Repeats::kHarmless;
}

void IndexFill(Gen& g) {
  Slices(g, Repeats::kHarmless, /*has_source=*/false,
         {.dtypes = {DType::kInt64}, .wraps = true});
}

Semantics Reducing(int degree, std::vector<std::string> tensors) {
  const auto terms = [](const Case& c) {
    const bool elementwise = c.tensor("index").rank() > 1;
    return 1 +
           (elementwise ? ReducedCount(c, "index") : c.tensor("index").numel());
  };
  return {.accuracy = Stepwise(SumOfProducts(degree, terms)),
          .slicings = Beside("dim", std::move(tensors))};
}

void DefineSliceOperators() {
  using enum Repeats;
  const Semantics of_self = {.slicings = Beside("dim")};
  Define(
      "index_select", kMovable, [](Gen& g) { Slices(g, kHarmless, false); },
      of_self);
  Define(
      "index_fill.int_Scalar", kMovable,
      [](Gen& g) {
        IndexFill(g);
        g.ScalarArg("value", g.dtype());
      },
      of_self);
  Define(
      "index_fill.int_Tensor", kMovable,
      [](Gen& g) {
        IndexFill(g);
        g.Input("value", {});
      },
      of_self);
  Define(
      "index_copy", kMovable,
      [](Gen& g) { Slices(g, kUndefined, true, {.dtypes = {DType::kInt64}}); },
      {.slicings = Beside("dim", {"self", "source"})});
  Define(
      "index_add", kMovable,
      [](Gen& g) {
        Slices(g, kHarmless, true);
        g.ScalarArg("alpha", g.dtype());
      },
      Reducing(2, {"self", "source"}));
  Define(
      "index_reduce", kReals,
      [](Gen& g) {
        Slices(g, ReduceArg(g, {"prod", "mean", "amax", "amin"}), true);
        g.BoolArg("include_self");
      },
      Reducing(1, {"self", "source"}));
}

void DefineElementOperators() {
  using enum Repeats;
  const Semantics of_index = {.slicings = Beside("dim", {"self", "index"})};
  Semantics of_src = Reducing(1, {"self", "index", "src"});
  // Backward is documented for no other sizes.
  of_src.has_true_gradient = [](const Case& c) {
    return c.tensor("src").sizes == c.tensor("index").sizes;
  };
  Define(
      "gather", kAllDTypes,
      [](Gen& g) {
        Elements(g, kHarmless, false);
        g.BoolArg("sparse_grad", 0.1);
      },
      of_index);
  Define("scatter.src", kAllDTypes,
         [](Gen& g) { Elements(g, kUndefined, true); },
         {.slicings = of_src.slicings});
  Define(
      "scatter.value", kAllDTypes,
      [](Gen& g) {
        Elements(g, kHarmless, false);
        g.ScalarArg("value", g.dtype());
      },
      of_index);
  Define(
      "scatter_add", kAllDTypes, [](Gen& g) { Elements(g, kHarmless, true); },
      of_src);
  Define(
      "scatter.reduce", kAllDTypes,
      [](Gen& g) { Elements(g, ReduceArg(g, {"add", "multiply"}), true); },
      of_src);
  Define(
      "scatter_reduce.two", kAllDTypes,
      [](Gen& g) {
        Elements(g, ReduceArg(g, {"sum", "prod", "mean", "amax", "amin"}),
                 true);
        g.BoolArg("include_self");
      },
      of_src);
}

const Family kScattersFamily([] {
  DefineSliceOperators();
  DefineElementOperators();
});

}  // namespace
}  // namespace opsieve
