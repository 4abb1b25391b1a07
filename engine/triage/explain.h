// Learns what a failure needs, from cases that show it and cases that pass.

#ifndef OPSIEVE_ENGINE_TRIAGE_EXPLAIN_H_
#define OPSIEVE_ENGINE_TRIAGE_EXPLAIN_H_

#include <set>
#include <string>
#include <vector>

#include "core/condition.h"

namespace opsieve {

struct Explanation {
  // Holds for every failing case, and for as few passing ones as it can.
  Condition condition;
  // The aspects that varied while the failure stayed.
  std::vector<std::string> irrelevant;
  // What is out of the ordinary in the case and needed for the failure:
  // "layout", "values", an argument's name. Coarser than the condition, and
  // surer.
  std::set<std::string> causes;
};

// `failing[0]` is the minimal case. The condition speaks of values only if they
// are among the `causes`.
Explanation Explain(const std::vector<Case>& failing,
                    const std::vector<Case>& passing,
                    std::set<std::string> causes);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_EXPLAIN_H_
