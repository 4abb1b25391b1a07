// Cases that differ from a small one in a single part.

#ifndef OPSIEVE_ENGINE_VARIATIONS_H_
#define OPSIEVE_ENGINE_VARIATIONS_H_

#include <optional>
#include <vector>

#include "engine/experiment.h"
#include "engine/selection.h"

namespace opsieve {

struct Variation {
  Case c;
  Origin origin;
};

// The kinds of part take turns, so that any prefix has some of each. `tape` is
// that of the case before its last, direct edits.
std::vector<Variation> VariationsOf(const Unit& unit, const Case& c,
                                    const std::optional<Tape>& tape);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_VARIATIONS_H_
