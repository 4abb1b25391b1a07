#include "engine/triage/ledger.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/random.h"
#include "engine/triage/same_bug.h"

namespace opsieve {
namespace {

bool Accounts(const Finding& finding, const Failure& failure, const Case& c) {
  // Of two results that differ, the wrong one may be the twin's.
  const bool has_twin =
      failure.baseline && failure.baseline->call.out.placement;
  return finding.CoversOrCauses(failure, c) ||
         (has_twin && finding.Causes(failure, failure.baseline->call));
}

bool AccountsFor(const Entry& entry, const Failure& failure, const Case& c) {
  // A flaky finding's condition is a poor guess, so it waits to be seen again.
  constexpr int kHitsToTrustFlake = 4;
  if (!entry.known() && entry.diagnosis().flaky() &&
      entry.hits < kHitsToTrustFlake)
    return false;
  return std::ranges::any_of(entry.shown, [&](const Manifestation& m) {
    return Accounts(m.finding, failure, c);
  });
}

// A device runs LibTorch's host code too, and its CPU kernels in a fallback. So
// a known crash of the CPU's is the same bug there.
bool IsKnownOnHost(const Entry& entry, const Subject& subject) {
  return subject.is_device_kernel() && entry.known() &&
         entry.finding().Concerns(kReferenceBackend, subject.op);
}

// The values that a device was held to are known to be wrong themselves.
bool SpoilsReference(const Entry& entry, const Subject& subject,
                     const Failure& failure) {
  const std::optional<Run>& baseline = failure.baseline;
  return subject.backend->on_device && entry.known() &&
         failure.symptom == Symptom::kValues && baseline &&
         baseline->call.backend == kReferenceBackend &&
         entry.finding().Concerns(kReferenceBackend, baseline->call.op) &&
         entry.finding().Covers({Property::kAgreement, Symptom::kValues},
                                baseline->call);
}

// Causes before their effects, and then small cases first.
auto Obscurity(const Manifestation& m) {
  const Diagnosis& d = *m.diagnosis;
  return std::tuple(d.flaky(), d.c.expect.kind == Expect::kAnything,
                    d.failure.property, d.failure.symptom, d.c.numel());
}

}  // namespace

bool Entry::MayBeFatalTo(const Case& c) const {
  return std::ranges::any_of(shown, [&](const Manifestation& m) {
    return !(m.finding.symptoms & kFatalSymptoms).empty() &&
           m.finding.MayOccurOn(c);
  });
}

Culprit::Culprit(const Subject& subject, Stage stage)
    : backend(stage == Stage::kReference ? kReferenceBackend
                                         : subject.backend->name),
      op(stage == Stage::kReference ? subject.reference->name : subject.op) {}

std::optional<size_t> Relevant::Match(const Failure& failure,
                                      const Case& c) const {
  const Culprit culprit(*subject_, failure.stage);
  const bool crashed = failure.property == Property::kCrash ||
                       kFatalSymptoms.contains(failure.symptom);
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (SpoilsReference(*entries_[i], *subject_, failure)) return i;
    if ((entries_[i]->finding().Concerns(culprit.backend, culprit.op) ||
         (crashed && IsKnownOnHost(*entries_[i], *subject_))) &&
        AccountsFor(*entries_[i], failure, c))
      return i;
  }
  return std::nullopt;
}

absl::Status Ledger::LoadKnown(const Path& path) {
  OPSIEVE_ASSIGN_OR_RETURN(
      const std::vector<Path> files,
      FilesAt(path, [](const Path& name) { return name == "known.json"; }));
  for (const Path& file : files) {
    OPSIEVE_ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
    absl::StatusOr<std::vector<Finding>> findings = ParseKnownFindings(text);
    if (!findings.ok())
      return UserError(file.string(), ": ", findings.status().message());
    for (Finding& finding : *findings) {
      const Path example = finding.example.empty()
                               ? Path()
                               : file.parent_path() / finding.example;
      entries_.push_back({.shown = {{std::move(finding)}}, .example = example});
    }
  }
  return absl::OkStatus();
}

Relevant Ledger::RelevantTo(const Subject& subject) {
  std::vector<Entry*> relevant;
  for (Entry& entry : entries_) {
    if (entry.finding().Concerns(subject.backend->name, subject.op) ||
        entry.finding().Concerns(kReferenceBackend, subject.reference->name) ||
        IsKnownOnHost(entry, subject)) {
      relevant.push_back(&entry);
    }
  }
  return {subject, std::move(relevant)};
}

void Ledger::Hit(Entry& entry, const Unit& unit, const Failure& failure,
                 int64_t count) {
  if (entry.hits == 0) {
    entry.unit = &unit;
    entry.first_op = Culprit(unit.subject, failure.stage).op;
    entry.first_failure = failure;
  }
  entry.hits += count;
  if (failure.stage != Stage::kReference)
    entry.broken[&unit].insert(failure.property);
}

Entry& Ledger::Add(const Unit& unit, Diagnosis diagnosis) {
  const Failure failure = WithoutEvidence(diagnosis.failure);
  const Culprit culprit(unit.subject, failure.stage);
  const Relevant relevant = RelevantTo(unit.subject);
  if (const std::optional<size_t> match =
          relevant.Match(failure, diagnosis.c)) {
    Hit(*relevant.entries()[*match], unit, failure);
    return *relevant.entries()[*match];
  }
  Manifestation fresh = {FindingOf(
      culprit.backend, culprit.op, failure,
      diagnosis.explanation ? diagnosis.explanation->condition : Condition())};
  fresh.diagnosis = std::move(diagnosis);
  const auto same =
      std::ranges::find_if(relevant.entries(), [&](const Entry* entry) {
        return !entry->known() &&
               entry->finding().Concerns(culprit.backend, culprit.op) &&
               std::ranges::any_of(entry->shown, [&](const Manifestation& old) {
                 return IsSameBug(old, fresh);
               });
      });
  Entry& entry =
      same == relevant.entries().end() ? entries_.emplace_back() : **same;
  Hit(entry, unit, failure);
  if (!entry.shown.empty() && fresh.diagnosis->flaky() &&
      SameFailure(entry.failure(), failure))
    return entry;
  const bool is_new = entry.shown.empty();
  entry.shown.push_back(std::move(fresh));
  entry.shown.back().finding.id =
      is_new ? NewId(entry.finding(), failure) : entry.finding().id;
  std::ranges::stable_sort(entry.shown, {}, Obscurity);
  return entry;
}

int Ledger::CountNew() const {
  return std::ranges::count_if(
      entries_, [](const Entry& entry) { return !entry.known(); });
}

std::string Ledger::NewId(const Finding& finding,
                          const Failure& failure) const {
  // From what the bug needs, so that another run tends to give the same name.
  uint64_t hash = HashText(
      absl::StrCat(finding.backend, Name(failure.symptom), failure.signature));
  for (const Clause& clause : finding.when[0]) hash ^= HashText(clause.trait);
  for (;; ++hash) {
    const std::string id = absl::StrFormat(
        "%s-%04x", FileNameOf(finding.ops[0]), Mix(hash) & 0xffff);
    if (std::ranges::none_of(entries_, [&](const Entry& entry) {
          return entry.finding().id == id;
        }))
      return id;
  }
}

}  // namespace opsieve
