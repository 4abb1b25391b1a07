// Turns a tensor's recipe into values.

#ifndef OPSIEVE_CORE_FILL_H_
#define OPSIEVE_CORE_FILL_H_

#include <cstddef>
#include <vector>

#include "core/dtype.h"
#include "core/tensor.h"

namespace opsieve {

// Writes the elements into `storage`, which holds at least `tensor.extent()` of
// them, and leaves the gaps alone. Where two overlap, the later one wins.
void WriteElements(const Tensor& tensor, std::byte* storage);

// What `storage` holds at the elements, in row-major order.
std::vector<Number> ReadElements(const Tensor& tensor,
                                 const std::byte* storage);

// The values in row-major order, as if no two elements overlapped.
std::vector<Number> RecipeValues(const Tensor& tensor);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_FILL_H_
