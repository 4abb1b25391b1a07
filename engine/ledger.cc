#include "engine/ledger.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/random.h"

namespace opsieve {
namespace {

// "self.contiguous = false" and "other.contiguous = false" are alike.
std::set<std::string> WithoutArgumentNames(const Condition& condition) {
  std::set<std::string> clauses;
  for (Clause clause : condition) {
    clause.trait.erase(0, clause.trait.find('.') + 1);
    clauses.insert(clause.ToString());
  }
  return clauses;
}

// A learnt condition may be too narrow, so a case outside it is not yet proof
// of another bug.
bool IsSameBug(const Diagnosis& old, const Diagnosis& fresh) {
  if (!SameFailure(old.failure, fresh.failure)) return false;
  if (!old.explanation || !fresh.explanation || old.flaky() || fresh.flaky()) {
    return old.flaky() == fresh.flaky();
  }
  // One crash site or one message, reached by different absurd arguments.
  if (!old.failure.signature.empty() && old.c.expect.kind != Expect::kResult &&
      fresh.c.expect.kind != Expect::kResult) {
    return true;
  }
  const Condition& condition = fresh.explanation->condition;
  return Holds(condition, old.c) ||
         WithoutArgumentNames(condition) ==
             WithoutArgumentNames(old.explanation->condition);
}

// Once a kernel is seen to lack a check, its bad accesses on absurd arguments
// are most likely that same lack.
bool FollowsFromMissingCheck(const Entry& entry, const Failure& failure,
                             const Case& c) {
  return !entry.known() &&
         entry.finding.symptoms.contains(Symptom::kAccepted) &&
         c.expect.kind == Expect::kAnything &&
         c.Find<Tensor>(c.expect.cause) != nullptr &&
         failure.symptom == Symptom::kStrayRead;
}

bool AccountsFor(const Entry& entry, const Failure& failure, const Case& c) {
  // What a flaky finding needs is too uncertain for it to speak for other
  // cases.
  if (entry.withdrawn ||
      (!entry.known() && entry.diagnoses[0].flaky() && entry.hits < 8))
    return false;
  return entry.finding.Covers(failure, c) || entry.finding.Causes(failure, c) ||
         FollowsFromMissingCheck(entry, failure, c);
}

}  // namespace

Culprit::Culprit(const Subject& subject, bool in_reference)
    : backend(in_reference ? kReferenceBackend : subject.backend->name),
      op(in_reference ? subject.reference->name : subject.op) {}

std::optional<size_t> Relevant::Match(const Failure& failure,
                                      const Case& c) const {
  const Culprit culprit(*subject_, failure.in_reference);
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i]->finding.Concerns(culprit.backend, culprit.op) &&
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
      entries_.push_back({.finding = std::move(finding), .example = example});
    }
  }
  return absl::OkStatus();
}

Relevant Ledger::RelevantTo(const Subject& subject) {
  std::vector<Entry*> relevant;
  for (Entry& entry : entries_) {
    if (entry.finding.Concerns(subject.backend->name, subject.op) ||
        entry.finding.Concerns(kReferenceBackend, subject.reference->name)) {
      relevant.push_back(&entry);
    }
  }
  return {subject, std::move(relevant)};
}

void Ledger::Hit(Entry& entry, const Unit& unit, const Failure& failure,
                 int64_t count) {
  if (entry.hits == 0) {
    entry.unit = &unit;
    entry.first_op = Culprit(unit.subject, failure.in_reference).op;
    entry.first_failure = failure;
  }
  entry.hits += count;
}

Ledger::Filed Ledger::Add(const Unit& unit, Diagnosis diagnosis) {
  const Failure failure = diagnosis.failure;
  const Culprit culprit(unit.subject, failure.in_reference);
  const Relevant relevant = RelevantTo(unit.subject);
  if (const std::optional<size_t> match =
          relevant.Match(failure, diagnosis.c)) {
    Hit(*relevant.entries()[*match], unit, failure);
    return {relevant.entries()[*match]};
  }
  const Condition condition =
      diagnosis.explanation ? diagnosis.explanation->condition : Condition();
  std::vector<Entry*> earlier = relevant.entries();
  std::erase_if(earlier, [&](const Entry* entry) {
    return entry->known() || entry->withdrawn ||
           !entry->finding.Concerns(culprit.backend, culprit.op);
  });
  for (Entry* entry : earlier) {
    if (std::ranges::none_of(entry->diagnoses, [&](const Diagnosis& old) {
          return IsSameBug(old, diagnosis);
        }))
      continue;
    ++entry->hits;
    if (diagnosis.flaky()) return {entry};
    entry->finding.when.push_back(condition);
    entry->diagnoses.push_back(std::move(diagnosis));
    return {entry, {entry}};
  }
  Finding finding = FindingOf(culprit.backend, culprit.op, failure, condition);
  finding.id = NewId(finding, failure);
  finding.example = "case.json";
  Entry& added =
      entries_.emplace_back(Entry{std::move(finding), {std::move(diagnosis)}});
  Hit(added, unit, failure);
  std::vector<Entry*> changed = {&added};
  for (Entry* entry : earlier) {
    const Diagnosis& old = entry->diagnoses[0];
    if (!added.finding.Causes(old.failure, old.c) &&
        !FollowsFromMissingCheck(added, old.failure, old.c))
      continue;
    entry->withdrawn = true;
    added.hits += entry->hits;
    changed.push_back(entry);
  }
  return {&added, changed};
}

int Ledger::CountNew() const {
  return std::ranges::count_if(entries_, [](const Entry& entry) {
    return !entry.known() && !entry.withdrawn;
  });
}

std::string Ledger::NewId(const Finding& finding,
                          const Failure& failure) const {
  // From what the bug needs, so that another run tends to give the same name.
  uint64_t hash = HashText(
      absl::StrCat(finding.backend, Name(failure.property), failure.signature));
  for (const Clause& clause : finding.when[0]) hash ^= HashText(clause.trait);
  for (;; ++hash) {
    const std::string id =
        absl::StrFormat("%s-%s-%04x", FileNameOf(finding.ops[0]),
                        Name(failure.symptom), Mix(hash) & 0xffff);
    if (std::ranges::none_of(entries_, [&](const Entry& entry) {
          return entry.finding.id == id;
        }))
      return id;
  }
}

}  // namespace opsieve
