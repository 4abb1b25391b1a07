// Varies each part of a minimal case, to learn what its failure needs.

#ifndef OPSIEVE_ENGINE_TRIAGE_INVESTIGATE_H_
#define OPSIEVE_ENGINE_TRIAGE_INVESTIGATE_H_

#include <optional>

#include "engine/selection/selection.h"
#include "engine/triage/experiment.h"
#include "engine/triage/explain.h"

namespace opsieve {

// `tape` is that of the case before its last, direct edits.
Explanation Investigate(const Unit& unit, const Case& minimal,
                        const std::optional<Tape>& tape,
                        Experiment& experiment);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_INVESTIGATE_H_
