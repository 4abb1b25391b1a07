// How far rounding may move the result of a kernel that declares no accuracy
// class, as learnt from its reference. See docs/reference/signatures.md.

#ifndef OPSIEVE_PROPERTIES_ESTIMATE_H_
#define OPSIEVE_PROPERTIES_ESTIMATE_H_

#include <vector>

#include "properties/oracle.h"
#include "properties/yardstick.h"

namespace opsieve {

// Those of the suspects in `got` that are beyond the estimate.
std::vector<Miss> MissesBeyondEstimate(Trial& trial, size_t output,
                                       const Dense& got, const Dense& truth,
                                       std::vector<Suspect> suspects);

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_ESTIMATE_H_
