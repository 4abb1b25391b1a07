// Where a campaign's cases come from.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_WORKLOAD_H_
#define OPSIEVE_ENGINE_CAMPAIGN_WORKLOAD_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "engine/folder/files.h"
#include "engine/workers/worker.h"

namespace opsieve {

// A failure that waits for triage.
struct Incident {
  Sample sample;
  Failure failure;
  std::string source;  // The file that held the case, if any.
  absl::Time found_at;
};

// The work on one unit.
struct Job {
  const Unit* unit = nullptr;
  size_t index = 0;
  Tally tally;
  int64_t cursor = 0;  // As in `Slot`.
  int workers = 0;     // Now running.
  int starts = 0;
  absl::Duration spent;
  Gains gains;
  int64_t old_inputs = 0;  // As in `Slot`.
  // How long a call may take before it is thought to hang.
  absl::Duration patience;
  BackOff back_off;
  std::map<const Entry*, int> fatal_repeats;
  // No worker starts while there are any, so that each bug is triaged once.
  std::deque<Incident> incidents;
  bool in_triage = false;
};

class Workload {
 public:
  virtual ~Workload() = default;

  // Whether to start a worker on the job now.
  virtual bool Wants(const Job& job) const = 0;
  // In the worker.
  virtual void Work(const Job& job, Worker& worker) const = 0;
  // In the supervisor: the case that the worker was on, with no failure yet.
  virtual std::optional<Incident> Current(const Job& job,
                                          const Slot& slot) const = 0;
  // From 0 to 1.
  virtual double Progress(const std::vector<Job>& jobs) const = 0;
  // In the supervisor, once a worker has ended.
  virtual absl::Status Retire(const Job&, const Slot&, bool /*failed*/) const {
    return absl::OkStatus();
  }
  // When running workers are to be stopped, by `Now`.
  virtual absl::Duration End() const { return absl::InfiniteDuration(); }
  // The job's cases, if they are a list that workers can share. Otherwise 0.
  virtual int64_t Length(const Job&) const { return 0; }
  // Whether each failure is listed, repeats too.
  virtual bool ListsFailures() const { return false; }
};

// `cases` for each unit, the same for the same seed.
std::unique_ptr<Workload> CheckWorkload(int64_t cases, uint64_t seed);

// A campaign ends at whichever it reaches first.
struct FuzzLimits {
  absl::Duration time = absl::Seconds(60);
  int64_t cases = INT64_MAX;  // For each unit.
};

// libFuzzer, on one corpus folder for each unit, from now on. Unless it is
// `guided`, all cases are fresh and all units get the same time.
std::unique_ptr<Workload> FuzzWorkload(FuzzLimits limits, uint64_t seed,
                                       Path corpus, size_t units, int jobs,
                                       bool guided = true);

// Stored cases: a list for each unit.
std::unique_ptr<Workload> ReplayWorkload(
    std::vector<std::vector<Incident>> cases);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_WORKLOAD_H_
