// What the checks of the `gradient` property share.

#ifndef OPSIEVE_PROPERTIES_BACKWARD_H_
#define OPSIEVE_PROPERTIES_BACKWARD_H_

#include "core/random.h"
#include "properties/trial.h"

namespace opsieve {

// The same each time that a case runs.
Random RandomFor(const Case& c);

// With every input that can take a gradient asking for one, and a layout for
// the cotangents.
Case Differentiable(Case c, const Schema& schema, Random& random);

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_BACKWARD_H_
