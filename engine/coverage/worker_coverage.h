// One worker's coverage: steers its libFuzzer, and reaches the supervisor
// however the worker ends.

#ifndef OPSIEVE_ENGINE_COVERAGE_WORKER_COVERAGE_H_
#define OPSIEVE_ENGINE_COVERAGE_WORKER_COVERAGE_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "backends/coverage.h"
#include "engine/coverage/run_coverage.h"
#include "engine/workers/process.h"
#include "engine/workers/shared_memory.h"
#include "engine/workers/slot.h"

namespace opsieve {

// Made before the fork, so that each side has one.
class WorkerCoverage : public Coverage {
 public:
  WorkerCoverage(RunCoverage& run, const Subject& subject, size_t job);
  WorkerCoverage(const WorkerCoverage&) = delete;
  WorkerCoverage& operator=(const WorkerCoverage&) = delete;

  // In the worker, before it starts anything.
  void Start(const Channel& channel);
  // Before its first case. The slot counts the blocks that are new to the run.
  void Enter(Slot& slot);
  Counts Add(std::vector<SourceBlock> blocks) override;
  // Reports the news that libraries' counters show, before libFuzzer clears
  // them.
  void KeepCounters();

  // In the supervisor. Returns false for a message that is not about coverage.
  bool Receive(const Json& message);
  // Once the worker has ended.
  void Finish();

 private:
  struct Shared {
    const CountedLibrary& library;
    // Takes the place of the pages that hold the worker's counters, so that the
    // supervisor has even those of a case that crashes.
    SharedArray<uint8_t> pages;
    // In the worker: all ones for each counter whose block has been reached.
    std::vector<uint8_t> known;
  };

  void Send(const Json& blocks) const;
  void CountNew(size_t blocks) const;
  void NoteCounter(const CountedLibrary& library, size_t counter);

  BackendCoverage& coverage_;
  const size_t job_;
  const std::vector<TrappedLibrary*> trapped_;
  Slot* slot_ = nullptr;
  std::vector<Shared> shared_;
  const Channel* channel_ = nullptr;
  size_t blocks_added_ = 0;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_WORKER_COVERAGE_H_
