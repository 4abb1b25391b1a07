// Adds to a known-findings file, and changes no byte of what it has.

#ifndef OPSIEVE_ENGINE_REPORTS_BASELINE_TEXT_H_
#define OPSIEVE_ENGINE_REPORTS_BASELINE_TEXT_H_

#include <string>
#include <vector>

#include "core/finding.h"

namespace opsieve {

// Each goes before the first entry that follows it by back end, operator and
// id. So two people's additions seldom meet in a merge.
absl::StatusOr<std::string> WithEntries(std::string text,
                                        const std::vector<Finding>& added);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_BASELINE_TEXT_H_
