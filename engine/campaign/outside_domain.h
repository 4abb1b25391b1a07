// Looks for a custom operator that takes a layout outside its declared domain
// without refusing, and gets it wrong. That is no finding, since the domain
// excuses it, but a caller who does not know the domain is not warned.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_OUTSIDE_DOMAIN_H_
#define OPSIEVE_ENGINE_CAMPAIGN_OUTSIDE_DOMAIN_H_

#include <optional>
#include <string>
#include <vector>

#include "engine/folder/files.h"
#include "engine/selection/selection.h"

namespace opsieve {

struct UncheckedLayout {
  const Unit* unit;
  Case c;
  std::string argument;  // "out" for a buffer that receives the result.
  Layout layout;
  std::string message;
  Path file;  // Holds the case. Empty if there is no output folder.
};

// At most one for each unit, from a few dozen cases. Cases are saved in
// `out`/outside_domain/.
absl::StatusOr<std::vector<UncheckedLayout>> FindUncheckedLayouts(
    const std::vector<Unit>& units, const BackendOptions& options,
    const std::optional<Path>& out);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_OUTSIDE_DOMAIN_H_
