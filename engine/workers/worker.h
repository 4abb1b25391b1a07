// The loop of a worker that checks many cases of one unit.

#ifndef OPSIEVE_ENGINE_WORKERS_WORKER_H_
#define OPSIEVE_ENGINE_WORKERS_WORKER_H_

#include <cstdint>
#include <map>

#include "engine/triage/ledger.h"
#include "engine/workers/worker_process.h"

namespace opsieve {

// For findings that cost a worker: the cursor before which cases that would
// show them again are passed over.
using BackOff = std::map<const Entry*, int64_t>;

class Worker {
 public:
  // With no `relevant` findings, it reports every failure and passes over no
  // case. `earlier` is what the unit's other workers have done.
  Worker(const Unit& unit, Workbench& workbench, const Relevant* relevant,
         const BackOff& back_off, const Tally& earlier);

  // Counts a repeat and goes on. Any other failure is sent to the supervisor,
  // and ends the process, as does a case that leaves the device unusable.
  Verdict Check(const Case& c, bool thorough = false);

  const Unit& unit() const { return unit_; }
  Slot& slot() const { return workbench_.slot; }
  absl::Duration startup() const { return workbench_.startup; }
  [[noreturn]] void Leave() const { workbench_.Leave(); }

 private:
  bool ShouldAvoid(const Case& c) const;
  bool HasCostEnough(const Case& c) const;

  const Unit& unit_;
  Workbench& workbench_;
  const Relevant* relevant_;
  const BackOff& back_off_;
  const Tally& earlier_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_WORKERS_WORKER_H_
