// The blocks that a fuzzing run has reached, over all of its workers.

#ifndef OPSIEVE_ENGINE_COVERAGE_RUN_COVERAGE_H_
#define OPSIEVE_ENGINE_COVERAGE_RUN_COVERAGE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/coverage.h"
#include "core/json.h"
#include "engine/campaign/workload.h"
#include "engine/coverage/library_counters.h"
#include "engine/coverage/run_breakpoints.h"

namespace opsieve {

// The first time that a block was reached.
struct Reach {
  size_t job = 0;
  absl::Duration clock;  // `Now`.
};

// Null for a block that was not reached.
using BlockMap = std::map<SourceBlock, std::optional<Reach>>;

struct BackendCoverage {
  BlockMap declared;  // Through `Coverage::Add`.
  // For each counter of each library that the back end has run.
  std::map<const CountedLibrary*, std::vector<std::optional<Reach>>> counted;
  absl::Duration end;  // Of its last worker.
};

struct RunCoverage {
  RunBreakpoints breakpoints;
  std::span<const Job> jobs;  // The campaign sets these.
  const std::vector<CountedLibrary> libraries = FindCountedLibraries();
  std::map<std::string, BackendCoverage> backends;
  const absl::Duration start = Now();
};

// All three are empty if no kernel had counters or breakpoints.
struct CoverageReport {
  std::string text;
  Json json = Json::array();
  // The blocks never reached, by source line.
  std::string unreached;
};

CoverageReport ReportOn(const RunCoverage& coverage);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_RUN_COVERAGE_H_
