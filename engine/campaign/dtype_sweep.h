// A kernel is compiled once for each dtype, so a case that has reached new code
// is the best lead to the same code of the other dtypes.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_DTYPE_SWEEP_H_
#define OPSIEVE_ENGINE_CAMPAIGN_DTYPE_SWEEP_H_

#include <optional>
#include <vector>

#include "core/random.h"
#include "engine/selection/selection.h"

namespace opsieve {

class DTypeSweep {
 public:
  explicit DTypeSweep(const Unit& unit) : unit_(unit) {}

  // Does nothing for a case that came from `Next`.
  void Start(const Sample& sample);
  // That case in another dtype. Null once there is none.
  std::optional<Sample> Next(Random& random);

  bool pending() const { return !dtypes_.empty(); }

 private:
  const Unit& unit_;
  std::vector<Choice> choices_;
  std::vector<DType> dtypes_;
  bool active_ = false;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_DTYPE_SWEEP_H_
