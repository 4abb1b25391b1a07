// One back end's blocks, whichever way they were counted.

#ifndef OPSIEVE_ENGINE_COVERAGE_COVERAGE_TOTALS_H_
#define OPSIEVE_ENGINE_COVERAGE_COVERAGE_TOTALS_H_

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "engine/coverage/run_coverage.h"

namespace opsieve {

struct CoverageTotals {
  struct Line {
    int missed = 0;
    int all = 0;
  };

  std::vector<Reach> reached;  // In order of time.
  int64_t blocks = 0;
  // By file, line and function.
  std::map<std::tuple<std::string, int, std::string>, Line> lines;
  std::vector<std::string> parts;  // What the blocks are of.
  int64_t left_out = 0;
  // Of large libraries, whose other functions are never disassembled.
  int64_t functions = 0;
  int64_t functions_entered = 0;
};

CoverageTotals TotalsOf(const RunCoverage& coverage,
                        const std::string& backend);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_COVERAGE_TOTALS_H_
