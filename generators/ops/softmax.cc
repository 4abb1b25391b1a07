// Softmax and its logarithm.

#include "generators/ops/reducing.h"

namespace opsieve {
namespace {

const Rule kHalfToFloat("half_to_float_on_cpu", "RuntimeError",
                        "half to float conversion is not supported on CPU",
                        Binds::kLibTorch);

void Softmax(Gen& g) {
  SelfAlong(g, Along::kDim, g.dtype());
  g.Set("half_to_float",
        g.dtype() == DType::kFloat16 && g.Breaks(kHalfToFloat));
}

// Integers are welcome once they are cast.
void CastingSoftmax(Gen& g) {
  SelfAlong(g, Along::kDim, g.dtype());
  if (IsFloat(g.dtype())) {
    ResultDTypeArg(g, kFloats);
  } else {
    g.Set("dtype", g.PickDType("dtype", kFloats));
  }
}

Semantics OfSoftmax(Magnitude magnitude) {
  return {.accuracy = Smooth(1, std::move(magnitude), ReducedTerms),
          .slicings = AcrossOtherDims};
}

const Family kSoftmaxFamily([] {
  const Semantics plain = OfSoftmax(nullptr);
  const Semantics logarithm =
      OfSoftmax([](const ScaleInputs&) { return Abs(Result()) + 1.0; });
  Define("_softmax", kFloats, Softmax, plain);
  Define("_log_softmax", kFloats, Softmax, logarithm);
  Define("softmax.int", kReals | kBools, CastingSoftmax, plain);
  Define("log_softmax.int", kReals | kBools, CastingSoftmax, logarithm);
});

}  // namespace
}  // namespace opsieve
