#include "engine/campaign/dtype_sweep.h"

namespace opsieve {

// The main dtype is the first choice that `Gen` draws.
void DTypeSweep::Start(const Sample& sample) {
  if (active_ || !sample.tape || sample.tape->choices.empty()) return;
  choices_ = sample.tape->choices;
  dtypes_ = unit_.dtypes().values();
  std::erase(dtypes_, static_cast<DType>(choices_[0].value));
}

std::optional<Sample> DTypeSweep::Next(Random& random) {
  std::optional<Sample> sample;
  for (; !sample && pending(); dtypes_.pop_back()) {
    choices_[0].value = static_cast<int64_t>(dtypes_.back());
    sample = unit_.Draw(choices_, random.Bits());
  }
  active_ = sample.has_value();
  return sample;
}

}  // namespace opsieve
