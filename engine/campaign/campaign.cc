#include "engine/campaign/campaign.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <numeric>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "core/failure_json.h"
#include "engine/coverage/worker_coverage.h"
#include "engine/workers/postmortem.h"
#include "engine/workers/prober.h"

namespace opsieve {
namespace {

// Far longer than a tiny case takes. It doubles each time that it is too short.
constexpr absl::Duration kFirstPatience = absl::Milliseconds(100);
constexpr absl::Duration kTick = absl::Milliseconds(10);
constexpr int64_t kCasesThatShowRate = 64;
constexpr absl::Duration kWorthSharing = absl::Milliseconds(250);
constexpr size_t kJobsWorthHugePages = 32;

volatile std::sig_atomic_t stop_requested = 0;

// LibTorch's tables fill some 80 MB of heap, which each fork and exit walks
// page by page. Linux 6.1 can turn that into huge pages, and others refuse.
void MakeForksCheap() {
  constexpr int kCollapse = 25;  // MADV_COLLAPSE, which older headers lack.
  constexpr uintptr_t kHugePage = 2 << 20;
  char* end = static_cast<char*>(sbrk(0));
  end -= reinterpret_cast<uintptr_t>(end) % kHugePage;
  while (madvise(end - kHugePage, kHugePage, kCollapse) == 0 || errno == EAGAIN)
    end -= kHugePage;
}

// Each time that a finding costs a worker, it is left alone for twice as long.
void BackOffFrom(const Entry& entry, const Incident& incident, Job& job) {
  const Symptom symptom = incident.failure.symptom;
  if (!kFatalSymptoms.contains(symptom)) return;
  const bool slow = symptom == Symptom::kHang ||
                    symptom == Symptom::kOutOfMemory ||
                    job.unit->subject.backend->slow_to_start;
  job.back_off[&entry] = job.cursor + (int64_t{slow ? 512 : 32} << std::min(
                                           job.fatal_repeats[&entry]++, 8));
}

std::unique_ptr<WorkerCoverage> CoverageFor(const Job& job,
                                            const CampaignOptions& options) {
  if (options.coverage == nullptr) return nullptr;
  return std::make_unique<WorkerCoverage>(*options.coverage, job.unit->subject,
                                          job.index);
}

}  // namespace

Campaign::RunningWorker::RunningWorker(Job& job, Campaign& campaign,
                                       int64_t first_cursor)
    : job(job),
      relevant(campaign.ledger_.RelevantTo(job.unit->subject)),
      first_cursor(first_cursor),
      start(Now()),
      is_ahead(first_cursor > job.cursor),
      coverage(CoverageFor(job, campaign.options_)),
      process(
          *job.unit->subject.backend, campaign.options_.backend,
          [&](Workbench& workbench) {
            const Workload& workload = campaign.workload_;
            workbench.slot.cursor = first_cursor;
            workbench.slot.old_inputs = job.old_inputs;
            if (coverage) coverage->Enter(workbench.slot);
            Worker worker(*job.unit, workbench,
                          workload.ListsFailures() ? nullptr : &relevant,
                          job.back_off, job.tally);
            workload.Work(job, worker);
          },
          coverage.get()) {
  ++job.workers;
  ++job.starts;
}

Campaign::RunningWorker::~RunningWorker() { --job.workers; }

Campaign::RunningTriage::RunningTriage(Job& job, Campaign& campaign)
    : job(job), process([&](Channel& channel) {
        const Relevant relevant =
            campaign.ledger_.RelevantTo(job.unit->subject);
        const CampaignOptions& options = campaign.options_;
        const Incident& incident = job.incidents.front();
        Triage(*job.unit, incident.sample, incident.failure,
               {options.backend, options.timeout, job.patience, options.shrink,
                [&](const Failure& failure, const Case& c) {
                  return relevant.Match(failure, c).has_value();
                }},
               [&](const Diagnosis& better) { channel.Send(ToJson(better)); });
      }) {
  job.in_triage = true;
}

Campaign::Campaign(const std::vector<Unit>& units, const Workload& workload,
                   const CampaignOptions& options, Ledger& ledger,
                   Listener& listener)
    : workload_(workload),
      options_(options),
      ledger_(ledger),
      listener_(listener) {
  for (const Unit& unit : units) {
    jobs_.push_back({.unit = &unit,
                     .index = jobs_.size(),
                     .patience = std::min(kFirstPatience, options.timeout)});
  }
  if (options.coverage != nullptr) options.coverage->jobs = jobs_;
}

absl::Status Campaign::Run() {
  if (jobs_.size() >= kJobsWorthHugePages) MakeForksCheap();
  stop_requested = 0;
  const auto request_stop = [](int) { stop_requested = 1; };
  const absl::Cleanup restore = [on_int = std::signal(SIGINT, request_stop),
                                 on_term = std::signal(SIGTERM, request_stop)] {
    std::signal(SIGINT, on_int);
    std::signal(SIGTERM, on_term);
  };
  while (stop_requested == 0 && ledger_.CountNew() < options_.stop_after) {
    StartTriage();
    StartWorkers();
    if (workers_.empty() && triages_.empty()) return absl::OkStatus();
    OPSIEVE_RETURN_IF_ERROR(Poll());
    OPSIEVE_RETURN_IF_ERROR(listener_.OnTick());
    ReportProgress();
  }
  return Interrupt();
}

void Campaign::StartTriage() {
  for (Job& job : jobs_) {
    while (!job.in_triage && !job.incidents.empty() &&
           std::ssize(triages_) <= options_.jobs) {
      if (CountRepeat(job, job.incidents.front())) {
        job.incidents.pop_front();
      } else {
        triages_.emplace_back(job, *this);
      }
    }
  }
}

void Campaign::StartWorkers() {
  while (std::ranges::count(workers_, false, [](const RunningWorker& worker) {
           return worker.end.has_value();
         }) < options_.jobs) {
    if (Job* next = NextJob(jobs_, workload_)) {
      workers_.emplace_back(*next, *this, next->cursor);
    } else if (!ShareList()) {
      return;
    }
  }
}

bool Campaign::ShareList() {
  for (RunningWorker& worker : workers_) {
    Slot& slot = worker.process.slot();
    const int64_t cursor = slot.cursor;
    const int64_t end = std::min(workload_.Length(worker.job), slot.end.load());
    const int64_t done = cursor - worker.first_cursor;
    if (worker.end || worker.job.unit->subject.backend->slow_to_start ||
        done < kCasesThatShowRate || end - cursor < kCasesThatShowRate ||
        (Now() - worker.start) / done * (end - cursor) < kWorthSharing)
      continue;
    slot.end = std::midpoint(cursor, end);
    workers_.emplace_back(worker.job, *this, slot.end).process.slot().end = end;
    return true;
  }
  return false;
}

void Campaign::PassLead(Job& job) {
  const auto is_ahead = [&](const RunningWorker& worker) {
    return &worker.job == &job && worker.is_ahead;
  };
  for (RunningWorker& worker : workers_) {
    if (is_ahead(worker) && worker.first_cursor == job.cursor &&
        job.incidents.empty()) {
      worker.is_ahead = false;
      return;
    }
  }
  workers_.remove_if(is_ahead);
}

absl::Status Campaign::Poll() {
  std::vector<const Channel*> channels;
  for (RunningWorker& worker : workers_) {
    if (!worker.end) channels.push_back(&worker.process.channel());
  }
  for (RunningTriage& triage : triages_)
    channels.push_back(&triage.process.channel());
  Channel::Await(channels, kTick);
  OPSIEVE_RETURN_IF_ERROR(PollWorkers());
  return PollTriages();
}

absl::Status Campaign::PollWorkers() {
  for (auto worker = workers_.begin(); worker != workers_.end();) {
    std::optional<WorkerProcess::End>& end = worker->end;
    if (!end) end = worker->process.Watch(worker->job.patience);
    if (!end && IsOverdue(*worker)) {
      worker->process.Kill();
      end.emplace();
    }
    ReadMessages(*worker);
    if (worker->is_ahead || !end) {
      ++worker;
      continue;
    }
    OPSIEVE_RETURN_IF_ERROR(end->error);
    OPSIEVE_RETURN_IF_ERROR(Retire(*worker));
    PassLead(worker->job);
    worker = workers_.erase(worker);
  }
  return absl::OkStatus();
}

absl::Status Campaign::PollTriages() {
  for (auto triage = triages_.begin(); triage != triages_.end();) {
    const std::optional<int> status = triage->process.ExitStatus();
    while (const std::optional<Json> message =
               triage->process.channel().Receive()) {
      OPSIEVE_ASSIGN_OR_RETURN(triage->diagnosis,
                               Read(*message, ReadDiagnosis));
    }
    if (status) {
      // If triage itself broke, the case is still a finding, as it stands.
      const Incident& incident = triage->job.incidents.front();
      if (*status != 0 && !triage->diagnosis)
        triage->diagnosis = {incident.sample.c, incident.failure};
      OPSIEVE_RETURN_IF_ERROR(Conclude(*triage));
    }
    triage = status ? triages_.erase(triage) : std::next(triage);
  }
  return absl::OkStatus();
}

absl::Status Campaign::Interrupt() {
  interrupted_ = true;
  for (RunningWorker& worker : workers_) {
    worker.process.Kill();
    ReadMessages(worker);
    OPSIEVE_RETURN_IF_ERROR(Retire(worker));
  }
  workers_.clear();
  for (RunningTriage& triage : triages_) {
    triage.process.Kill();
    if (!triage.diagnosis) continue;
    // Until it is explained, it cannot be told from the operator's other
    // findings.
    const Relevant relevant = ledger_.RelevantTo(triage.job.unit->subject);
    if (triage.diagnosis->explanation ||
        std::ranges::all_of(relevant.entries(), &Entry::known)) {
      OPSIEVE_RETURN_IF_ERROR(Conclude(triage));
    }
  }
  triages_.clear();
  for (Job& job : jobs_) {
    for (const Incident& incident : job.incidents) {
      if (!CountRepeat(job, incident))
        OPSIEVE_RETURN_IF_ERROR(listener_.OnUnconfirmed(incident));
    }
  }
  return absl::OkStatus();
}

void Campaign::ReadMessages(RunningWorker& worker) {
  while (const std::optional<Json> message =
             worker.process.channel().Receive()) {
    if (worker.coverage && worker.coverage->Receive(*message)) continue;
    Failure failure = Read((*message)["failure"], ReadFailure).value();
    if (message->contains("repeat")) {
      worker.repeats[(*message)["repeat"]] = std::move(failure);
    } else {
      worker.failure = std::move(failure);
    }
  }
}

// A call that is under way may be a hang or a crash, so it is heard out.
bool Campaign::IsOverdue(const RunningWorker& worker) const {
  const Slot& slot = worker.process.slot();
  const bool busy = slot.phase == Phase::kInCall || slot.crash.signal != 0;
  return Now() >=
         workload_.End() + (busy ? 2 * options_.timeout : absl::ZeroDuration());
}

absl::Status Campaign::Retire(RunningWorker& worker) {
  std::optional<Failure> failure;
  if (worker.end) failure = std::move(worker.end->failure);
  Job& job = worker.job;
  const Slot& slot = worker.process.slot();
  job.spent += Now() - worker.start;
  job.cursor += std::max<int64_t>(slot.cursor - worker.first_cursor, 0);
  job.tally.Add(slot.tally);
  job.gains.Add(slot.gains);
  job.old_inputs = std::max(job.old_inputs, slot.old_inputs);
  if (worker.coverage) worker.coverage->Finish();
  for (const auto& [i, first] : worker.repeats)
    Ledger::Hit(*worker.relevant.entries()[i], *job.unit, first,
                slot.repeats[i]);
  if (failure && slot.has_breakpoints && MissedTrap(*failure, slot.crash)) {
    // If the trap was the kernel's own, it comes again without breakpoints.
    options_.coverage->breakpoints.GiveUp(job.unit->subject);
    failure.reset();
  }
  if (worker.failure) failure = std::move(worker.failure);
  OPSIEVE_RETURN_IF_ERROR(workload_.Retire(job, slot, failure.has_value()));
  std::optional<Incident> incident =
      failure ? workload_.Current(job, slot) : std::nullopt;
  if (!incident || IsExcused(*failure, incident->sample.c))
    return absl::OkStatus();
  incident->failure = *std::move(failure);
  incident->found_at = absl::Now();
  job.incidents.push_back(*std::move(incident));
  return absl::OkStatus();
}

bool Campaign::CountRepeat(Job& job, const Incident& incident) {
  const Failure& failure = incident.failure;
  const Relevant relevant = ledger_.RelevantTo(job.unit->subject);
  const std::optional<size_t> match =
      relevant.Match(failure, incident.sample.c);
  if (!match) return false;
  Entry& entry = *relevant.entries()[*match];
  Ledger::Hit(entry, *job.unit, failure);
  Noted(entry, incident, job);
  return true;
}

void Campaign::Noted(const Entry& entry, const Incident& incident, Job& job) {
  if (workload_.ListsFailures()) {
    listener_.OnFailingFile(incident.source, entry);
  } else {
    BackOffFrom(entry, incident, job);
  }
}

absl::Status Campaign::Conclude(RunningTriage& triage) {
  Job& job = triage.job;
  const Incident incident = std::move(job.incidents.front());
  job.incidents.pop_front();
  job.in_triage = false;
  if (!triage.diagnosis) {
    // It was only slow. Running it again keeps the counts the same on any
    // machine.
    if (job.patience < options_.timeout) {
      --job.cursor;
      --job.tally.cases;
    }
    job.patience = std::min(2 * std::max(job.patience, Now() - triage.start),
                            options_.timeout);
    return absl::OkStatus();
  }
  triage.diagnosis->isa = options_.isa;
  Entry& entry = ledger_.Add(*job.unit, *std::move(triage.diagnosis));
  entry.found_at = std::min(entry.found_at, incident.found_at);
  if (!entry.known()) OPSIEVE_RETURN_IF_ERROR(listener_.OnFinding(entry));
  Noted(entry, incident, job);
  return absl::OkStatus();
}

void Campaign::ReportProgress() {
  if (Now() - last_progress_ < absl::Milliseconds(200)) return;
  last_progress_ = Now();
  int64_t cases = 0;
  size_t in_triage = 0;
  for (const Job& job : jobs_) {
    cases += job.tally.cases;
    in_triage += job.incidents.empty() ? 0 : 1;
  }
  for (const RunningWorker& worker : workers_)
    cases += worker.process.slot().tally.cases;
  listener_.OnProgress(std::min(workload_.Progress(jobs_), 1.0), cases,
                       in_triage);
}

}  // namespace opsieve
