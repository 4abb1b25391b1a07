// Elementary functions of one tensor. Integers give floats.

#include <cmath>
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

const Family kFamily([] {
  DefineFunction({"sin", "cos", "tan", "sinh", "cosh", "tanh"});
  DefineFunction({"atan", "arctan", "asinh", "arcsinh"});
  DefineFunction({"asin", "arcsin", "acos", "arccos", "atanh", "arctanh"},
                 Mostly({-1, 1}));
  DefineFunction({"acosh", "arccosh"}, Mostly({1, INFINITY}));
  DefineFunction({"exp", "exp2", "special_exp2", "expm1", "special_expm1"});
  DefineFunction({"sqrt", "rsqrt", "log", "log2", "log10"},
                 Mostly({0, INFINITY}));
  DefineFunction({"log1p", "special_log1p"}, Mostly({-1, INFINITY}));
  DefineFunction({"sigmoid", "special_expit"});
  DefineUnary({"sinc", "special_sinc"}, kAllDTypes, Smooth(1));
  DefineUnary({"reciprocal", "square"}, kAllDTypes, Rounded());
  DefineUnary({"deg2rad", "rad2deg"}, kOrdered, Rounded(),
              Unary{.refusal = kNoComplex});
  // The logarithm of a rounded quotient, which is near 1 where the result is 0.
  DefineUnary({"logit", "special_logit"}, kOrdered,
              Stepwise(Smooth(0, AtLeast(1))), Logit);
});

}  // namespace
}  // namespace opsieve::elementwise
