// Variances, standard deviations and vector norms.

#include <cmath>

#include "generators/ops/reducing.h"

namespace opsieve {
namespace {

const Rule kVarianceOfIntegers("variance_of_integers", "RuntimeError",
                               "only support floating point and complex",
                               Binds::kLibTorch);
const Rule kNormOfIntegers("vector_norm_of_integers", "RuntimeError",
                           "Expected a floating point or complex tensor",
                           Binds::kLibTorch);
const Rule kNormOfNothing("vector_norm_without_identity", "RuntimeError",
                          "does not have an identity");
const Rule kNormNarrows("vector_norm_narrows", "RuntimeError",
                        "should be convertible without narrowing",
                        Binds::kLibTorch);

void Sample(Gen& g, Along along) {
  SelfAlong(g, along,
            g.Breaks(kVarianceOfIntegers) ? DType::kInt64 : g.dtype());
}

void Var(Gen& g) {
  Sample(g, Along::kAll);
  g.BoolArg("unbiased");
}

void VarDim(Gen& g) {
  Sample(g, Along::kOptionalDims);
  g.BoolArg("unbiased");
  g.BoolArg("keepdim");
}

void VarCorrection(Gen& g) {
  Sample(g, Along::kOptionalDims);
  if (!g.Given("correction", 0.8)) {
    g.Set("correction", None());
  } else if (g.Flip("fraction", 0.3)) {
    g.RealArg("correction", -2, 3);
  } else {
    g.IntArg("correction", -1, 3);
  }
  g.BoolArg("keepdim");
}

// A primitive takes its dims from the front only.
void PrimsVar(Gen& g) {
  const int64_t rank = g.Input("inp", g.Shape("inp")).rank();
  g.Set("dims", rank == 0 ? Dims() : DrawDims(g, "dims", rank));
  g.Set("correction", g.OneOf("correction", {0.0, 1.0, 2.0, 0.5}));
}

enum class Spread { kVariance, kDeviation };

// A second result is the mean.
Semantics Dispersion(Spread spread, const char* self = "self",
                     const char* dim = "dim") {
  const auto count = [=](const Case& c) {
    return static_cast<double>(ReducedCount(c, self, dim));
  };
  const auto freedom = [=](const Case& c) {
    const Value* value = c.Find("correction");
    const auto correction = value ? ToNumber(*value) : std::nullopt;
    return count(c) - AsDouble(correction.value_or(c.Get("unbiased", true)));
  };
  const auto scale = [=](const ScaleInputs& in) {
    Formula largest =
        Call("amax", {Abs(Arg(self)), ReducedList(in.c, self, dim),
                      in.c.Get("keepdim", false)});
    if (in.output == 1) return largest;
    largest = largest * std::sqrt(in.terms / freedom(in.c));
    return spread == Spread::kVariance ? VarianceScale(in, Result(), largest)
                                       : Result() + largest;
  };
  Semantics semantics = {Smooth(2, scale, count)};
  semantics.accuracy.combines_infinities = true;
  // Division by zero gives NaN or infinity, as a sum of squares happens to
  // round.
  semantics.compare = [=](const Case& c, size_t output) {
    return output == 0 && freedom(c) <= 0 ? Compare::kShape : Compare::kValues;
  };
  semantics.invariants = [=](const Case& c) -> std::vector<Invariant> {
    if (freedom(c) > 0) return {};
    return {{"no result is finite without a degree of freedom",
             Call("logical_not", {Call("isfinite", {Tested()})})}};
  };
  return semantics;
}

constexpr int kHighestOrder = 4;

void VectorNorm(Gen& g) {
  const double ord =
      g.Flip("any order", 0.2)
          ? g.Real("ord", 0.25, kHighestOrder, 2) *
                (g.Flip("negative") ? -1 : 1)
          : g.OneOf("ord", {2.0, 1.0, 0.0, HUGE_VAL, -HUGE_VAL, 3.0, -1.0});
  const bool has_identity = ord >= 0 && std::isfinite(ord);
  g.Input("self", g.Shape("self", {.min_size = has_identity ? 0 : 1}),
          {.dtype = g.Breaks(kNormOfIntegers) ? DType::kInt64 : g.dtype()});
  g.Set("ord", ord);
  const Dims dims = AlongArg(g, Along::kOptionalDims);
  if (!has_identity) MaybeEmptySelf(g, dims, kNormOfNothing, kNormOfNothing);
  g.BoolArg("keepdim");
  if (g.dtype() == DType::kFloat64 && g.Breaks(kNormNarrows)) {
    g.Set("dtype", DType::kFloat32);
  } else if (g.dtype() != DType::kComplex32) {
    ResultDTypeArg(
        g, {g.dtype(), Widest(g.dtype()), Promote(g.dtype(), DType::kFloat32)});
  }
}

// A root of order p divides relative errors by p, and the rounding of 1/p
// counts as often as the result has digits.
Formula VectorNormScale(const ScaleInputs& in) {
  const double order = std::abs(in.c.Get("ord", 2.0));
  if (order == 0 || order == 1 || order == 2 || std::isinf(order))
    return Result();
  return Result() * (Abs(Call("log", {Result()})) + (1 + 1 / order));
}

const Family kStatisticsFamily([] {
  const DTypes dtypes = kInexact | kComplexHalf;
  for (const std::string name : {"var", "var_mean", "std", "std_mean"}) {
    Semantics semantics = Dispersion(
        name.starts_with("var") ? Spread::kVariance : Spread::kDeviation);
    Define(name, dtypes, Var, semantics);
    semantics.slicings = AcrossOtherDims;
    Define(name + ".dim", dtypes, VarDim, semantics);
    Define(name + ".correction", dtypes, VarCorrection, semantics);
  }
  Define("prims::var", kInexact, PrimsVar,
         Dispersion(Spread::kVariance, "inp", "dims"));
  Define("linalg_vector_norm", dtypes, VectorNorm,
         {.accuracy = Smooth(kHighestOrder, VectorNormScale, ReducedTerms),
          .slicings = AcrossOtherDims});
});

}  // namespace
}  // namespace opsieve
