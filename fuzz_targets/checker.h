// Holds a fuzz target's cases to their properties, and goes on past known
// findings.

#ifndef OPSIEVE_FUZZ_TARGETS_CHECKER_H_
#define OPSIEVE_FUZZ_TARGETS_CHECKER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backends/coverage.h"
#include "fuzz_targets/quarantine.h"

namespace opsieve {

class Checker : private Coverage {
 public:
  // The units share one back end. `replay` is the command for a crash file.
  Checker(std::span<const Unit> units, Ledger& ledger,
          const CampaignOptions& options, std::vector<std::string> replay,
          std::span<uint8_t> counters);

  // `c` is the case of `input`. Returns whether it shows a new finding, which
  // it then prints.
  absl::StatusOr<bool> Check(size_t unit, std::string_view input,
                             const Case& c);

  // What has been checked and what has not, in one line.
  std::string Summary() const;

 private:
  // For a known finding that costs a process: its cases are passed over until
  // this many have been seen.
  struct Rest {
    int64_t until = 0;
    int repeats = 0;
  };

  Counts Add(std::vector<SourceBlock> blocks) override;
  absl::Status StartBackends();
  Verdict JudgeHere(size_t unit, const Case& c, bool thorough);
  bool IsNew(size_t unit, std::string_view input, const Case& c,
             const Failure& failure);
  void CountKnown(const Entry& entry, const Failure& failure);
  void Announce(size_t unit, const Case& c, const Entry& entry);

  std::span<const Unit> units_;
  Ledger& ledger_;
  const CampaignOptions& options_;
  const std::vector<std::string> replay_;
  std::span<uint8_t> counters_;
  Quarantine quarantine_;
  std::vector<Relevant> known_;  // For each unit.
  std::unique_ptr<Backend> reference_;
  std::unique_ptr<Backend> tested_;  // Null if it is the reference.
  std::map<const Entry*, Rest> rests_;
  Tally tally_;
  int64_t known_failures_ = 0;
};

}  // namespace opsieve

#endif  // OPSIEVE_FUZZ_TARGETS_CHECKER_H_
