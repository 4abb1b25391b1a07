// How far rounding may move the result of an operator that declares its class,
// terms and magnitude. docs/properties.md gives the recipe and its reasons.

#ifndef OPSIEVE_PROPERTIES_ERROR_BOUND_H_
#define OPSIEVE_PROPERTIES_ERROR_BOUND_H_

#include <vector>

#include "properties/oracle.h"
#include "properties/yardstick.h"

namespace opsieve {

// Those of the suspects in `got` that the bound does not explain.
std::vector<Miss> MissesBeyondBound(Trial& trial, size_t output,
                                    const Dense& got, const Dense& truth,
                                    std::vector<Suspect> suspects);

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_ERROR_BOUND_H_
