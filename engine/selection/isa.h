// Which of LibTorch's builds of its CPU kernels run.

#ifndef OPSIEVE_ENGINE_SELECTION_ISA_H_
#define OPSIEVE_ENGINE_SELECTION_ISA_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/status.h"

namespace opsieve {

// The environment variables that hold LibTorch, oneDNN and MKL to "default",
// "avx2" or "avx512". None for "", which leaves the choice to them.
std::vector<std::pair<std::string, std::string>> IsaEnvironment(
    std::string_view isa);

// Sets those. An error if this CPU lacks the instructions.
absl::Status UseIsa(std::string_view isa);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_SELECTION_ISA_H_
