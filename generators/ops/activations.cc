// Activation functions.

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

const Rule kUnknownApproximation(
    "unknown_approximation", "RuntimeError",
    "approximate argument must be either none or tanh");
const Rule kNegativeLambda("negative_lambda", "RuntimeError",
                           "lambda must be in range");
const Rule kZeroAlpha("celu_zero_alpha", "RuntimeError", "alpha cannot be 0");
const Rule kNegativeUnsignedLimit("negative_unsigned_limit", "RuntimeError",
                                  "unsigned type with negative limits",
                                  Binds::kLibTorch);
const Rule kSlopeCount("prelu_slope_count", "RuntimeError",
                       "Mismatch of parameter numbers");
const Rule kSlopeRank("prelu_slope_rank", "RuntimeError",
                      "to be a scalar or 1D tensor");
const Rule kSlopeDType("prelu_slope_dtype", "RuntimeError",
                       "Type promoting not supported", Binds::kLibTorch);

void Gelu(Gen& g) {
  Unary()(g);
  g.Set("approximate", g.Breaks(kUnknownApproximation)
                           ? "erf"
                           : g.OneOf("approximate", {"none", "tanh"}));
}

void Hardshrink(Gen& g) {
  Unary()(g);
  g.RealArg("lambd", 0, 4, 0.5);
}

void Softshrink(Gen& g) {
  Unary()(g);
  g.Set("lambd", g.Breaks(kNegativeLambda) ? -0.5 : g.Real("lambd", 0, 4, 0.5));
}

void Hardtanh(Gen& g) {
  Unary{.refusal = kNoBool}(g);
  if (IsFloat(g.dtype())) {
    g.RealArg("max_val", g.RealArg("min_val", -6, 6, -1), 6, 1);
  } else if (g.dtype() == DType::kUInt8 && g.Breaks(kNegativeUnsignedLimit)) {
    g.Set("min_val", int64_t{-1});
  } else {
    const int64_t lowest = g.dtype() == DType::kUInt8 ? 0 : -6;
    g.IntArg("max_val", g.IntArg("min_val", lowest, 6, -1), 6, 1);
  }
}

void Threshold(Gen& g) {
  Unary()(g);
  g.ScalarArg("threshold", g.dtype(), 0);
  g.ScalarArg("value", g.dtype());
}

void LeakyRelu(Gen& g) {
  Unary()(g);
  g.RealArg("negative_slope", -2, 2, 0.01);
}

double NonZero(Gen& g, std::string_view name, double bound) {
  const double value = g.Real(name, -bound, bound, 1);
  return value == 0 ? 1 : value;
}

void Elu(Gen& g) {
  Unary()(g);
  for (const char* name : {"alpha", "scale", "input_scale"})
    g.RealArg(name, -3, 3, 1);
}

void Celu(Gen& g) {
  Unary()(g);
  g.Set("alpha", g.Breaks(kZeroAlpha) ? 0 : NonZero(g, "alpha", 3));
}

// With a negative rate the exponential grows, and may overflow before alpha
// scales it down.
Formula NegativeRateScale(const ScaleInputs& in) {
  const Formula negative = Call("clamp_max", {Arg("self"), 0.0});
  const Formula exponent = in.c.Find("input_scale")
                               ? negative * Arg("input_scale")
                           : in.c.Find("alpha") ? negative / Arg("alpha")
                                                : negative;
  return Call("exp", {exponent}) * Call("gt.Scalar", {exponent, 80.0});
}

void Softplus(Gen& g) {
  Unary()(g);
  g.Set("beta", NonZero(g, "beta", 5));
  g.RealArg("threshold", -5, 40, 20);
}

void Prelu(Gen& g) {
  const Dims sizes = g.Input("self", g.Shape("self")).sizes;
  const int64_t channels = sizes.size() > 1 ? sizes[1] : 1;
  Dims slopes = {g.Flip("one slope", 0.3) ? 1 : channels};
  if (slopes[0] == 1 && g.Flip("0-d weight")) slopes.clear();
  if (!sizes.empty() && g.Breaks(kSlopeCount)) slopes = {channels + 2};
  if (g.Breaks(kSlopeRank)) slopes = {1, 1};
  g.Input(
      "weight", slopes,
      {.dtype = g.Breaks(kSlopeDType) ? OtherDType(g, "weight") : g.dtype()});
}

std::vector<Slicing> PreluSlicings(const Case& c) {
  std::vector<Slicing> slicings;
  for (int64_t dim = 0; dim < c.tensor("self").rank(); ++dim) {
    slicings.push_back({{{"self", dim}}, dim});
    if (dim == 1) slicings.back().arguments.emplace_back("weight", 0);
  }
  return slicings;
}

const Family kActivationsFamily([] {
  // self times a gate that is accurate only in absolute terms.
  const Accuracy gated = Smooth(1, AsLargeAs("self"));
  DefineUnary({"relu", "relu6"}, kReals, Exact(), Unary{.refusal = kNoBool});
  DefineUnary({"hardtanh"}, kReals, Exact(), Hardtanh);
  // A threshold may be rounded to the dtype before the comparison, or not.
  DefineUnary({"threshold"}, kReals, Rounded(), Threshold);
  DefineUnary({"hardshrink"}, kFloats, Rounded(), Hardshrink);
  DefineUnary({"softshrink"}, kFloats, gated, Softshrink);
  DefineUnary({"leaky_relu"}, kFloats, Rounded(), LeakyRelu);
  Define("prelu", kFloats, Prelu,
         {.accuracy = Rounded(), .slicings = PreluSlicings});
  DefineUnary({"hardswish"}, kFloats, gated);
  DefineUnary({"gelu"}, kFloats, gated, Gelu);
  DefineUnary({"hardsigmoid", "selu", "log_sigmoid"}, kFloats, Smooth());
  DefineUnary({"elu"}, kFloats, Smooth(1, NegativeRateScale), Elu);
  DefineUnary({"celu"}, kFloats, Smooth(1, NegativeRateScale), Celu);
  DefineUnary({"softplus"}, kFloats, Smooth(), Softplus);
  DefineUnary({"silu"}, kInexact, gated);
  DefineUnary({"mish"}, kFloats, gated);
});

}  // namespace
}  // namespace opsieve::elementwise
