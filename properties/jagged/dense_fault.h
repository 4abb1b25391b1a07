// Tells a dense kernel's faults from those of the nested tensor. Kernels get
// the packed values, on which they may take another path than on a component.

#ifndef OPSIEVE_PROPERTIES_JAGGED_DENSE_FAULT_H_
#define OPSIEVE_PROPERTIES_JAGGED_DENSE_FAULT_H_

#include "properties/jagged/reference.h"

namespace opsieve::jagged {

// A pointwise kernel also gets the rows in holes. Running it on them first
// makes a crash or a hang there the reference's.
void RunDenseOnHoles(Trial& whole, Reference& reference);

// Whether it refuses the strides of self as the tested call did, like `view`.
bool DenseRefusesLayout(Trial& whole, Reference& reference);

// Whether it gets the values of this part wrong.
bool DenseIsWrong(Trial& whole, const Part& part);

}  // namespace opsieve::jagged

#endif  // OPSIEVE_PROPERTIES_JAGGED_DENSE_FAULT_H_
