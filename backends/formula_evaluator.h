// Evaluates formulas with LibTorch.

#ifndef OPSIEVE_BACKENDS_FORMULA_EVALUATOR_H_
#define OPSIEVE_BACKENDS_FORMULA_EVALUATOR_H_

#include "absl/functional/function_ref.h"
#include "backends/backend.h"
#include "core/formula.h"

namespace opsieve {

// Gives the outcome that a kResult, kTested or kOnAbsolute leaf stands for.
using Leaves = absl::FunctionRef<const Outcome&(Formula::Kind)>;

// The outcome has one result, expanded to `sizes` if those are given. Arguments
// come from `c`. All floating-point operands are widened to float64.
Outcome Evaluate(const Formula& formula, const Case& c, Leaves leaves,
                 const Dims* sizes = nullptr);

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_FORMULA_EVALUATOR_H_
