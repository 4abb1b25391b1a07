// The back ends for nested tensors.

#ifndef OPSIEVE_ENGINE_SELECTION_JAGGED_BACKENDS_H_
#define OPSIEVE_ENGINE_SELECTION_JAGGED_BACKENDS_H_

#include <string>

namespace opsieve {

// Python calls this once it has defined the operator that they need. `runner`
// is the source of python/opsieve/runners/nested.py, for repros.
void RegisterJaggedBackends(std::string runner);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_SELECTION_JAGGED_BACKENDS_H_
