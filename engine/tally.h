// Counts of what was checked. Plain data, so that it can sit in shared memory.

#ifndef OPSIEVE_ENGINE_TALLY_H_
#define OPSIEVE_ENGINE_TALLY_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "properties/judge.h"

namespace opsieve {

struct Tally {
  struct Reason {
    std::array<char, 160> text = {};
    int64_t count = 0;
  };

  // Counts all but `cases`, which goes up before a case runs.
  void Add(const Case& c, const Verdict& verdict);
  void Add(const Tally& other);
  void AddReason(std::string_view text, int64_t count);

  int64_t cases = 0;
  int64_t meant_valid = 0;
  int64_t accepted = 0;
  int64_t judged = 0;  // Valid cases that were not unsupported.
  int64_t inconclusive = 0;
  int64_t unsupported = 0;
  // Not run, since they would only repeat a crash or a hang.
  int64_t avoided = 0;
  // The first few reasons for `unsupported`.
  std::array<Reason, 6> reasons;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TALLY_H_
