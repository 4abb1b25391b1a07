// Runs single cases in a worker, and survives what they do to it.

#ifndef OPSIEVE_ENGINE_WORKERS_PROBER_H_
#define OPSIEVE_ENGINE_WORKERS_PROBER_H_

#include <optional>

#include "engine/workers/worker_process.h"
#include "properties/judge.h"

namespace opsieve {

struct Probe {
  absl::Duration patience;
  // Runs the case only if the reference does what the case expects.
  bool vet = false;
  // Uses a new worker, and gathers the call and the stack of a crash too.
  bool fresh = false;
  bool thorough = true;
};

class Prober {
 public:
  Prober(const Subject& subject, const BackendOptions& options)
      : subject_(subject), options_(options) {}

  // A case that is not run counts as unsupported.
  Verdict Run(const Case& c, const Probe& probe) {
    return Run(subject_, c, probe);
  }
  // For any subject of the same back end that is older than this prober.
  Verdict Run(const Subject& subject, const Case& c, const Probe& probe);
  int workers_started() const { return workers_started_; }

 private:
  static void Serve(Workbench& child);

  const Subject& subject_;
  const BackendOptions& options_;
  std::optional<WorkerProcess> worker_;
  int workers_started_ = 0;
};

Json ToJson(const Verdict& verdict);
Verdict ReadVerdict(const JsonNode& node);

// An absurd size may well exhaust the memory.
bool IsExcused(const Failure& failure, const Case& c);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_WORKERS_PROBER_H_
