// Stand-alone programs that show a finding with nothing but PyTorch.

#ifndef OPSIEVE_ENGINE_REPORTS_REPRO_H_
#define OPSIEVE_ENGINE_REPORTS_REPRO_H_

#include <map>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "engine/triage/ledger.h"

namespace opsieve {

struct ReproOptions {
  std::vector<std::string> libraries;  // Absolute paths.
  absl::Duration timeout;
  std::string device;  // As --device gave it.
};

// By file name: repro.py, repro.cc, and the data of tensors too large to spell.
// Empty if the kernel is not one that PyTorch can call.
std::map<std::string, std::string> Repros(const Entry& entry,
                                          const ReproOptions& options);

// Whether a file of a finding's folder is one of those.
bool IsPartOfRepro(const Path& file);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_REPRO_H_
