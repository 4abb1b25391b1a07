// What a jagged call must give: the results of the dense calls that define it.

#ifndef OPSIEVE_PROPERTIES_JAGGED_REFERENCE_H_
#define OPSIEVE_PROPERTIES_JAGGED_REFERENCE_H_

#include <cstdint>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "core/jagged_kind.h"
#include "properties/trial.h"

namespace opsieve::jagged {

inline const Kind& KindOf(const Trial& trial) {
  return *trial.subject().jagged_kind;
}

// A trial whose kernel has already run, so that any check can judge a result
// that was cut from a larger one.
class Replay : private Backend {
 public:
  // `call` may be of another operator than the trial `whole` is.
  Replay(const Trial& whole, Case call);
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;

  Trial& trial() { return trial_; }
  // Call it before anything asks the trial for its tested results.
  Trial& With(Outcome tested) {
    tested_ = std::move(tested);
    return trial_;
  }

 private:
  std::string Description() const override { return "a replay"; }
  Outcome Run(const Case&, const RunOptions&) override { return tested_; }

  Case call_;
  Subject subject_;
  Bench bench_;
  Outcome tested_;
  Trial trial_;
};

struct PartTrial : Replay {
  PartTrial(const Trial& whole, Part part)
      : Replay(whole, part.call), part(std::move(part)) {}

  // The results that a nested call has too. Later ones only serve backward.
  size_t CountResults();

  Part part;
};

class Reference {
 public:
  // Runs the dense calls. An incident of theirs becomes one of `whole`.
  explicit Reference(Trial& whole);

  // Null if the call has a meaning, and else the dense operator's refusal.
  const Outcome* refusal() const { return refusal_ ? &*refusal_ : nullptr; }
  std::list<PartTrial>& parts() { return parts_; }
  // For each result, how many entries it has along the batch dim, or `kWhole`.
  const Dims& entries() const { return entries_; }

 private:
  void HandOutComponents(Trial& whole, std::vector<Part>& parts);
  void Refuse(std::string message);

  std::list<PartTrial> parts_;
  Dims entries_;
  std::optional<Outcome> refusal_;
};

}  // namespace opsieve::jagged

#endif  // OPSIEVE_PROPERTIES_JAGGED_REFERENCE_H_
