// Learns from the cases in files: a user's, or those recorded from OpInfo.

#ifndef OPSIEVE_ENGINE_SAMPLES_FROM_FILES_H_
#define OPSIEVE_ENGINE_SAMPLES_FROM_FILES_H_

#include <string>
#include <vector>

#include "engine/samples/store.h"

namespace opsieve::samples {

struct Harvest {
  Syllabus learnt;
  // Those whose written generator wins, and a line for each that has none.
  std::vector<std::string> written;
  std::vector<std::string> skipped;
};

// A call may take `patience`. Any `globs` pick operators, as --op does.
absl::StatusOr<Harvest> LearnFromFiles(
    const std::vector<std::string>& paths, absl::Duration patience,
    const std::vector<std::string>& globs = {});

}  // namespace opsieve::samples

#endif  // OPSIEVE_ENGINE_SAMPLES_FROM_FILES_H_
