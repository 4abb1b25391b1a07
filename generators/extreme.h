// Extreme cases: valid ones with one argument made absurd.

#ifndef OPSIEVE_GENERATORS_EXTREME_H_
#define OPSIEVE_GENERATORS_EXTREME_H_

#include "core/case.h"
#include "core/choices.h"
#include "core/domain.h"

namespace opsieve {

// Leaves the case valid if the argument that it draws has no absurd value
// inside the domain.
void MakeExtreme(const Domain& domain, Choices& choices, Case& c);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_EXTREME_H_
