// Cases that differ from a small one in a single part.

#ifndef OPSIEVE_ENGINE_TRIAGE_VARIATIONS_H_
#define OPSIEVE_ENGINE_TRIAGE_VARIATIONS_H_

#include <vector>

#include "engine/selection/selection.h"
#include "engine/triage/experiment.h"

namespace opsieve {

struct Variation {
  Case c;
  Origin origin;
};

using Variations = std::vector<Variation>;

// The kinds of part take turns, so that any prefix has some of each.
Variations VariationsOf(const Unit& unit, const Case& c, bool vary_values);
// One choice at a time, which reaches the options that only a generator knows.
Variations VariationsOf(const Unit& unit, const Tape& tape);

// Takes from each list in turn.
Variations Interleaved(std::vector<Variations> lists);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_VARIATIONS_H_
