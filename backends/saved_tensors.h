// Gives backward kernels their saved tensors in another layout, as a hook that
// offloads or compresses them may.

#ifndef OPSIEVE_BACKENDS_SAVED_TENSORS_H_
#define OPSIEVE_BACKENDS_SAVED_TENSORS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"

namespace opsieve {

// A backward call asks for that by this bit of its `Out::variant`.
inline constexpr uint32_t kRelaysSaved = 256;

// What `forward` saves comes back with its dims in reverse order in memory, and
// a gap after each element.
void RelaySavedTensors(absl::FunctionRef<void()> forward);

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_SAVED_TENSORS_H_
