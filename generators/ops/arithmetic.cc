// Sums, products, quotients and powers of two operands.

#include <algorithm>

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

const Rule kFractionalAlpha("fractional_alpha_for_integers", "RuntimeError",
                            "alpha must not be a floating point number",
                            Binds::kLibTorch);
const Rule kComplexAlpha("complex_alpha_for_reals", "RuntimeError",
                         "alpha must not be a complex number",
                         Binds::kLibTorch);
const Rule kBoolAlpha("bool_alpha_for_numbers", "RuntimeError",
                      "Boolean alpha only supported for Boolean results",
                      Binds::kLibTorch);
const Rule kZeroDivisor("integer_zero_divisor", "RuntimeError",
                        "ZeroDivisionError", Binds::kLibTorch);
const Rule kUnknownRounding("unknown_rounding_mode", "RuntimeError",
                            "expected rounding_mode to be one of");
const Rule kNegativePower("negative_integer_power", "RuntimeError",
                          "Integers to negative integer powers");

void Alpha(Gen& g, DType promoted) {
  if (!IsInexact(promoted) && g.Breaks(kFractionalAlpha)) {
    g.Set("alpha", 1.5);
  } else if (IsFloat(promoted) && g.Breaks(kComplexAlpha)) {
    g.Set("alpha", Complex(1, 1));
  } else if (promoted != DType::kBool && g.Breaks(kBoolAlpha)) {
    g.Set("alpha", true);
  } else {
    g.ScalarArg("alpha", promoted);
  }
}

Accuracy ScaledSum(const char* plain, const char* scaled) {
  return SumOfProducts(2, nullptr, [=](const ScaleInputs& in) {
    return SizeOf(plain) +
           SizeOf(scaled) * (in.c.Find("alpha") ? SizeOf("alpha") : 1.0);
  });
}

// Integers that are not 0, in their own dtype or in the promoted one.
std::optional<Range> Divisors(Gen& g, const Slot& slot) {
  if (IsInexact(slot.promoted)) return std::nullopt;
  if (slot.computes && g.Breaks(kZeroDivisor)) return Range{0, 0};
  const DTypeInfo& own = Info(slot.own);
  const DTypeInfo& promoted = Info(slot.promoted);
  const int64_t bound = g.Flip("large divisors", 0.2) ? INT64_MAX : 9;
  const auto low = static_cast<double>(
      std::max({own.min_integer, promoted.min_integer, -bound}));
  const auto high = static_cast<double>(
      std::min({own.max_integer, promoted.max_integer, bound}));
  return low < 0 && g.Flip("negative divisors") ? Range{low, -1}
                                                : Range{1, high};
}

void RoundingMode(Gen& g, DType) {
  if (g.Breaks(kUnknownRounding)) {
    g.Set("rounding_mode", "round");
  } else if (!g.valid() || g.Given("rounding_mode", 0.85)) {
    // A true division would take a zero divisor.
    g.Set("rounding_mode", g.OneOf("rounding_mode", {"floor", "trunc"}));
  } else {
    g.Set("rounding_mode", None());
  }
}

// A quotient just beside a whole number may be rounded onto it, which moves the
// result by 1.
Accuracy WholeQuotient() {
  const auto magnitude = [](const ScaleInputs& in) {
    const Formula quotient = SizeOf("self") / SizeOf("other");
    const Formula gap = Abs(quotient - Call("round", {quotient}));
    return Call("gt.Scalar", {gap, 0.0}) *
           Call("le.Tensor", {gap, quotient * (4 * in.roundoff)}) *
           (1 / (8 * in.roundoff));
  };
  return Stepwise(
      {.kind = AccuracyClass::kAccumulated, .magnitude = magnitude});
}

void PowOfScalar(Gen& g) {
  Operands operands(g, kNumbers);
  operands.AddTensor("self");
  if (!IsInexact(g.dtype()) && g.Breaks(kNegativePower)) {
    g.Set("exponent", int64_t{-1});
  } else if (IsInexact(g.dtype()) && g.Flip("has a kernel of its own", 0.4)) {
    g.Set("exponent", g.OneOf("exponent", {2.0, 3.0, 0.5, -0.5, -1.0, -2.0}));
  } else {
    operands.AddScalar("exponent", [](Gen&, const Slot& slot) {
      return IsInexact(slot.promoted) ? std::nullopt
                                      : std::optional(Range{0, 70});
    });
  }
}

const Family kArithmeticFamily([] {
  DefineBinary({{"add.Tensor"}, {"add.Scalar"}}, kEveryDType,
               ScaledSum("self", "other"), {.options = Alpha});
  const Binary difference = {
      .refusal = kNoBool, .others = kNumbers, .options = Alpha};
  DefineBinary(
      {{"sub.Tensor", "subtract.Tensor"}, {"sub.Scalar", "subtract.Scalar"}},
      kNumbers | kComplexHalf, ScaledSum("self", "other"), difference);
  DefineBinary({{"rsub.Tensor"}, {"rsub.Scalar"}}, kNumbers | kComplexHalf,
               ScaledSum("other", "self"), difference);
  DefineBinary(
      {{"mul.Tensor", "multiply.Tensor"}, {"mul.Scalar", "multiply.Scalar"}},
      kEveryDType, Rounded());

  DefineBinary({{"div.Tensor", "divide.Tensor", "true_divide.Tensor"},
                {"div.Scalar", "divide.Scalar", "true_divide.Scalar"}},
               kAllDTypes, Rounded());
  DefineBinary({{"div.Tensor_mode", "divide.Tensor_mode"},
                {"div.Scalar_mode", "divide.Scalar_mode"}},
               kReals, WholeQuotient(),
               {.right_bounds = Divisors, .options = RoundingMode});
  DefineBinary({{"floor_divide"}, {"floor_divide.Scalar"}}, kReals,
               WholeQuotient(), {.right_bounds = Divisors});
  DefineBinary({{"remainder.Tensor", "fmod.Tensor"},
                {"remainder.Scalar", "fmod.Scalar"},
                {"remainder.Scalar_Tensor"}},
               kReals, Rounded(), {.right_bounds = Divisors});

  DefineBinary({{"pow.Tensor_Tensor"}, {}, {"pow.Scalar"}}, kNumbers, Smooth(),
               {.right = "exponent"});
  Define("pow.Tensor_Scalar", kAllDTypes, PowOfScalar, Elementwise(Smooth()));
  DefineBinary({{"float_power.Tensor_Tensor"},
                {"float_power.Tensor_Scalar"},
                {"float_power.Scalar"}},
               kEveryDType, Smooth(), {.right = "exponent"});
});

}  // namespace
}  // namespace opsieve::elementwise
