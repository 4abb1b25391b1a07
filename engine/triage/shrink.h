// Makes a failing case as small and as plain as it can be.

#ifndef OPSIEVE_ENGINE_TRIAGE_SHRINK_H_
#define OPSIEVE_ENGINE_TRIAGE_SHRINK_H_

#include <vector>

#include "core/choices.h"
#include "engine/selection/selection.h"
#include "engine/triage/experiment.h"

namespace opsieve {

// Edits of a tape that each make it simpler, the boldest first.
std::vector<std::vector<Choice>> SimplerTapes(const Tape& tape);

// Shrinks the choices, which keeps the case valid by construction.
Sample ShrinkChoices(const Unit& unit, Sample sample, Experiment& experiment);

// Shrinks the case itself: what no choice reaches, such as single values, and
// all of a case that has no choices.
Case ShrinkCase(const Sample& sample, Experiment& experiment);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_SHRINK_H_
