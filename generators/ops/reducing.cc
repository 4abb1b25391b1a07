#include "generators/ops/reducing.h"

#include <algorithm>
#include <cmath>

namespace opsieve {

const Rule kEmptyWithoutDim("empty_without_dim", "RuntimeError",
                            "Expected reduction dim to be specified");
const Rule kEmptyDim("empty_reduction_dim", "IndexError",
                     R"(Expected reduction dim -?\d+ to have non-zero size)");

Dims AlongArg(Gen& g, Along along) {
  if (along == Along::kAll) return {};
  const bool optional =
      along == Along::kOptionalDim || along == Along::kOptionalDims;
  if (optional && !g.Given("dim", 0.85)) {
    g.Set("dim", None());
    return {};
  }
  const int64_t rank = g.made().tensor("self").rank();
  if (along < Along::kDims) return {DimArg(g, "dim", rank)};
  const Dims dims = DrawDims(g, "dim", rank);
  SetDims(g, "dim", dims, rank);
  return dims;
}

void SelfAlong(Gen& g, Along along, DType dtype) {
  g.Input("self", g.Shape("self"), {.dtype = dtype});
  AlongArg(g, along);
}

void KeepdimArg(Gen& g, Along along) {
  if (along != Along::kAll) g.BoolArg("keepdim");
}

void ResultDTypeArg(Gen& g, DTypes results) {
  const DType self = g.made().tensor("self").dtype;
  // Casts to integers are undefined for most floats, and real ones drop a part.
  if (IsInexact(self))
    results = results & (IsComplex(self) ? kComplexes : kInexact);
  if (g.form() == Form::kInPlace) results = results & DTypes{self};
  const bool cast = g.valid() && !results.empty() && g.Given("dtype", 0.15);
  g.Set("dtype", cast ? Value(g.PickDType("dtype", results)) : None());
}

void MaybeEmptySelf(Gen& g, const Dims& dims, const Rule& without_dim,
                    const Rule& with_dim) {
  Dims sizes = g.made().tensor("self").sizes;
  if (sizes.empty() || !g.valid() || !g.domain().For("self").size.contains(0))
    return;
  const int64_t d = g.Int("empty dim", 0, std::ssize(sizes) - 1);
  const bool kept = !dims.empty() && !std::ranges::contains(dims, d);
  if (kept ? g.Flip("empty", 0.08)
           : g.Breaks(dims.empty() ? without_dim : with_dim)) {
    sizes[d] = 0;
    g.Input("self", sizes);
  }
}

double ReducedTerms(const Case& c) {
  return static_cast<double>(ReducedCount(c));
}

Dims ReducedList(const Case& c, std::string_view tensor, std::string_view dim) {
  const std::vector<bool> reduced = ReducedDims(c, tensor, dim);
  Dims dims;
  for (int64_t d = 0; d < std::ssize(reduced); ++d) {
    if (reduced[d]) dims.push_back(d);
  }
  return dims;
}

Formula LogSumExpScale(const ScaleInputs& in) {
  return Abs(Result(in.output)) + (1 + std::log(in.terms));
}

Accuracy ProductOfFactors(Formula (*add)(const Case&, const Formula&)) {
  // In some order all the large factors come first, or all the small ones. If
  // that leaves the dtype's range, so does the scale.
  const auto scale = [add](const ScaleInputs& in) {
    const std::vector<DType> floats = kFloats.values();
    const DTypeInfo& info = Info(*std::ranges::find(
        floats, in.roundoff, [](DType d) { return Info(d).roundoff; }));
    const Formula logs = Call(
        "nan_to_num", {Call("log", {Abs(Arg("self") * 1.0)}), 0.0, 0.0, 0.0});
    const Formula farthest =
        Call("maximum", {add(in.c, Call("relu", {logs})),
                         add(in.c, Call("relu", {logs * -1.0}))});
    return Call(
        "masked_fill.Scalar",
        {Abs(Result()), Call("gt.Scalar", {farthest, -std::log(info.tiny)}),
         HUGE_VAL});
  };
  return {.kind = AccuracyClass::kAccumulated,
          .magnitude = scale,
          .terms = ReducedTerms,
          .narrow_intermediates = true};
}

Formula VarianceScale(const ScaleInputs& in, const Formula& variance,
                      const Formula& largest) {
  return variance + largest * Sqrt(variance) * 2.0 +
         largest * largest * (in.terms * in.roundoff);
}

Formula SameValues(const Formula& a, const Formula& b) {
  return Call("logical_or",
              {Call("eq.Tensor", {a, b}),
               Call("logical_and", {Call("isnan", {a}), Call("isnan", {b})})});
}

Compare AnyTiedIndex(const Case&, size_t output) {
  return output == 0 ? Compare::kValues : Compare::kShape;
}

Formula Selected(const Case& c, const Formula& indices) {
  const auto* dim = c.Find<int64_t>("dim");
  if (dim == nullptr || c.tensor("self").rank() == 0)
    return Call("take", {Arg("self"), indices});
  const Formula kept =
      c.Get("keepdim", true) ? indices : Call("unsqueeze", {indices, *dim});
  return Call("reshape_as",
              {Call("gather", {Arg("self"), *dim, kept}), indices});
}

Invariant IndicesSelectValues(const Case& c) {
  return {"the indices select the values",
          SameValues(Selected(c, Tested(1)), Tested(0))};
}

}  // namespace opsieve
