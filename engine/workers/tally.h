// Counts of what was checked. Plain data, so that it can sit in shared memory.

#ifndef OPSIEVE_ENGINE_WORKERS_TALLY_H_
#define OPSIEVE_ENGINE_WORKERS_TALLY_H_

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

  // A kind of case that is not valid, and that a device refuses by an assert.
  struct Loss {
    uint64_t kind = 0;  // See `KindOf`.
    int count = 0;      // Of workers.
  };
  // How many workers cases like this one have cost.
  int Losses(const Case& c) const;

  // Cases that were held to one property.
  struct Checks {
    int64_t passed = 0;
    int64_t inconclusive = 0;
    int64_t failed = 0;  // But for those that ended the worker.
  };
  const Checks& Of(Property property) const {
    return checks[static_cast<int>(property)];
  }

  // Counts all but `cases`, which goes up before a case runs.
  void Add(const Case& c, const Verdict& verdict);
  void Add(const Tally& other);
  void AddReason(std::string_view text, int64_t count);
  void AddLoss(const Loss& loss);
  void AddChecks(const Verdict& verdict);

  int64_t cases = 0;
  int64_t meant_valid = 0;
  int64_t accepted = 0;
  int64_t judged = 0;  // Valid cases that were not unsupported.
  int64_t inconclusive = 0;
  int64_t unsupported = 0;
  // Not run, since they would only repeat a crash or a hang.
  int64_t avoided = 0;
  // Valid cases in which a LibTorch device ran kernels of its own, and in which
  // it fell back to the CPU's. One case may do both.
  int64_t on_device = 0;
  int64_t fell_back = 0;
  std::array<Checks, 32> checks;  // By property.
  std::array<Loss, 32> losses;
  // The first few reasons for `unsupported`.
  std::array<Reason, 6> reasons;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_WORKERS_TALLY_H_
