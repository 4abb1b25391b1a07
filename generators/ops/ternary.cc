// Elementwise operators of three operands.

#include <utility>

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

const Rule kNumericCondition("where_numeric_condition", "RuntimeError",
                             "expected condition to be a boolean tensor");
const Rule kNumericMask("masked_fill_numeric_mask", "RuntimeError",
                        "only supports boolean masks");
const Rule kValueRank("masked_fill_value_rank", "RuntimeError",
                      "only supports a 0-dimensional value tensor");
const Rule kNoLimits("clamp_without_limits", "RuntimeError",
                     "At least one of 'min' or 'max' must not be None");
const Rule kMixedEnds("lerp_mixed_ends", "RuntimeError",
                      "expected dtype .* for `end`", Binds::kLibTorch);
const Rule kIntegerQuotient("addcdiv_of_integers", "RuntimeError",
                            "Integer division with addcdiv");

// Whether an overload takes an operand as a tensor or as a number.
enum class As { kTensor, kScalar };

void Add(Operands& operands, As as, std::string_view name) {
  as == As::kTensor ? operands.AddTensor(name) : operands.AddScalar(name);
}

TensorSpec Mask(Gen& g, const Rule& numeric) {
  return {.dtype = g.Breaks(numeric) ? DType::kFloat32 : DType::kBool};
}

template <As kSelf, As kOther>
void Where(Gen& g) {
  Operands operands(g, kEveryDType);
  operands.AddFixed("condition", Mask(g, kNumericCondition));
  Add(operands, kSelf, "self");
  Add(operands, kOther, "other");
}

template <As kValue>
void MaskedFill(Gen& g) {
  Operands operands(g, kEveryDType);
  operands.AddTensor("self");
  operands.AddFixed("mask", Mask(g, kNumericMask));
  if (kValue == As::kScalar) {
    g.ScalarArg("value", g.dtype());
  } else {
    g.Input("value", g.Breaks(kValueRank) ? Dims{1} : Dims{});
  }
}

// A minimum above the maximum is valid, and gives the maximum.
template <As kLimits>
void Clamp(Gen& g) {
  Operands operands(g, kReals, MainDType(g, kNoComplex));
  operands.AddTensor("self");
  if (g.Breaks(kNoLimits)) return;
  const bool has_min = g.Given("min", 0.75);
  if (has_min) Add(operands, kLimits, "min");
  if (!has_min || g.Given("max", 0.7)) Add(operands, kLimits, "max");
}

template <As kWeight>
void Lerp(Gen& g) {
  Operands operands(g, kInexact);
  operands.AddTensor("self");
  operands.AddFixed("end", {.dtype = g.Breaks(kMixedEnds) ? OtherDType(g, "end")
                                                          : g.dtype()});
  if (kWeight == As::kScalar) {
    g.ScalarArg("weight", g.dtype());
  } else {
    operands.AddTensor("weight", Mostly({0, 1}), {});
  }
}

void Addcmul(Gen& g) {
  Operands operands(g, kNumbers | kComplexHalf);
  for (const char* name : {"self", "tensor1", "tensor2"})
    operands.AddTensor(name);
  g.ScalarArg("value", operands.promoted());
}

void Addcdiv(Gen& g) {
  Operands operands(g, kInexact, MainDType(g, {&kIntegerQuotient, kIntegers}));
  operands.AddTensor("self");
  operands.AddTensor("tensor1");
  operands.AddTensor("tensor2", nullptr, kInexact);
  g.ScalarArg("value", operands.promoted());
}

Semantics SumAsLargeAs(int degree, Magnitude magnitude) {
  return Elementwise(SumOfProducts(degree, nullptr, std::move(magnitude)));
}

// Kernels start from either end.
Formula LerpScale(const ScaleInputs&) {
  return (SizeOf("self") + SizeOf("end")) * (SizeOf("weight") + 1.0);
}

Formula ScaledFirstFactor(const Case& c) {
  return SizeOf("tensor1") * (c.Find("value") ? SizeOf("value") : 1.0);
}

const Family kTernaryFamily([] {
  using enum As;
  const Semantics selects = Elementwise(Exact());
  Define("where.self", kEveryDType, Where<kTensor, kTensor>, selects);
  Define("where.ScalarSelf", kEveryDType, Where<kScalar, kTensor>, selects);
  Define("where.ScalarOther", kEveryDType, Where<kTensor, kScalar>, selects);
  Define("where.Scalar",
         {DType::kFloat32, DType::kInt64, DType::kBool, DType::kComplex64},
         Where<kScalar, kScalar>, selects);
  Define("masked_fill.Scalar", kEveryDType, MaskedFill<kScalar>, selects);
  Define("masked_fill.Tensor", kEveryDType, MaskedFill<kTensor>, selects);

  DefineEach({"clamp", "clip"}, kReals, Clamp<kScalar>, selects);
  DefineEach({"clamp.Tensor", "clip.Tensor"}, kReals, Clamp<kTensor>, selects);
  DefineBinary({{"clamp_min.Tensor"}, {"clamp_min"}}, kReals, Exact(),
               {.right = "min"});
  DefineBinary({{"clamp_max.Tensor"}, {"clamp_max"}}, kReals, Exact(),
               {.right = "max"});

  Define("lerp.Scalar", kInexact, Lerp<kScalar>, SumAsLargeAs(2, LerpScale));
  Define("lerp.Tensor", kInexact, Lerp<kTensor>, SumAsLargeAs(2, LerpScale));
  Define("addcmul", kNumbers | kComplexHalf, Addcmul,
         SumAsLargeAs(3, [](const ScaleInputs& in) {
           return SizeOf("self") + ScaledFirstFactor(in.c) * SizeOf("tensor2");
         }));
  Define("addcdiv", kInexact, Addcdiv,
         SumAsLargeAs(3, [](const ScaleInputs& in) {
           return SizeOf("self") + ScaledFirstFactor(in.c) / SizeOf("tensor2");
         }));
});

}  // namespace
}  // namespace opsieve::elementwise
