// Edits of a case's jagged structure. They change all its jagged tensors alike,
// and any dense batch with them. Each list is empty for a dense case.

#ifndef OPSIEVE_ENGINE_TRIAGE_JAGGED_EDITS_H_
#define OPSIEVE_ENGINE_TRIAGE_JAGGED_EDITS_H_

#include <utility>
#include <vector>

#include "core/case.h"

namespace opsieve {

// For shrinking: plainer forms, fewer components and shorter ones.
std::vector<Case> SimplerStructures(const Case& c);

// For explaining: each differs from `c` in one way.
std::vector<Case> OtherStructures(const Case& c);

// Each lacks one unusual thing that `c` has, which it names.
std::vector<std::pair<const char*, Case>> OrdinaryStructures(const Case& c);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_JAGGED_EDITS_H_
