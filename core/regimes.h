// The values of each regime. This is part of the case format: a change to any
// value needs a new format version.

#ifndef OPSIEVE_CORE_REGIMES_H_
#define OPSIEVE_CORE_REGIMES_H_

#include <cstdint>
#include <span>

#include "core/tensor.h"

namespace opsieve {

// An element's key is the sum of its coordinates times these.
Dims KeySteps(const Tensor& tensor);

// The real and imaginary parts of an element have keys this far apart.
inline constexpr uint64_t kImaginaryKey = 57;

// Write a value for each key. Reals are not yet rounded to `dtype`.
void ValuesAt(const Fill& fill, DType dtype, std::span<const uint64_t> keys,
              double* values);
void ValuesAt(const Fill& fill, DType dtype, std::span<const uint64_t> keys,
              int64_t* values);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_REGIMES_H_
