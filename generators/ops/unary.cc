// Elementwise operators of one tensor.

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve {
namespace {

const Rule kNegatedBool("negated_bool", "RuntimeError",
                        "on a bool tensor is not supported", Binds::kLibTorch);
const Rule kUnknownApproximation(
    "unknown_approximation", "RuntimeError",
    "approximate argument must be either none or tanh");

void Unary(Gen& g) { g.Input("self", g.Shape("self")); }

void Neg(Gen& g) {
  g.Input("self", g.Shape("self"),
          {.dtype = g.Breaks(kNegatedBool) ? DType::kBool : g.dtype()});
}

void Hardshrink(Gen& g) {
  Unary(g);
  g.RealArg("lambd", 0, 4, 0.5);
}

void Gelu(Gen& g) {
  Unary(g);
  g.Set("approximate", g.Breaks(kUnknownApproximation)
                           ? "erf"
                           : g.OneOf("approximate", {"none", "tanh"}));
}

Semantics Elementwise(Accuracy accuracy) {
  return {.accuracy = std::move(accuracy), .slicings = Pointwise};
}

const Family kFamily([] {
  for (const char* name : {"sqrt", "rsqrt", "exp", "sin", "cos"}) {
    Define(name, kAllDTypes, Unary, Elementwise(Smooth()));
  }
  Define("neg", kNumbers, Neg, Elementwise(Exact()));
  Define("hardshrink", kFloats, Hardshrink, Elementwise(Rounded()));
  Define("hardswish", kFloats, Unary,
         Elementwise(Smooth(1, AsLargeAs("self"))));
  Define("hardsigmoid", kFloats, Unary, Elementwise(Smooth()));
  Define("gelu", kFloats, Gelu, Elementwise(Smooth(1, AsLargeAs("self"))));
});

}  // namespace
}  // namespace opsieve
