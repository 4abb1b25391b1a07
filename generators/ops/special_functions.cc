// The error and gamma functions, and their kin in torch.special.

#include <cmath>

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

const Rule kNegativeOrder("polygamma_negative_order", "RuntimeError",
                          "does not support negative n");
const Rule kNoDimensions("mvlgamma_no_dimensions", "RuntimeError",
                         "p has to be greater than or equal to 1");

// About as many as matter in a series or continued fraction.
constexpr double kSeriesTerms = 16;

void Polygamma(Gen& g) {
  g.Set("n", g.Breaks(kNegativeOrder) ? -1 : g.Int("n", 0, 8));
  Unary{.bounds = Mostly(kNonNegative)}(g);
}

void Mvlgamma(Gen& g) {
  const int64_t p = g.Int("p", 1, 6, 1);
  // Undefined unless every element is above (p - 1) / 2.
  const auto bounds = [p](Gen&, const Slot& slot) {
    const double edge = static_cast<double>(p - 1) / 2;
    return IsFloat(slot.own) ? Range{edge + 0.125, 1000}
                             : Range{std::floor(edge) + 1, 100};
  };
  Unary{.bounds = bounds}(g);
  g.Set("p", g.Breaks(kNoDimensions) ? 0 : p);
}

// A sum of p log-gammas, which may cancel each other and the constant term.
Accuracy SumOfLogGammas() {
  return Stepwise(Smooth(
      0, [](const ScaleInputs& in) { return in.terms * in.terms; },
      [](const Case& c) { return c.Get<int64_t>("p", 1); }));
}

// The result is at most 1, but comes from the exponential of a sum that holds
// lgamma(self), which grows as self nears 0.
Formula IncompleteGammaScale(const ScaleInputs&) {
  return Abs(Call("log", {SizeOf("self")})) + 1.0;
}

const Family kSpecialFunctionsFamily([] {
  const Unary positive = {.bounds = Mostly(kNonNegative)};
  DefineUnary({"erf", "special_erf", "erfc", "special_erfc"}, kOrdered,
              Smooth());
  DefineUnary({"erfinv", "special_erfinv"}, kOrdered, Smooth(),
              Unary{.bounds = Mostly({-1, 1})});
  DefineUnary({"special_erfcx"}, kWideReals, Smooth());
  // Below 1 it is the log of a rounded number, whose relative error becomes an
  // absolute one.
  DefineUnary({"special_log_ndtr"}, kWideReals,
              Smooth(0, [](const ScaleInputs&) {
                return Abs(Result()) + Call("lt.Scalar", {Arg("self"), 1.0});
              }));
  // (1 + erf) / 2, as in gelu.
  DefineUnary({"special_ndtr"}, kOrdered, Smooth(0, AtLeast(1)));
  DefineUnary({"special_ndtri"}, kWideReals, Smooth(),
              Unary{.bounds = Mostly({0, 1})});
  DefineUnary({"special_entr"}, kOrdered, Smooth(), positive);

  // x log x overflows before the result does.
  DefineUnary({"lgamma", "special_gammaln", "digamma", "special_digamma",
               "special_psi"},
              kOrdered, Smooth(2), positive);
  // Its series holds powers of x that are higher than the result's.
  DefineUnary({"polygamma", "special_polygamma"}, kOrdered, Smooth(6),
              Polygamma);
  DefineUnary({"mvlgamma", "special_multigammaln"}, kReals, SumOfLogGammas(),
              Mvlgamma);
  DefineBinary(
      {{"igamma", "special_gammainc", "igammac", "special_gammaincc"}}, kFloats,
      Smooth(1, IncompleteGammaScale, [](const Case&) { return kSeriesTerms; }),
      {.left_bounds = Mostly(kNonNegative),
       .right_bounds = Mostly(kNonNegative)});
  DefineBinary({{"special_zeta"},
                {"special_zeta.other_scalar"},
                {"special_zeta.self_scalar"}},
               kWideReals, Smooth(),
               {.left_bounds = Mostly({1, INFINITY}),
                .right_bounds = Mostly(kNonNegative)});
});

}  // namespace
}  // namespace opsieve::elementwise
