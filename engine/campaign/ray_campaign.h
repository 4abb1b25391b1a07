// `fuzz --ray`: shards on a Ray cluster, filed as one run of the output folder.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_RAY_CAMPAIGN_H_
#define OPSIEVE_ENGINE_CAMPAIGN_RAY_CAMPAIGN_H_

#include <cstdint>
#include <vector>

#include "engine/commands/commands.h"
#include "engine/folder/out_folder.h"

namespace opsieve {

// The command may start again in Python, so call it before printing anything.
absl::Status LoadRay();

// Returns how many new findings there are.
absl::StatusOr<int> FuzzOnRay(const Request& request, uint64_t seed,
                              const std::vector<Unit>& units,
                              const OutFolder& out);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_RAY_CAMPAIGN_H_
