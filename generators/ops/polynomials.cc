// Orthogonal polynomials of degree n at x.

#include <cmath>

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

constexpr double kHighestDegree = 24;

std::optional<Range> Degrees(Gen& g, const Slot& slot) {
  if (slot.own == DType::kBool) return std::nullopt;
  return Range{0, g.Flip("high degree", 0.15) ? kHighestDegree : 4};
}

// The steps of the recurrence.
double Steps(const Case& c) {
  const Tensor* n = c.Find<Tensor>("n");
  if (n != nullptr)
    return 1 + (n->fill.range ? n->fill.range->high : kHighestDegree);
  return 1 + AsDouble(ToNumber(*c.Find("n")).value_or(0.0));
}

// The error scale is steps^power, plus the last step's products before they are
// divided. A recurrence that overflows meets Inf - Inf, so there it is
// infinite.
Accuracy Recurrence(int power) {
  const auto magnitude = [power](const ScaleInputs& in) {
    return Call("nan_to_num", {Abs(Result()), HUGE_VAL, HUGE_VAL}) *
               (2 * in.terms) +
           std::pow(in.terms, power);
  };
  return Smooth(0, magnitude, Steps);
}

void DefinePolynomial(const std::string& family, Range interval, int power) {
  const std::string name = "special_" + family;
  DefineBinary({{name}, {name + ".n_scalar"}, {name + ".x_scalar"}}, kWideReals,
               Recurrence(power),
               {.left = "x",
                .right = "n",
                .left_bounds = Mostly(interval),
                .right_bounds = Degrees});
}

const Family kPolynomialsFamily([] {
  for (const std::string kind : {"t", "u", "v", "w"}) {
    DefinePolynomial("chebyshev_polynomial_" + kind, {-1, 1}, 1);
    // Rounding 2x - 1 moves x by an absolute amount, where slopes are steep.
    DefinePolynomial("shifted_chebyshev_polynomial_" + kind, {0, 1}, 3);
  }
  DefinePolynomial("legendre_polynomial_p", {-1, 1}, 0);
  DefinePolynomial("laguerre_polynomial_l", {0, 20}, 1);
  DefinePolynomial("hermite_polynomial_h", {-5, 5}, 0);
  DefinePolynomial("hermite_polynomial_he", {-5, 5}, 0);
});

}  // namespace
}  // namespace opsieve::elementwise
