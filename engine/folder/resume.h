// Takes up what earlier runs have left in an output folder.

#ifndef OPSIEVE_ENGINE_FOLDER_RESUME_H_
#define OPSIEVE_ENGINE_FOLDER_RESUME_H_

#include <set>
#include <string>
#include <vector>

#include "engine/campaign/campaign.h"
#include "engine/folder/out_folder.h"

namespace opsieve {

struct Resumed {
  // A line for the user. Empty if there was nothing to take up.
  std::string ToText() const;
  // Puts the incidents in the queues of their units' jobs.
  void HandTo(std::vector<Job>& jobs) const;

  int findings = 0;  // Now in the ledger.
  // The ids of stored findings that this run has no ground to report.
  std::set<std::string> dropped;
  // What still needs triage, for each unit.
  std::vector<std::vector<Incident>> incidents;
  std::vector<std::string> unreadable;
};

// Runs each stored finding and unconfirmed case of the units again, since the
// kernel may have been fixed. A finding that still fails goes into the ledger
// as it is. With `all_properties`, an unconfirmed case that passes is removed.
absl::StatusOr<Resumed> Resume(const OutFolder& out,
                               const std::vector<Unit>& units,
                               const CampaignOptions& options,
                               bool all_properties, Ledger& ledger);

// The unit that runs a stored case, whose arguments this completes. Null if the
// case lies outside the selection.
const Unit* UnitOf(Case& c, const std::vector<Unit>& units);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_FOLDER_RESUME_H_
