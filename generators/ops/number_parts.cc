// Operators that take a number apart or classify it: rounding, signs, complex
// parts and predicates.

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

const Rule kFrexpOfInteger("frexp_of_integer", "RuntimeError",
                           "only supports floating-point dtypes",
                           Binds::kLibTorch);

void RoundToDecimals(Gen& g) {
  Unary()(g);
  g.IntArg("decimals", -4, 6);
}

// Rounds self * 10^decimals, so a product that is rounded onto or across a tie
// moves the result by a whole step.
Accuracy ScaledRounding() { return Smooth(2); }

void NanToNum(Gen& g) {
  Unary()(g);
  for (const char* name : {"nan", "posinf", "neginf"}) {
    if (g.Given(name)) g.RealArg(name, -100, 100);
  }
}

Semantics Frexp() {
  Semantics semantics = Elementwise(Exact());
  // C leaves the exponent of an infinity or a NaN unspecified.
  semantics.compare = [](const Case&, size_t output) {
    return output == 0 ? Compare::kValues : Compare::kShape;
  };
  semantics.invariants = [](const Case&) -> std::vector<Invariant> {
    // In two steps, as 2 to the largest exponent is not a float64.
    const Formula half = Call("floor", {Tested(1) / 2.0});
    const Formula product =
        Tested(0) * Call("exp2", {half}) * Call("exp2", {Tested(1) - half});
    return {{"mantissa * 2^exponent is self",
             Call("ge.Tensor", {Call("eq.Tensor", {product, Arg("self")}),
                                Call("isfinite", {Arg("self")})})}};
  };
  return semantics;
}

const Family kNumberPartsFamily([] {
  const Unary real = {.refusal = kNoComplex};
  const Unary number = {.refusal = kNoBool};
  DefineUnary({"ceil", "floor", "trunc", "fix"}, kReals, Exact(), real);
  DefineUnary({"round"}, kReals, Exact());
  DefineUnary({"round.decimals", "special_round"}, kFloats, ScaledRounding(),
              RoundToDecimals);
  DefineUnary({"frac"}, kFloats, Exact());
  Define("frexp.Tensor", kFloats,
         Unary{.refusal = {&kFrexpOfInteger, kIntegers}}, Frexp());

  DefineUnary({"neg", "negative"}, kNumbers | kComplexHalf, Exact(), number);
  DefineUnary({"positive"}, kNumbers | kComplexHalf, Exact(), number);
  DefineUnary({"abs", "absolute"}, kNumbers | kComplexHalf, Rounded());
  DefineUnary({"sign", "signbit"}, kOrdered, Exact(), real);
  DefineUnary({"sgn"}, kEveryDType, Rounded());
  DefineUnary({"angle"}, kAllDTypes, Rounded());
  Define("conj_physical", kEveryDType, Unary(),
         {.slicings = Pointwise, .may_alias = true});

  DefineUnary({"isnan", "isinf", "isfinite", "isreal"}, kEveryDType, Exact());
  DefineUnary({"isposinf", "isneginf"}, kOrdered, Exact(), real);
  DefineUnary({"nan_to_num"}, kAllDTypes, Exact(), NanToNum);
});

}  // namespace
}  // namespace opsieve::elementwise
