// Finds known findings that have been fixed.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_STALE_H_
#define OPSIEVE_ENGINE_CAMPAIGN_STALE_H_

#include <vector>

#include "engine/triage/ledger.h"

namespace opsieve {

// Of the known entries about `units` that the run did not hit, marks those
// whose own case no longer shows them.
absl::Status MarkStale(const std::vector<Unit>& units,
                       const Selection& selection,
                       const BackendOptions& options, Ledger& ledger);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_STALE_H_
