// Bessel functions, and the Airy function.

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

// A wave's amplitude times its phase, whose rounding shifts the wave.
Formula WaveScale(const ScaleInputs&) { return Sqrt(SizeOf("self")); }

// Likewise below 0. From there to about 2, two series of that size cancel.
Formula AiryScale(const ScaleInputs&) {
  return Call("lt.Scalar", {Arg("x") * 1.0, 2.5}) *
         Call("pow.Tensor_Scalar", {SizeOf("x") + 1.0, 1.25});
}

// A growing exponential, which is scaled down afterwards.
Formula GrowthScale(const ScaleInputs&) {
  return Call("expm1", {SizeOf("self")});
}

const Family kBesselFamily([] {
  const Unary moderate = {.bounds = Mostly({-80, 80})};
  const Unary positive = {.bounds = Mostly(kNonNegative)};
  DefineUnary({"special_bessel_j0", "special_bessel_j1"}, kWideReals,
              Smooth(0, WaveScale));
  DefineUnary({"special_bessel_y0", "special_bessel_y1"}, kWideReals,
              Smooth(0, WaveScale), positive);
  DefineUnary({"special_spherical_bessel_j0"}, kWideReals, Smooth(),
              Unary{.name = "x"});
  DefineUnary({"special_airy_ai"}, kWideReals, Smooth(2, AiryScale),
              Unary{.name = "x"});

  DefineUnary({"i0", "special_i0", "special_i1"}, kOrdered,
              Smooth(0, GrowthScale), moderate);
  DefineUnary({"special_modified_bessel_i0", "special_modified_bessel_i1"},
              kWideReals, Smooth(0, GrowthScale), moderate);
  DefineUnary({"special_i0e", "special_i1e"}, kOrdered, Smooth());
  DefineUnary({"special_modified_bessel_k0", "special_modified_bessel_k1"},
              kWideReals, Smooth(1), positive);
  DefineUnary({"special_scaled_modified_bessel_k0",
               "special_scaled_modified_bessel_k1"},
              kWideReals, Smooth(1),
              Unary{.name = "x", .bounds = positive.bounds});
});

}  // namespace
}  // namespace opsieve::elementwise
