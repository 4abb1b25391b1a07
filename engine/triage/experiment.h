// Asks of one case after another whether it shows a given failure.

#ifndef OPSIEVE_ENGINE_TRIAGE_EXPERIMENT_H_
#define OPSIEVE_ENGINE_TRIAGE_EXPERIMENT_H_

#include <cstdint>
#include <functional>
#include <map>

#include "core/case.h"

namespace opsieve {

enum class Shows : uint8_t {
  kFailure,  // The one in question.
  kPass,
  kNeither,  // Another failure, no verdict, or no budget left.
};

// Where a case comes from, which says how far it can be trusted to be as valid
// or invalid as it claims.
enum class Origin : uint8_t {
  kGenerated,
  kSafeEdit,   // Of layouts or of values that are data.
  kRiskyEdit,  // Of sizes, dtypes or other arguments.
};

class Experiment {
 public:
  using Test = std::function<Shows(const Case&, Origin)>;

  explicit Experiment(Test test) : test_(std::move(test)) {}

  // Budgets are counts, not times, so that a run can be repeated exactly.
  // Failures have their own, since each crash or hang costs a process.
  void SetBudget(int runs, int failures) {
    runs_left_ = runs;
    failures_left_ = failures;
  }
  bool exhausted() const { return runs_left_ <= 0 || failures_left_ <= 0; }

  // No case is run twice.
  Shows Try(const Case& c, Origin origin);

 private:
  Test test_;
  std::map<uint64_t, Shows> seen_;
  int64_t runs_left_ = 0;
  int failures_left_ = 0;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_EXPERIMENT_H_
