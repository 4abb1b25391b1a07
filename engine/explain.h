// Learns what a failure needs, from cases that show it and cases that pass.

#ifndef OPSIEVE_ENGINE_EXPLAIN_H_
#define OPSIEVE_ENGINE_EXPLAIN_H_

#include <string>
#include <vector>

#include "core/condition.h"

namespace opsieve {

struct Explanation {
  // Holds for every failing case, and for as few passing ones as it can.
  Condition condition;
  // The aspects that varied while the failure stayed.
  std::vector<std::string> irrelevant;
};

// `failing[0]` is the minimal case.
Explanation Explain(const std::vector<Case>& failing,
                    const std::vector<Case>& passing);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_EXPLAIN_H_
