// All the values of a tensor's regime. A case is run many times, in other
// layouts and dtypes, so the latest are kept.

#ifndef OPSIEVE_CORE_MADE_VALUES_H_
#define OPSIEVE_CORE_MADE_VALUES_H_

#include <memory>

#include "core/tensor.h"

namespace opsieve {

// In row-major order, and rounded to the dtype that they are made for. `Part`
// is double or int64_t, whichever holds that dtype. If the tensor is complex,
// its imaginary parts follow its real ones.
template <typename Part>
std::shared_ptr<const Part[]> MadeValues(const Tensor& tensor);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_MADE_VALUES_H_
