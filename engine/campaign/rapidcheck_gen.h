// A unit's cases as a RapidCheck generator.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_RAPIDCHECK_GEN_H_
#define OPSIEVE_ENGINE_CAMPAIGN_RAPIDCHECK_GEN_H_

#include <rapidcheck/Gen.h>

#include <cstdint>

#include "engine/selection/selection.h"

namespace opsieve {

// Shrinks by editing choices. `unit` must outlive the generator, and its domain
// must leave some case.
rc::Gen<Sample> Samples(const Unit& unit);

// The sequence that `check` runs and `gen` prints. Any member can be had alone,
// so a worker can take up where another died.
class SampleSequence {
 public:
  SampleSequence(const Unit& unit, uint64_t seed);

  Sample operator[](int64_t index) const;

 private:
  rc::Gen<Sample> samples_;
  uint64_t seed_;
  uint64_t stream_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_RAPIDCHECK_GEN_H_
