// Elementary functions of two operands.

#include <cmath>
#include <utility>

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

const Rule kMixedParts("complex_mixed_parts", "RuntimeError",
                       "Expected object of scalar type", Binds::kLibTorch);
const Rule kIntegerParts("complex_integer_parts", "RuntimeError",
                         "Expected both inputs to be Half, Float or Double",
                         Binds::kLibTorch);

void NextAfter(Gen& g) {
  Operands operands(g, kFloats);
  operands.AddTensor("self");
  operands.AddTensor("other");
}

// The exponents are documented as integers, typically.
void Ldexp(Gen& g) {
  Operands operands(g, kAllDTypes);
  operands.AddTensor("self");
  if (g.Flip("any exponents", 0.3)) {
    operands.AddTensor("other", nullptr, kReals);
  } else {
    operands.AddFixed("other", {.dtype = g.PickDType("other", kIntegers)});
  }
}

Bounds Within(Range range) {
  return [range](Gen&, const Slot&) { return range; };
}

void DefineFromParts(const char* name, Accuracy accuracy, Binary binary) {
  binary.refusal = {&kIntegerParts, kIntegers};
  binary.mixed = &kMixedParts;
  DefineBinary({{name}}, kFloats - DTypes{DType::kBFloat16},
               std::move(accuracy), binary);
}

const Family kBinaryMathFamily([] {
  DefineBinary({{"atan2", "arctan2"}}, kOrdered, Smooth());
  DefineBinary({{"hypot"}}, kFloats, Rounded());
  DefineBinary({{"copysign.Tensor"}, {"copysign.Scalar"}}, kOrdered, Exact());
  Define("nextafter", kFloats, NextAfter,
         {.slicings = Pointwise,
          .no_gradient = "it moves by less than any finite difference"});
  // The larger operand plus a logarithm, which may cancel it.
  DefineBinary({{"logaddexp"}}, kInexact, Smooth(0, AtLeast(1)));
  DefineBinary({{"logaddexp2"}}, kFloats, Smooth(0, AtLeast(1)));
  DefineBinary({{"xlogy.Tensor", "special_xlogy", "special_xlog1py"},
                {"xlogy.Scalar_Other", "special_xlogy.other_scalar",
                 "special_xlog1py.other_scalar"},
                {"xlogy.Scalar_Self", "special_xlogy.self_scalar",
                 "special_xlog1py.self_scalar"}},
               kOrdered, Smooth(), {.right_bounds = Mostly(kNonNegative)});
  Define("ldexp.Tensor", kNumbers, Ldexp, Elementwise(Smooth()));
  DefineFromParts("complex", Exact(), {.left = "real", .right = "imag"});
  // Undefined for a negative or NaN length, and for an infinite angle.
  DefineFromParts("polar", Smooth(),
                  {.left = "abs",
                   .right = "angle",
                   .left_bounds = Within(kNonNegative),
                   .right_bounds = Within({-1e4, 1e4})});
});

}  // namespace
}  // namespace opsieve::elementwise
