// Case files and fuzzer inputs, sorted by the unit that runs them.

#ifndef OPSIEVE_ENGINE_SELECTION_STORED_CASES_H_
#define OPSIEVE_ENGINE_SELECTION_STORED_CASES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "core/case_file.h"
#include "engine/campaign/workload.h"

namespace opsieve {

struct StoredCases {
  std::vector<Unit> units;
  std::vector<std::vector<Incident>> cases;  // For each unit.
  // Cases that the selection leaves out, or that no selected back end has.
  int64_t left_out = 0;
};

// A path is a case file (JSON or JSON Lines), a fuzzer input, or a folder of
// either. Loads the selection's libraries.
absl::StatusOr<StoredCases> LoadCases(const std::vector<std::string>& paths,
                                      const Selection& selection);

// By its name. Output folders hold reports, repros and summaries too.
bool IsCaseFile(const Path& name);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_SELECTION_STORED_CASES_H_
