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

// The larger operand plus a logarithm, which may cancel it.
Accuracy LogOfSum() { return Smooth(0, AtLeast(1)); }

void DefineFromParts(const char* name, const char* left, const char* right,
                     Accuracy accuracy) {
  DefineBinary({{name}}, kFloats - DTypes{DType::kBFloat16},
               std::move(accuracy),
               {.left = left,
                .right = right,
                .refusal = {&kIntegerParts, kIntegers},
                .mixed = &kMixedParts});
}

const Family kFamily([] {
  DefineBinary({{"atan2", "arctan2"}}, kOrdered, Smooth());
  DefineBinary({{"hypot"}}, kFloats, Rounded());
  DefineBinary({{"copysign.Tensor"}, {"copysign.Scalar"}}, kOrdered, Exact());
  DefineBinary({{"nextafter"}}, kFloats, Exact());
  DefineBinary({{"logaddexp"}}, kInexact, LogOfSum());
  DefineBinary({{"logaddexp2"}}, kFloats, LogOfSum());
  DefineBinary({{"xlogy.Tensor", "special_xlogy", "special_xlog1py"},
                {"xlogy.Scalar_Other", "special_xlogy.other_scalar",
                 "special_xlog1py.other_scalar"},
                {"xlogy.Scalar_Self", "special_xlogy.self_scalar",
                 "special_xlog1py.self_scalar"}},
               kOrdered, Smooth(), {.right_bounds = Mostly({0, INFINITY})});
  Define("ldexp.Tensor", kNumbers, Ldexp, Elementwise(Smooth()));
  DefineFromParts("complex", "real", "imag", Exact());
  DefineFromParts("polar", "abs", "angle", Smooth());
});

}  // namespace
}  // namespace opsieve::elementwise
