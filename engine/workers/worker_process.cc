#include "engine/workers/worker_process.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "absl/log/absl_check.h"
#include "absl/time/clock.h"
#include "backends/python_host.h"
#include "engine/coverage/worker_coverage.h"
#include "engine/workers/postmortem.h"
#include "kernels/cuda/host/progress.h"

namespace opsieve {
namespace {

// For starting a back end, compiling a pipeline or loading a corpus.
constexpr absl::Duration kSetupPatience = absl::Minutes(2);
// The allocator limits tensors. This catches std::vector and the like.
constexpr int64_t kMaxResidentBytes = int64_t{4} << 30;
constexpr int64_t kFillingBytes = int64_t{128} << 20;
// What building and judging a large case takes is not held against the kernel.
constexpr int64_t kBytesPerElement = 256;
constexpr absl::Duration kGracePerElement = absl::Nanoseconds(200);
constexpr off_t kLogBytesKept = 16384;

absl::Duration CpuTime(pid_t pid) {
  clockid_t clock;
  timespec time = {};
  if (clock_getcpuclockid(pid, &clock) == 0) clock_gettime(clock, &time);
  return absl::DurationFromTimespec(time);
}

int64_t ResidentBytes(pid_t pid) {
  int64_t pages = 0;
  std::ifstream(absl::StrCat("/proc/", pid, "/statm")) >> pages >> pages;
  return pages * getpagesize();
}

// The name and state of a process or a thread, from its folder in /proc.
std::string StatusIn(const std::filesystem::path& folder) {
  std::string stat;
  std::getline(std::ifstream(folder / "stat"), stat);
  return stat;
}

bool IsAsleep(pid_t pid) {
  return StatusIn(absl::StrCat("/proc/", pid)).contains(") S ");
}

// Mesa saves what it has compiled in a thread of the lowest priority. A worker
// would be gone before that gets a core, and the next would compile it again.
void LetMesaSaveShaders() {
  const auto is_saving = [](const std::filesystem::directory_entry& thread) {
    const std::string status = StatusIn(thread);
    return status.contains("disk$") && !status.contains(") S ");
  };
  std::error_code ignored;
  for (const absl::Duration end = Now() + absl::Milliseconds(200);
       Now() < end && std::ranges::any_of(std::filesystem::directory_iterator(
                                              "/proc/self/task", ignored),
                                          is_saving);) {
    absl::SleepFor(absl::Microseconds(500));
  }
}

std::unique_ptr<Backend> StartOrExit(const BackendInfo& backend,
                                     const BackendOptions& options) {
  absl::StatusOr<std::unique_ptr<Backend>> started = backend.start(options);
  if (started.ok()) return *std::move(started);
  std::fprintf(stderr, "\n%s\n",
               std::string(started.status().message()).c_str());
  _exit(EXIT_FAILURE);
}

// Or else each large case would fault its pages in again.
void KeepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

std::string LastLine(std::string_view log) {
  log = log.substr(0, log.find_last_not_of('\n') + 1);
  return FirstLine(log.substr(log.rfind('\n') + 1));
}

}  // namespace

void Workbench::Leave() const {
  slot.phase = Phase::kFinished;
  LetMesaSaveShaders();
  _exit(0);
}

WorkerProcess::WorkerProcess(const BackendInfo& backend,
                             const BackendOptions& options,
                             absl::FunctionRef<void(Workbench&)> body,
                             WorkerCoverage* coverage)
    : log_(memfd_create("opsieve worker log", MFD_CLOEXEC)),
      grace_(absl::Seconds(backend.grace_seconds)),
      pulse_time_(Now()) {
  ABSL_PCHECK(log_ >= 0);
  process_.emplace([&](Channel& channel) {
    dup2(log_, STDOUT_FILENO);
    dup2(log_, STDERR_FILENO);
    Slot& slot = *slot_;
    KeepFreedMemory();
    if (coverage != nullptr) coverage->Start(channel);
    const std::unique_ptr<Backend> reference =
        StartOrExit(**FindBackend(kReferenceBackend), {});
    RecordCrashesIn(slot.crash);
    cuda_host::CountBlocksIn(slot.emulated_blocks);
    BackendOptions own = options;
    own.coverage = coverage;
    own.on_setup = [&](bool begins) {
      slot.phase = begins ? Phase::kOwnWork : Phase::kInCall;
    };
    if (ThePythonHost()) ThePythonHost()->WatchForSetup(own.on_setup);
    const std::unique_ptr<Backend> tested =
        backend.name == kReferenceBackend ? nullptr : StartOrExit(backend, own);
    const auto on_call = [&](const PendingCall& pending) {
      slot.stage = pending.stage;
      slot.elements = pending.call.numel();
      slot.phase.store(Phase::kInCall, std::memory_order_relaxed);
      slot.calls.store(slot.calls.load(std::memory_order_relaxed) + 1,
                       std::memory_order_relaxed);
    };
    const auto on_return = [&] {
      slot.phase.store(Phase::kOwnWork, std::memory_order_relaxed);
      if (coverage != nullptr) coverage->KeepCounters();
    };
    on_return();
    Workbench workbench = {{tested ? tested.get() : reference.get(),
                            reference.get(), on_call, on_return},
                           slot,
                           channel,
                           Now() - pulse_time_};
    body(workbench);
    workbench.Leave();
  });
}

WorkerProcess::~WorkerProcess() {
  process_.reset();
  close(log_);
}

std::optional<WorkerProcess::End> WorkerProcess::Watch(
    absl::Duration patience) {
  std::optional<Failure> failure;
  if (const std::optional<int> status = process_->ExitStatus()) {
    if (slot_->phase == Phase::kFinished) return End();
    failure = Postmortem(slot_->crash, *status, Log());
  } else {
    failure = CheckVitals(patience);
  }
  if (!failure) return std::nullopt;
  failure->stage = slot_->stage;
  // Damage to the heap may show only after the case that did it.
  if (slot_->calls > 0) return End{std::move(failure)};
  const std::string said = LastLine(Log());
  return End{.error = UserError(said.empty() ? "a worker could not start: it " +
                                                   failure->message
                                             : said)};
}

std::optional<Failure> WorkerProcess::CheckVitals(absl::Duration patience) {
  const pid_t pid = process_->pid();
  // A kernel that prints in every call must not fill the memory.
  if (lseek(log_, 0, SEEK_CUR) > 64 * kLogBytesKept && ftruncate(log_, 0) == 0)
    lseek(log_, 0, SEEK_SET);
  const std::pair<uint64_t, Phase> pulse = {slot_->calls, slot_->phase};
  if (pulse != pulse_) {
    pulse_ = pulse;
    pulse_time_ = Now();
    pulse_cpu_ = CpuTime(pid);
    stalled_bytes_.reset();
    return std::nullopt;
  }
  const absl::Duration waited = Now() - pulse_time_;
  if (waited < absl::Milliseconds(10)) return std::nullopt;
  const int64_t resident = ResidentBytes(pid);
  if (!stalled_bytes_) stalled_bytes_ = resident;
  if (resident > kMaxResidentBytes + slot_->elements * kBytesPerElement) {
    process_->Kill();
    return Failure{
        .symptom = Symptom::kOutOfMemory,
        .message = absl::StrCat("used more than ", kMaxResidentBytes >> 30,
                                " GiB of memory")};
  }
  // A grid that a GPU runs at once may take the emulator seconds.
  if (const uint64_t blocks = slot_->emulated_blocks; blocks != blocks_.first)
    blocks_ = {blocks, Now()};
  const bool advances = blocks_.first > 0 && Now() - blocks_.second < patience;
  if (pulse.second != Phase::kInCall || slot_->crash.signal != 0 || advances)
    patience = std::max(patience, kSetupPatience);
  const absl::Duration grace =
      slot_->stage == Stage::kReference ? absl::ZeroDuration() : grace_;
  const absl::Duration allowed =
      patience + grace + slot_->elements * kGracePerElement;
  // A worker that waits for a core on a busy machine does not hang.
  if (waited < allowed ||
      (CpuTime(pid) - pulse_cpu_ < allowed / 2 && !IsAsleep(pid)))
    return std::nullopt;
  // Nor does one that is still filling the memory, only slowly.
  if (resident - *stalled_bytes_ > kFillingBytes) {
    // It may be a runaway write, which must have time to reach a guard page.
    if (CpuTime(pid) - pulse_cpu_ < absl::Seconds(1) && !IsAsleep(pid))
      return std::nullopt;
    process_->Kill();
    return Failure{.symptom = Symptom::kOutOfMemory,
                   .message = "kept taking memory, and did not return"};
  }
  kill(pid, kStackSignal);
  for (int i = 0; i < 100 && !process_->ExitStatus(); ++i)
    absl::SleepFor(absl::Microseconds(500));
  process_->Kill();
  return Failure{
      .symptom = Symptom::kHang,
      .message = "did not return within " + absl::FormatDuration(patience)};
}

std::string WorkerProcess::Stack() const { return StackText(slot_->crash); }

std::string WorkerProcess::Log() const {
  const off_t size = lseek(log_, 0, SEEK_END);
  std::string log(std::min(size, kLogBytesKept), '\0');
  log.resize(std::max<ssize_t>(
      pread(log_, log.data(), log.size(), size - std::ssize(log)), 0));
  return log;
}

absl::StatusOr<std::string> ProbeBackend(const BackendInfo& backend,
                                         const BackendOptions& options) {
  WorkerProcess worker(backend, options, [](Workbench& child) {
    child.channel.Send(child.bench.tested->Description());
  });
  while (true) {
    Channel::Await({{&worker.channel()}}, absl::Milliseconds(50));
    const std::optional<WorkerProcess::End> end = worker.Watch(kSetupPatience);
    if (const std::optional<Json> message = worker.channel().Receive()) {
      auto description = message->get<std::string>();
      if (backend.prepare) backend.prepare(description);
      return description;
    }
    if (end) return end->error;
  }
}

}  // namespace opsieve
