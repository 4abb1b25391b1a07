// The repro.py of a finding on nested tensors.

#ifndef OPSIEVE_ENGINE_REPORTS_JAGGED_REPRO_H_
#define OPSIEVE_ENGINE_REPORTS_JAGGED_REPRO_H_

#include <map>
#include <string>

#include "engine/reports/repro.h"

namespace opsieve {

// Each repro begins with this source, that of python/opsieve/runners/nested.py.
void SetJaggedRunner(std::string source);

// As `Repros`, for a failure of a call on a back end for nested tensors.
std::map<std::string, std::string> JaggedRepros(const Entry& entry,
                                                const ReproOptions& options);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_JAGGED_REPRO_H_
