// Elementwise operators of two tensors, which broadcast and promote.

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve {
namespace {

const Rule kNoBroadcast("sizes_do_not_broadcast", "RuntimeError",
                        "must match the size of tensor");
const Rule kFractionalAlpha("fractional_alpha_for_integers", "RuntimeError",
                            "alpha must not be a floating point number",
                            Binds::kLibTorch);

// Sets "self" and "other", the latter perhaps with another of `dtypes`. Returns
// the dtype that they promote to.
DType Operands(Gen& g, DTypes dtypes) {
  const Dims full = g.Shape("self");
  const Tensor self = g.Input("self", g.form() == Form::kInPlace
                                          ? full
                                          : BroadcastFrom(g, "self", full));
  const Dims sizes = HasSizeOtherThanOne(self.sizes) && g.Breaks(kNoBroadcast)
                         ? Unbroadcastable(g, self.sizes)
                         : BroadcastFrom(g, "other", full);
  const bool mixed =
      g.domain().named.contains("other") || g.Flip("mixed dtypes", 0.15);
  const DType dtype =
      mixed && g.valid() ? g.PickDType("other", dtypes) : g.dtype();
  return ResultType(self, g.Input("other", sizes, {.dtype = dtype}));
}

void DefineBinary(const char* name, DTypes dtypes, Accuracy accuracy) {
  Define(name, dtypes, [=](Gen& g) { Operands(g, dtypes); },
         {.accuracy = std::move(accuracy), .slicings = Pointwise});
}

void DefineWithAlpha(const char* name, DTypes dtypes, Accuracy accuracy) {
  const auto generate = [=](Gen& g) {
    const DType result = Operands(g, dtypes);
    if (!IsInexact(result) && g.Breaks(kFractionalAlpha)) {
      g.Set("alpha", 1.5);
    } else {
      g.ScalarArg("alpha", result);
    }
  };
  Define(name, dtypes, generate,
         {.accuracy = std::move(accuracy), .slicings = Pointwise});
}

Accuracy SumOfTwo() {
  Accuracy accuracy = SumOfProducts(2);
  accuracy.magnitude = [](const ScaleInputs& in) {
    return Abs(Arg("self")) +
           Abs(Arg("other")) * (in.c.Find("alpha") ? Abs(Arg("alpha")) : 1.0);
  };
  return accuracy;
}

const Family kFamily([] {
  DefineWithAlpha("add.Tensor", kAllDTypes, SumOfTwo());
  DefineWithAlpha("sub.Tensor", kNumbers, SumOfTwo());
  DefineBinary("mul.Tensor", kAllDTypes, Rounded());
  DefineBinary("div.Tensor", kAllDTypes, Rounded());
  DefineBinary("minimum", kReals | kBools, Exact());
});

}  // namespace
}  // namespace opsieve
