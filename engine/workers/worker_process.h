// A child process in which kernels run, and the watch that its parent keeps.
// The parent never starts a back end, so it can always fork again.

#ifndef OPSIEVE_ENGINE_WORKERS_WORKER_PROCESS_H_
#define OPSIEVE_ENGINE_WORKERS_WORKER_PROCESS_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "engine/workers/process.h"
#include "engine/workers/shared_memory.h"
#include "engine/workers/slot.h"
#include "properties/trial.h"

namespace opsieve {

class WorkerCoverage;

// What the child has to work with.
struct Workbench {
  // Ends the process in a way that the parent takes for no crash.
  [[noreturn]] void Leave() const;

  Bench bench;
  Slot& slot;
  Channel& channel;
  absl::Duration startup;  // What starting the back ends took.
};

class WorkerProcess {
 public:
  // Starts the back end and the reference in a child, and runs `body` there.
  WorkerProcess(const BackendInfo& backend, const BackendOptions& options,
                absl::FunctionRef<void(Workbench&)> body,
                WorkerCoverage* coverage = nullptr);
  ~WorkerProcess();

  struct End {
    // How the current case ended the worker. Null if the worker chose to leave.
    std::optional<Failure> failure;
    // Set if the fault lies outside any case, as when a back end cannot start.
    absl::Status error;
  };
  // Null while the worker is well. A call that takes longer than `patience`
  // counts as a hang, and ends it.
  std::optional<End> Watch(absl::Duration patience);

  // The stack at which it ended.
  std::string Stack() const;
  void Kill() { process_->Kill(); }

  Slot& slot() const { return *slot_; }
  Channel& channel() { return process_->channel(); }

 private:
  std::optional<Failure> CheckVitals(absl::Duration patience);
  std::string Log() const;

  SharedArray<Slot> shared_{1};
  Slot* slot_ = new (shared_.data()) Slot;
  int log_;
  absl::Duration grace_;
  std::optional<Process> process_;
  // The last sign of progress, and the wall and CPU time at which it was seen.
  std::pair<uint64_t, Phase> pulse_;
  absl::Duration pulse_time_;
  absl::Duration pulse_cpu_;
  // The emulated blocks that were last seen, and when.
  std::pair<uint64_t, absl::Duration> blocks_;
  std::optional<int64_t> stalled_bytes_;  // Resident, when it first stalled.
};

// Starts the back end in a child, prepares for more, and returns its
// description.
absl::StatusOr<std::string> ProbeBackend(const BackendInfo& backend,
                                         const BackendOptions& options);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_WORKERS_WORKER_PROCESS_H_
