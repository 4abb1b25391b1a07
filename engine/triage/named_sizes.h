// Edits of a case's sizes that keep the ties of its signature.

#ifndef OPSIEVE_ENGINE_TRIAGE_NAMED_SIZES_H_
#define OPSIEVE_ENGINE_TRIAGE_NAMED_SIZES_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/triage/experiment.h"
#include "generators/signature/signature.h"

namespace opsieve {

// For each named size, the case with that size changed, if the signature
// allows.
std::vector<Case> WithSizeChanged(const Signature& signature, const Case& c,
                                  absl::FunctionRef<int64_t(int64_t)> change);

// Shrinks what the choices have not: all of a stored case.
Case ShrinkNamedSizes(const Signature& signature, Case c,
                      Experiment& experiment);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_NAMED_SIZES_H_
