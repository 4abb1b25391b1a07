// Softmax and its logarithm.

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve {
namespace {

const Rule kHalfToFloat("half_to_float_on_cpu", "RuntimeError",
                        "half to float conversion is not supported on CPU",
                        Binds::kLibTorch);

void Softmax(Gen& g) {
  const Dims sizes = g.Shape("self");
  g.Input("self", sizes);
  DimArg(g, "dim", std::ssize(sizes));
  g.Set("half_to_float",
        g.dtype() == DType::kFloat16 && g.Breaks(kHalfToFloat));
}

Semantics OverOneDim(Magnitude magnitude) {
  return {.accuracy = Smooth(1, std::move(magnitude),
                             [](const Case& c) { return ReducedCount(c); }),
          .slicings = AcrossOtherDims};
}

const Family kFamily([] {
  Define("_softmax", kFloats, Softmax, OverOneDim(nullptr));
  Define("_log_softmax", kFloats, Softmax,
         OverOneDim([](const ScaleInputs&) { return Abs(Result()) + 1.0; }));
});

}  // namespace
}  // namespace opsieve
