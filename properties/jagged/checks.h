// The checks of a jagged call that returned, and that has a meaning.

#ifndef OPSIEVE_PROPERTIES_JAGGED_CHECKS_H_
#define OPSIEVE_PROPERTIES_JAGGED_CHECKS_H_

#include <optional>

#include "properties/jagged/reference.h"

namespace opsieve::jagged {

std::optional<Failure> CheckComponents(Trial& trial, Reference& reference);
// It may assume that the components are right.
std::optional<Failure> CheckBackward(Trial& trial, Reference& reference);

}  // namespace opsieve::jagged

#endif  // OPSIEVE_PROPERTIES_JAGGED_CHECKS_H_
