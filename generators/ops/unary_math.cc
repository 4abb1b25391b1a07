// Elementary functions of one tensor. Integers give floats.

#include <cmath>
#include <numbers>
#include <utility>

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

void DefineFunction(const Names& names, Bounds bounds = nullptr) {
  DefineUnary(names, kAllDTypes, Smooth(), Unary{.bounds = std::move(bounds)});
}

void Logit(Gen& g) {
  Unary{.bounds = Mostly({0, 1})}(g);
  if (g.Given("eps")) g.RealArg("eps", 0, 0.5, 0.125);
}

// The logarithm of a rounded quotient. Where self is clamped, the rounding of
// 1 - eps comes on top, divided by eps.
Formula LogitScale(const ScaleInputs& in) {
  const double eps = in.c.Get("eps", 0.0);
  if (eps <= 0) return 1.0;
  return Call("ge.Scalar", {Arg("self"), 1 - 2 * eps}) / eps + 1.0;
}

// Rounding pi * self moves the sine by an amount that the division undoes. A
// complex sine may also overflow before it is divided.
Formula SincScale(const ScaleInputs&) {
  return Abs(Result()) * SizeOf("self") * std::numbers::pi + 1.0;
}

const Family kUnaryMathFamily([] {
  DefineFunction({"sin", "cos", "tan", "sinh", "cosh", "tanh"});
  DefineFunction({"atan", "arctan", "asinh", "arcsinh"});
  DefineFunction({"asin", "arcsin", "acos", "arccos", "atanh", "arctanh"},
                 Mostly({-1, 1}));
  DefineFunction({"acosh", "arccosh"}, Mostly({1, INFINITY}));
  DefineFunction({"exp", "exp2", "special_exp2", "expm1", "special_expm1"});
  DefineFunction({"sqrt", "rsqrt", "log", "log2", "log10"},
                 Mostly(kNonNegative));
  DefineFunction({"log1p", "special_log1p"}, Mostly({-1, INFINITY}));
  DefineFunction({"sigmoid", "special_expit"});

  DefineUnary({"sinc", "special_sinc"}, kAllDTypes, Smooth(1, SincScale));
  DefineUnary({"reciprocal", "square"}, kAllDTypes, Rounded());
  DefineUnary({"deg2rad", "rad2deg"}, kOrdered, Rounded(),
              Unary{.refusal = kNoComplex});

  DefineUnary({"logit", "special_logit"}, kOrdered,
              Stepwise(Smooth(0, LogitScale)), Logit);
});

}  // namespace
}  // namespace opsieve::elementwise
