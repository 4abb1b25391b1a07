// Coverage of the input space, for libFuzzer to steer by where a kernel gives
// it none of its own.

#ifndef OPSIEVE_ENGINE_COVERAGE_FEATURES_H_
#define OPSIEVE_ENGINE_COVERAGE_FEATURES_H_

#include <cstdint>
#include <span>

#include "core/case.h"
#include "properties/judge.h"

namespace opsieve {

// Sets one counter for each combination of traits that the case has.
void MarkFeatures(const Case& c, const Verdict& verdict,
                  std::span<uint8_t> counters);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_FEATURES_H_
