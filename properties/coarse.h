// Judges values whose accuracy nobody has declared, and so only finds errors
// that are beyond doubt. docs/reference/samples.md gives the rule.

#ifndef OPSIEVE_PROPERTIES_COARSE_H_
#define OPSIEVE_PROPERTIES_COARSE_H_

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "properties/oracle.h"

namespace opsieve {

// As an operator that is known only from samples.
bool HasNoClass(const Trial& trial);

// Whether such an operator cleanly refuses a layout, a dtype or an out= tensor.
// Samples do not show which of those it owes.
bool IsStatedLimit(Trial& trial);

// The result for another plain case, or for null, the trial's own in float64.
using Rerun = absl::FunctionRef<std::optional<Dense>(const Case*)>;

// `plain` is what the reference gives at the case's own dtypes. Unless its
// formula `is_stable`, that may be any distance from the truth.
std::vector<Miss> FindGrossMisses(Trial& trial, const Dense& got,
                                  const Dense& plain, bool is_stable,
                                  Rerun rerun);

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_COARSE_H_
