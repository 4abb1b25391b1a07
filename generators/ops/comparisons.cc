// Comparisons of two operands, and operators that pick one of them.

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

const Rule kMixedStep("heaviside_mixed_dtypes", "RuntimeError",
                      "tensors with different dtypes", Binds::kLibTorch);
const Rule kMixedCloseness("isclose_mixed_dtypes", "RuntimeError",
                           "did not match", Binds::kLibTorch);
const Rule kNegativeTolerance("isclose_negative_tolerance", "RuntimeError",
                              "must be greater than or equal to zero");

void DefineComparison(const Names& stems, DTypes dtypes) {
  for (const std::string& stem : stems)
    DefineBinary({{stem + ".Tensor"}, {stem + ".Scalar"}}, dtypes, Exact());
}

void Tolerances(Gen& g, DType) {
  for (const char* name : {"rtol", "atol"})
    g.Set(name, g.Breaks(kNegativeTolerance) ? -1 : g.Real(name, 0, 2));
  g.BoolArg("equal_nan");
}

const Family kComparisonsFamily([] {
  DefineComparison({"eq", "ne", "not_equal"}, kEveryDType);
  DefineComparison({"lt", "less", "le", "less_equal", "gt", "greater", "ge",
                    "greater_equal"},
                   kOrdered);
  DefineBinary({{"isclose"}}, kAllDTypes, Exact(),
               {.mixed = &kMixedCloseness, .options = Tolerances});
  DefineBinary(
      {{"maximum", "max.other", "fmax", "minimum", "min.other", "fmin"}},
      kOrdered, Exact(), {.refusal = kNoComplex});
  DefineBinary(
      {{"heaviside"}}, kOrdered, Exact(),
      {.right = "values", .refusal = kNoComplex, .mixed = &kMixedStep});
});

}  // namespace
}  // namespace opsieve::elementwise
