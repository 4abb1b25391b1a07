// The back ends for nested tensors, and repros of their findings.

#ifndef OPSIEVE_ENGINE_SELECTION_JAGGED_BACKENDS_H_
#define OPSIEVE_ENGINE_SELECTION_JAGGED_BACKENDS_H_

#include <map>
#include <string>

#include "engine/reports/repro.h"

namespace opsieve {

// Python calls this once it has defined the operator that they need. `runner`
// is the source of python/opsieve/runners/nested.py, for repros.
void RegisterJaggedBackends(std::string runner);

// As `Repros`, for a failure of a call on one of them.
std::map<std::string, std::string> JaggedRepros(const Entry& entry,
                                                const ReproOptions& options);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_SELECTION_JAGGED_BACKENDS_H_
