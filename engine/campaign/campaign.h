// The supervisor: runs a workload in worker processes, and triages failures.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_CAMPAIGN_H_
#define OPSIEVE_ENGINE_CAMPAIGN_CAMPAIGN_H_

#include <climits>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/campaign/workload.h"
#include "engine/triage/ledger.h"

namespace opsieve {

struct RunCoverage;

struct CampaignOptions {
  BackendOptions backend;
  int jobs = 1;
  absl::Duration timeout = absl::Seconds(5);
  bool shrink = true;
  int stop_after = INT_MAX;  // New findings.
  // Whether coverage steers `fuzz`, and whether it may set breakpoints.
  bool guided = true;
  bool breakpoints = true;
  std::string isa;                  // As in `UseIsa`.
  RunCoverage* coverage = nullptr;  // Null if blocks are not to be counted.
};

// Hears what happens in a campaign, and by default ignores it. An error stops
// the campaign.
class Listener {
 public:
  virtual ~Listener() = default;

  virtual void OnProgress(double /*fraction*/, int64_t /*cases*/,
                          size_t /*in_triage*/) {}
  // The entry is new or has changed.
  virtual absl::Status OnFinding(const Entry&) { return absl::OkStatus(); }
  // A stored case failed, as the entry describes.
  virtual void OnFailingFile(const std::string& /*source*/, const Entry&) {}
  // The campaign was interrupted before it could confirm this.
  virtual absl::Status OnUnconfirmed(const Incident&) {
    return absl::OkStatus();
  }
  // Many times a second.
  virtual absl::Status OnTick() { return absl::OkStatus(); }
};

class Campaign {
 public:
  Campaign(const std::vector<Unit>& units, const Workload& workload,
           const CampaignOptions& options, Ledger& ledger, Listener& listener);

  // Returns early, with all that it has found filed, on SIGINT or SIGTERM,
  // or once it has found enough.
  absl::Status Run();

  const std::vector<Job>& jobs() const { return jobs_; }
  std::vector<Job>& jobs() { return jobs_; }
  bool interrupted() const { return interrupted_; }

 private:
  struct RunningWorker {
    RunningWorker(Job& job, Campaign& campaign, int64_t first_cursor);
    ~RunningWorker();

    Job& job;
    Relevant relevant;
    int64_t first_cursor;
    absl::Duration start;
    // It is on a later part of a list than another worker is. What it does
    // counts only once that one has got there as if nothing had happened, so
    // the outcome is that of one worker.
    bool is_ahead;
    std::optional<WorkerProcess::End> end;
    std::optional<Failure> failure;
    std::map<size_t, Failure> repeats;  // The first of each of `relevant`.
    std::unique_ptr<WorkerCoverage> coverage;
    WorkerProcess process;
  };
  struct RunningTriage {
    RunningTriage(Job& job, Campaign& campaign);

    Job& job;
    absl::Duration start = Now();
    std::optional<Diagnosis> diagnosis;
    Process process;
  };

  void StartTriage();
  void StartWorkers();
  // Gives the second half of what some worker has left to a new one.
  bool ShareList();
  // After a worker of the job has retired.
  void PassLead(Job& job);
  absl::Status Poll();
  absl::Status PollWorkers();
  absl::Status PollTriages();
  absl::Status Interrupt();
  void ReadMessages(RunningWorker& worker);
  bool IsOverdue(const RunningWorker& worker) const;
  absl::Status Retire(RunningWorker& worker);
  // Counts the incident and returns true, if a finding accounts for it.
  bool CountRepeat(Job& job, const Incident& incident);
  void Noted(const Entry& entry, const Incident& incident, Job& job);
  absl::Status Conclude(RunningTriage& triage);
  void ReportProgress();

  const Workload& workload_;
  const CampaignOptions& options_;
  Ledger& ledger_;
  Listener& listener_;
  std::vector<Job> jobs_;
  std::list<RunningWorker> workers_;
  std::list<RunningTriage> triages_;
  absl::Duration last_progress_;
  bool interrupted_ = false;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_CAMPAIGN_H_
