#include "engine/campaign/stale.h"

#include <algorithm>

#include "engine/selection/stored_cases.h"
#include "engine/workers/prober.h"

namespace opsieve {
namespace {

// Enough to tell a small case that still hangs from one that does not.
constexpr absl::Duration kPatience = absl::Milliseconds(200);
constexpr int kRunsForFlakes = 5;

bool StillFails(const Entry& entry, const Unit& unit, const Case& c,
                const BackendOptions& options) {
  Prober prober(unit.subject, options);
  for (int run = 0; run < kRunsForFlakes; ++run) {
    const std::optional<Failure> failure = prober.Run(c, {kPatience}).failure;
    if (failure && (entry.finding().Covers(*failure, c) ||
                    entry.finding().Causes(*failure, c)))
      return true;
  }
  return false;
}

}  // namespace

absl::Status MarkStale(const std::vector<Unit>& units,
                       const Selection& selection,
                       const BackendOptions& options, Ledger& ledger) {
  // The case must be judged as it was when it failed, with every property.
  const Selection whole = {.libraries = selection.libraries,
                           .precision = selection.precision};
  for (Entry& entry : ledger.entries()) {
    const auto concerned = [&](const Unit& unit) {
      return entry.finding().Concerns(unit.subject.backend->name,
                                      unit.subject.op);
    };
    if (entry.hits > 0 || entry.example.empty() ||
        std::ranges::none_of(units, concerned))
      continue;
    OPSIEVE_ASSIGN_OR_RETURN(const StoredCases stored,
                             LoadCases({entry.example}, whole));
    if (stored.units.empty() || stored.cases[0].empty()) continue;
    entry.stale = !StillFails(entry, stored.units[0],
                              stored.cases[0][0].sample.c, options);
  }
  return absl::OkStatus();
}

}  // namespace opsieve
