#include "fuzz_targets/checker.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "engine/coverage/features.h"
#include "engine/reports/report.h"

namespace opsieve {
namespace {

// Larger cases may come near a fuzzing engine's limits of time and memory.
constexpr int64_t kMostElementsInProcess = 1 << 16;
constexpr absl::Duration kPatienceWithKnown = absl::Milliseconds(100);
constexpr absl::Duration kPatience = absl::Seconds(1);
constexpr size_t kCountersOfOperator = 1024;

// Whether the case may end a process in a way that the entry accounts for.
bool MayKill(const Entry* entry, const Case& c) {
  return entry->MayBeFatalTo(c) ||
         entry->finding().Causes({Property::kMemory, Symptom::kStrayRead}, c);
}

bool MayKill(const Relevant& known, const Case& c) {
  return std::ranges::any_of(
      known.entries(), [&](const Entry* entry) { return MayKill(entry, c); });
}

bool MayExhaust(const Case& c) {
  return c.expect.kind == Expect::kAnything ||
         c.numel() > kMostElementsInProcess;
}

// By the input alone, so that a crash file repeats its crash.
bool IsThorough(std::string_view input, const Case& c) {
  return Mix(HashText(input)) % (c.expect.kind == Expect::kResult ? 64 : 16) ==
         0;
}

// ClusterFuzz replaces numbers in a crash state.
std::string InLetters(uint64_t hash) {
  std::string letters;
  for (; letters.size() < 8; hash /= 26) letters += 'a' + hash % 26;
  return letters;
}

// ClusterFuzz makes a crash state of an assertion and the next two frames. It
// merges states that look alike, unless they have a FuzzerHash.
std::string CrashState(const Entry& entry) {
  const Failure& failure = entry.failure();
  const auto& explanation = entry.diagnosis().explanation;
  const std::string causes = explanation && !explanation->causes.empty()
                                 ? absl::StrJoin(explanation->causes, ",")
                                 : "nothing";
  const std::string kind =
      absl::StrCat(Name(failure.property), " ", Name(failure.symptom));
  const std::string kernel =
      absl::StrCat(entry.finding().backend, "/", entry.first_op);
  return absl::StrFormat(
      "ASSERTION FAILED: %s FuzzerHash=%s\n"
      "    #0 0x0 in %s\n"
      "    #1 0x0 in needs:%s\n",
      kind,
      InLetters(
          Mix(HashText(absl::StrCat(kernel, kind, failure.signature, causes)))),
      kernel, absl::StrReplaceAll(causes, {{" ", "_"}}));
}

}  // namespace

Checker::Checker(std::span<const Unit> units, Ledger& ledger,
                 const CampaignOptions& options,
                 std::vector<std::string> replay, std::span<uint8_t> counters)
    : units_(units),
      ledger_(ledger),
      options_(options),
      replay_(std::move(replay)),
      counters_(counters),
      quarantine_(units, ledger, options) {
  for (const Unit& unit : units)
    known_.push_back(ledger.RelevantTo(unit.subject));
}

absl::StatusOr<bool> Checker::Check(size_t unit, std::string_view input,
                                    const Case& c) {
  // Not before the first input, since AFL++ forks after the set-up.
  if (!reference_) OPSIEVE_RETURN_IF_ERROR(StartBackends());
  const bool may_kill = MayKill(known_[unit], c);
  const auto is_resting = [&](const Entry* entry) {
    const auto rest = rests_.find(entry);
    return rest != rests_.end() &&
           tally_.cases + tally_.avoided < rest->second.until &&
           MayKill(entry, c);
  };
  if (may_kill && std::ranges::any_of(known_[unit].entries(), is_resting)) {
    ++tally_.avoided;
    return false;
  }
  ++tally_.cases;
  const bool thorough = IsThorough(input, c);
  const absl::Duration patience =
      std::min(may_kill ? kPatienceWithKnown : kPatience, options_.timeout);
  const Verdict verdict =
      may_kill || MayExhaust(c)
          ? quarantine_.Judge(unit, input, patience, thorough)
          : JudgeHere(unit, c, thorough);
  tally_.Add(c, verdict);
  const size_t first =
      HashText(c.op) % (counters_.size() - kCountersOfOperator);
  MarkFeatures(c, verdict, counters_.subspan(first, kCountersOfOperator));
  return verdict.failure && IsNew(unit, input, c, *verdict.failure);
}

std::string Checker::Summary() const {
  return absl::StrFormat(
      "%d cases: %d valid and judged, %d unsupported, %d inconclusive, %d "
      "known failures; %d more passed over as known crashes or hangs",
      tally_.cases, tally_.judged, tally_.unsupported, tally_.inconclusive,
      known_failures_, tally_.avoided);
}

// A block has the same counter in every process, as merging corpora needs.
Coverage::Counts Checker::Add(std::vector<SourceBlock> blocks) {
  std::vector<uint8_t*> counters;
  for (const auto& [file, line, function, ordinal] : blocks) {
    const uint64_t hash = Mix(Mix(HashText(file + function), line), ordinal);
    counters.push_back(&counters_[hash % counters_.size()]);
  }
  return [counters](std::span<const uint8_t> counts) {
    for (size_t i = 0; i < counters.size(); ++i)
      *counters[i] = std::max(*counters[i], counts[i]);
  };
}

absl::Status Checker::StartBackends() {
  OPSIEVE_ASSIGN_OR_RETURN(reference_,
                           (*FindBackend(kReferenceBackend))->start({}));
  const BackendInfo& backend = *units_[0].subject.backend;
  if (backend.name == kReferenceBackend) return absl::OkStatus();
  BackendOptions options = options_.backend;
  options.coverage = this;
  OPSIEVE_ASSIGN_OR_RETURN(tested_, backend.start(options));
  return absl::OkStatus();
}

Verdict Checker::JudgeHere(size_t unit, const Case& c, bool thorough) {
  const Bench bench = {
      tested_ ? tested_.get() : reference_.get(), reference_.get(),
      [](const PendingCall&) {}, [] {},
      [&](const Case& twin) { return MayKill(known_[unit], twin); }};
  Verdict verdict = Judge(units_[unit].subject, bench, c, thorough);
  if (verdict.ends_worker) {
    tested_.reset();
    reference_.reset();
  }
  return verdict;
}

bool Checker::IsNew(size_t unit, std::string_view input, const Case& c,
                    const Failure& failure) {
  const Relevant& known = known_[unit];
  if (const std::optional<size_t> match = known.Match(failure, c)) {
    CountKnown(*known.entries()[*match], failure);
    return false;
  }
  std::optional<Diagnosis> diagnosis =
      quarantine_.Diagnose(unit, input, failure);
  if (!diagnosis) return false;
  const Entry& entry = ledger_.Add(units_[unit], *std::move(diagnosis));
  if (entry.known()) {
    CountKnown(entry, failure);
  } else {
    Announce(unit, c, entry);
  }
  return !entry.known();
}

void Checker::CountKnown(const Entry& entry, const Failure& failure) {
  ++known_failures_;
  if (!kFatalSymptoms.contains(failure.symptom)) return;
  const bool slow = failure.symptom == Symptom::kHang ||
                    failure.symptom == Symptom::kOutOfMemory;
  Rest& rest = rests_[&entry];
  rest.until = tally_.cases + tally_.avoided +
               (int64_t{slow ? 512 : 32} << std::min(rest.repeats++, 8));
}

void Checker::Announce(size_t unit, const Case& c, const Entry& entry) {
  std::fprintf(stderr, "\n%s\n", Report(entry, replay_).c_str());
  // A crash of this process has a real stack, whichever case leads to it.
  constexpr Symptoms kCrashes = {Symptom::kSignal, Symptom::kSanitizer};
  if (kCrashes.contains(entry.failure().symptom))
    JudgeHere(unit, c, /*thorough=*/true);
  const std::string state = CrashState(entry);
  std::fputs(state.c_str(), stderr);
  // AFL++ tells crashes apart by their coverage.
  std::ranges::fill(counters_, 0);
  counters_[HashText(state) % counters_.size()] = 1;
}

}  // namespace opsieve
