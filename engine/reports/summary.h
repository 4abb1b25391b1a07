// What a run checked and found, for scripts and for people.

#ifndef OPSIEVE_ENGINE_REPORTS_SUMMARY_H_
#define OPSIEVE_ENGINE_REPORTS_SUMMARY_H_

#include <string>
#include <vector>

#include "engine/campaign/outside_domain.h"
#include "engine/campaign/workload.h"

namespace opsieve {

struct Summary {
  Tally Total() const;
  Json ToJson() const;
  std::string ToText() const;

  const std::vector<Job>& jobs;
  const Ledger& ledger;
  absl::Duration time;
  bool interrupted = false;
  int64_t left_out = 0;
  std::vector<std::string> skipped;
  std::vector<UncheckedLayout> outside_domain;
};

// "1,234,567".
std::string WithCommas(int64_t count);
// "1 case", "2,000 cases".
std::string Count(int64_t count, std::string_view noun);
// "No new findings", "2 new findings, 1 known".
std::string FindingCounts(int64_t fresh, int64_t known);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_SUMMARY_H_
