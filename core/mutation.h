// Structure-aware mutation of choices.

#ifndef OPSIEVE_CORE_MUTATION_H_
#define OPSIEVE_CORE_MUTATION_H_

#include <span>
#include <vector>

#include "core/choices.h"
#include "core/random.h"

namespace opsieve {

// Makes a few edits. Replay the result with a seed, so that the choices which
// were taken out are sampled anew.
void Mutate(std::vector<Choice>& choices, Random& random);

// Gives a run of `donor`'s choices precedence over those in `choices`.
void CrossOver(std::vector<Choice>& choices, std::span<const Choice> donor,
               Random& random);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_MUTATION_H_
