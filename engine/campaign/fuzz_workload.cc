// libFuzzer as a workload. Each worker is one libFuzzer run on one unit.

#include <algorithm>
#include <array>
#include <utility>

#include "engine/campaign/dtype_sweep.h"
#include "engine/campaign/mutator.h"
#include "engine/campaign/redraws.h"
#include "engine/campaign/workload.h"
#include "engine/coverage/block_corpus.h"
#include "engine/coverage/features.h"
#include "engine/folder/corpus_folder.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*callback)(const uint8_t*, size_t));

namespace opsieve {
namespace {

// libFuzzer finds these by their section, and scans them after each case.
[[gnu::section("__libfuzzer_extra_counters"), gnu::used,
  gnu::aligned(64)]] std::array<uint8_t, 4096> counters;

// Of mutants, beside those of the inputs that libFuzzer keeps for features.
constexpr double kShareOfBlockCorpus = 0.75;

// It takes 8 ms to start, and thousands of operators get short turns.
constexpr absl::Duration kShortestTurnOfLibFuzzer = absl::Milliseconds(400);

// One case in 150 is large, and those take a quarter of the time. An operator
// gets to them within its first second.
constexpr int64_t kElementsAtFirst = 2048;
constexpr absl::Duration kTimePerElement = absl::Microseconds(10);

struct Turn {
  absl::Duration length;
  absl::Duration end_of_run;
  int64_t last_case;  // Of the unit, by `Slot::cursor`.
  uint64_t seed = 0;
  bool guided = true;
};

// What libFuzzer's callbacks work on.
class Session {
 public:
  Session(const Job& job, Worker& worker, const Turn& turn)
      : job_(job),
        worker_(worker),
        slot_(worker.slot()),
        turn_(turn),
        start_(Now()),
        deadline_(turn.end_of_run),
        mutator_(worker.unit(), turn.seed),
        random_(Mix(turn.seed)),
        redraws_(worker.unit()),
        sweep_(worker.unit()) {}

  // From now on the inputs that reach new blocks go to `folder`. Those that it
  // holds are run once in each run, which clears their breakpoints.
  void KeepBlockCorpus(const Path& folder) {
    corpus_.emplace(folder);
    const std::vector<Path>& files = corpus_->files();
    for (int64_t& next = slot_.old_inputs; next < std::ssize(files);) {
      if (Now() > deadline_) worker_.Leave();
      const std::string bytes = ReadFile(files[next++]).value_or("");
      if (const std::optional<Sample> sample = Begin(bytes))
        worker_.Check(sample->c, /*thorough=*/true);
    }
    slot_.blocks_kept = slot_.blocks;
    slot_.old_inputs = kAllOldInputs;
  }

  void Test(std::string_view bytes) {
    // Between cases, so that libFuzzer has saved what the last one added.
    if (IsOver()) worker_.Leave();
    // With no folder, libFuzzer starts from bytes that name no operator.
    if (corpus_ && !mutating_) return void(counters[0] = 1);
    const std::optional<Sample> sample = Begin(bytes);
    if (!sample) return;
    const Verdict verdict = worker_.Check(sample->c);
    // Each input of the corpus would be compiled again at each start.
    if (!redraws_.active()) MarkFeatures(sample->c, verdict, counters);
    if (mutating_) redraws_.After(*sample, verdict);
    if (slot_.blocks == slot_.blocks_kept) return;
    if (corpus_) {
      // As `replay` would. A new kernel is also the likeliest to be wrong.
      if (!verdict.failure) worker_.Check(sample->c, /*thorough=*/true);
      // The supervisor tries once more, and reports the error.
      if (!corpus_->Add(bytes).ok()) worker_.Leave();
      if (turn_.guided) sweep_.Start(*sample);
    }
    const int64_t blocks = slot_.blocks;
    const int64_t gained = blocks - std::exchange(slot_.blocks_kept, blocks);
    if (turn_.guided && mutating_) slot_.gains.Add(gained, Spent());
  }

