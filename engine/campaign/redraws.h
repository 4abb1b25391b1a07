// Where a back end compiles each call, which costs a thousand times the run,
// `fuzz` gives the compiled code many other values before it moves on.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_REDRAWS_H_
#define OPSIEVE_ENGINE_CAMPAIGN_REDRAWS_H_

#include <optional>

#include "core/random.h"
#include "engine/selection/selection.h"
#include "properties/judge.h"

namespace opsieve {

class Redraws {
 public:
  explicit Redraws(const Unit& unit) : unit_(unit) {}

  // Tells it of each case that was drawn and checked.
  void After(const Sample& sample, const Verdict& verdict);

  // A case that differs from the last only in its tensors' values. Null if it
  // is time for another call, and always if the back end does not compile.
  std::optional<Sample> Next(Random& random);

  // Whether the latest case came from `Next`.
  bool active() const { return drawn_ > 0; }

 private:
  const Unit& unit_;
  std::optional<Sample> last_;
  int drawn_ = 0;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_REDRAWS_H_
