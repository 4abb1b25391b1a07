// Other processes, for what a fuzz target might not survive: cases that may
// crash or hang and yet be no new finding, and the shrinking of failures.

#ifndef OPSIEVE_FUZZ_TARGETS_QUARANTINE_H_
#define OPSIEVE_FUZZ_TARGETS_QUARANTINE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "engine/campaign/campaign.h"
#include "engine/workers/prober.h"

namespace opsieve {

class Quarantine {
 public:
  // Forks, so it must come before any back end, and before the fuzzing engine
  // hooks signals and malloc.
  Quarantine(std::span<const Unit> units, Ledger& ledger,
             const CampaignOptions& options);

  // `unit` is a position in `units`. Both give up in time for OSS-Fuzz's limit
  // of 25 s, with the default timeout.
  Verdict Judge(size_t unit, std::string_view input, absl::Duration patience,
                bool thorough);
  // Null if a suspected hang or lack of memory was none.
  std::optional<Diagnosis> Diagnose(size_t unit, std::string_view input,
                                    const Failure& failure);

 private:
  // The last answer that came in time, or null.
  Json Ask(size_t unit, std::string_view input, Json request);
  void Supervise(Channel& channel);
  void Serve(Channel& channel);

  std::span<const Unit> units_;
  Ledger& ledger_;
  const CampaignOptions& options_;
  Process process_;
};

}  // namespace opsieve

#endif  // OPSIEVE_FUZZ_TARGETS_QUARANTINE_H_