  size_t Mutate(std::string_view base, std::string_view donor,
                std::span<uint8_t> out) {
    // The turn starts once the corpus has been run.
    if (!std::exchange(mutating_, true))
      deadline_ = std::min(deadline_, Now() + turn_.length);
    if (std::optional<Sample> redrawn = redraws_.Next(random_))
      return mutator_.Encode(*std::move(redrawn), out);
    if (std::optional<Sample> twin = sweep_.Next(random_))
      return mutator_.Encode(*std::move(twin), out);
    if (corpus_)
      mutator_.ShunCasesAbove(kElementsAtFirst + Spent() / kTimePerElement);
    if (!turn_.guided) return mutator_.Mutate("", "", out);
    if (corpus_ && random_.Chance(kShareOfBlockCorpus))
      base = corpus_->Pick(random_).value_or(base);
    return mutator_.Mutate(base, donor, out);
  }

  // What libFuzzer would do with an empty corpus of its own.
  [[noreturn]] void RunAlone() {
    for (std::array<uint8_t, kMaxInputBytes> input;;)
      Test(AsText(input.data(), Mutate("", "", input)));
  }

 private:
  // On a busy machine a short turn may be up before its first case.
  bool IsOver() const {
    return slot_.cursor >= turn_.last_case ||
           (Now() > deadline_ && slot_.cursor > job_.cursor &&
            !redraws_.active() && !sweep_.pending());
  }

  absl::Duration Spent() const { return job_.spent + (Now() - start_); }

  // Lets the supervisor know the input, in case it ends the worker.
  std::optional<Sample> Begin(std::string_view bytes) {
    std::optional<Sample> sample = mutator_.Take(bytes);
    if (!sample) return std::nullopt;
    slot_.input_size = bytes.copy(slot_.input.data(), slot_.input.size());
    ++slot_.cursor;
    return sample;
  }

  const Job& job_;
  Worker& worker_;
  Slot& slot_;
  const Turn turn_;
  const absl::Duration start_;
  absl::Duration deadline_;
  bool mutating_ = false;
  Mutator mutator_;
  Random random_;
  Redraws redraws_;
  DTypeSweep sweep_;
  std::optional<BlockCorpus> corpus_;
};

Session* session = nullptr;

[[noreturn]] void RunLibFuzzer(const std::vector<Path>& folders,
                               uint64_t seed) {
  // The supervisor handles signals, hangs and memory.
  std::vector<std::string> flags = {"opsieve",
                                    "-verbosity=0",
                                    "-timeout=0",
                                    "-rss_limit_mb=0",
                                    "-malloc_limit_mb=0",
                                    "-detect_leaks=0",
                                    "-len_control=0",
                                    "-reload=0",
                                    "-reduce_inputs=0",
                                    "-exact_artifact_path=/dev/null",
                                    "-entropic=0",
                                    "-print_funcs=0"};
  for (const char* signal : {"segv", "bus", "abrt", "ill", "fpe", "trap", "int",
                             "term", "xfsz", "usr1", "usr2"}) {
    flags.push_back(absl::StrCat("-handle_", signal, "=0"));
  }
  flags.push_back(absl::StrCat("-max_len=", kMaxInputBytes));
  flags.push_back(absl::StrCat("-seed=", seed % INT32_MAX + 1));
  for (const Path& folder : folders)
    flags.push_back(std::filesystem::absolute(folder));
  std::vector<char*> pointers;
  pointers.reserve(flags.size());
  for (std::string& flag : flags) pointers.push_back(flag.data());
  int count = static_cast<int>(pointers.size());
  char** arguments = pointers.data();
  std::exit(LLVMFuzzerRunDriver(&count, &arguments,
                                [](const uint8_t* data, size_t size) {
                                  session->Test(AsText(data, size));
                                  return 0;
                                }));
}

std::string_view InputIn(const Slot& slot) {
  return {slot.input.data(), slot.input_size};
}

class FuzzSlices : public Workload {
 public:
  FuzzSlices(FuzzLimits limits, uint64_t seed, Path corpus, size_t units,
             int jobs, bool guided)
      : start_(Now()),
        time_(limits.time),
        cases_(limits.cases),
        seed_(seed),
        corpus_(std::move(corpus)),
        guided_(guided),
        first_turn_(std::clamp(time_ * jobs / (4 * units),
                               absl::Milliseconds(5), absl::Milliseconds(500))),
        longest_turn_(std::clamp(time_ * jobs / (6 * units), first_turn_,
                                 absl::Seconds(10))) {}

  bool Wants(const Job& job) const override {
    return Now() < End() && job.cursor < cases_;
  }
  absl::Duration End() const override { return start_ + time_; }

  void Work(const Job& job, Worker& worker) const override {
    const uint64_t seed = Mix(Mix(seed_, job.index), job.starts);
    const absl::Duration turn = TurnOf(job, worker);
    Session own(job, worker, {turn, End(), cases_, seed, guided_});
    session = &own;
    if (worker.slot().has_breakpoints) {
      own.KeepBlockCorpus(CorpusOf(corpus_, job.unit->subject));
      if (turn < kShortestTurnOfLibFuzzer) own.RunAlone();
      RunLibFuzzer({}, seed);
    }
    const CorpusFeed feed(corpus_, job.unit->subject);
    RunLibFuzzer({feed.incoming(), feed.folder()}, seed);
  }

  // A breakpoint traps only once, so no other input will be kept for its block.
  absl::Status Retire(const Job& job, const Slot& slot,
                      bool failed) const override {
    if (!slot.has_breakpoints || slot.old_inputs != kAllOldInputs ||
        slot.blocks == slot.blocks_kept || slot.input_size == 0)
      return absl::OkStatus();
    return BlockCorpus::Save(CorpusOf(corpus_, job.unit->subject),
                             InputIn(slot), failed);
  }

  std::optional<Incident> Current(const Job& job,
                                  const Slot& slot) const override {
    std::optional<Sample> sample = Mutator(*job.unit, 0).Take(InputIn(slot));
    if (!sample) return std::nullopt;
    return Incident{*std::move(sample)};
  }

  double Progress(const std::vector<Job>& jobs) const override {
    double cases = 0;
    for (const Job& job : jobs)
      cases += static_cast<double>(std::min(job.cursor, cases_));
    return std::max(absl::FDivDuration(Now() - start_, time_),
                    cases / static_cast<double>(cases_) / std::ssize(jobs));
  }

 private:
  // Short at first, so that every unit soon has one. Then longer, since each
  // costs a process.
  absl::Duration TurnOf(const Job& job, const Worker& worker) const {
    const absl::Duration longest =
        std::max({longest_turn_, std::min(job.spent / 3, absl::Seconds(1)),
                  std::min(time_ / 100, absl::Milliseconds(100))});
    const absl::Duration turn = std::clamp(job.spent, first_turn_, longest);
    if (job.unit->subject.backend->slow_to_start)
      return std::max(turn, 2 * worker.startup());
    return job.starts == 0 ? turn : std::max(turn, 10 * worker.startup());
  }

  absl::Duration start_;
  absl::Duration time_;
  int64_t cases_;
  uint64_t seed_;
  Path corpus_;
  bool guided_;
  absl::Duration first_turn_;
  absl::Duration longest_turn_;
};

}  // namespace

std::unique_ptr<Workload> FuzzWorkload(FuzzLimits limits, uint64_t seed,
                                       Path corpus, size_t units, int jobs,
                                       bool guided) {
  return std::make_unique<FuzzSlices>(limits, seed, std::move(corpus), units,
                                      jobs, guided);
}

}  // namespace opsieve

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size,
                                          size_t max_size, unsigned /*seed*/) {
  return opsieve::session->Mutate(opsieve::AsText(data, size), "",
                                  {data, max_size});
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size,
                                            const uint8_t* donor,
                                            size_t donor_size, uint8_t* out,
                                            size_t max_size,
                                            unsigned /*seed*/) {
  return opsieve::session->Mutate(opsieve::AsText(data, size),
                                  opsieve::AsText(donor, donor_size),
                                  {out, max_size});
}
