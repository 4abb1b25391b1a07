#include "engine/folder/resume.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "engine/folder/stored_finding.h"
#include "engine/workers/prober.h"

namespace opsieve {
namespace {

constexpr int kRunsForUnconfirmed = 20;

// Enough for a flaky failure to show nineteen times in twenty.
int RunsFor(const Diagnosis& diagnosis) {
  constexpr int64_t kMost = 100;
  return static_cast<int>(
      std::min(int64_t{3} * diagnosis.runs / diagnosis.failures, kMost));
}

// The names of the tensors that the domain does not admit.
std::set<std::string> Strays(const Case& c, const Domain& domain) {
  std::set<std::string> strays;
  const std::vector<std::string> names = c.TensorNames();
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string name = names[i].substr(0, names[i].find('['));
    if (!domain.For(name).Admit(*c.tensors()[i])) strays.insert(name);
  }
  return strays;
}

// Generated cases leave the domain too, as a bias does in its rank and an
// invalid case in what it breaks. A stored one may do no more.
bool IsInDomain(const Case& c, const Unit& unit) {
  constexpr int kDraws = 2000;
  const Domain& domain = unit.subject.domain;
  const int violations = domain.Violations(c);
  const std::set<std::string> strays = Strays(c, domain);
  for (int seed = 0; seed < kDraws && violations > 0; ++seed) {
    const std::optional<Sample> drawn = unit.Draw({}, seed);
    if (drawn && drawn->c.expect.kind == c.expect.kind &&
        domain.Violations(drawn->c) >= violations &&
        std::ranges::includes(Strays(drawn->c, domain), strays))
      return true;
  }
  return violations == 0;
}

class Resumer {
 public:
  Resumer(const OutFolder& out, const std::vector<Unit>& units,
          const CampaignOptions& options, Ledger& ledger)
      : out_(out), units_(units), options_(options), ledger_(ledger) {
    resumed_.incidents.resize(units.size());
    for (const Unit& unit : units) {
      stems_.insert(FileNameOf(unit.subject.op));
      stems_.insert(FileNameOf(unit.subject.reference->name));
    }
  }

  absl::Status AddFinding(const Path& folder) {
    if (!MayBeSelected(folder)) return absl::OkStatus();
    absl::StatusOr<Entry> stored = ReadStoredFinding(folder);
    if (!stored.ok()) {
      resumed_.unreadable.emplace_back(stored.status().message());
      return absl::OkStatus();
    }
    Entry entry = {.found_at = stored->found_at, .first_op = stored->first_op};
    bool selected = false;
    for (Manifestation& shown : stored->shown) {
      const Unit* unit = UnitOf(shown.diagnosis->c, units_);
      selected |= unit != nullptr;
      if (unit == nullptr || !Stands(shown, *unit)) continue;
      if (entry.shown.empty())
        Ledger::Hit(entry, *unit, WithoutEvidence(shown.diagnosis->failure));
      entry.shown.push_back(shown);
    }
    if (entry.shown.empty()) {
      if (selected) resumed_.dropped.insert(folder.filename());
      return absl::OkStatus();
    }
    ++resumed_.findings;
    const Entry& added = ledger_.entries().emplace_back(std::move(entry));
    return added.shown.size() == stored->shown.size() ? absl::OkStatus()
                                                      : out_.Save(added);
  }

  // Returns whether it ran, and passed.
  bool AddCase(const Path& file) {
    absl::StatusOr<Case> c = ReadCaseFile(file);
    if (!c.ok()) resumed_.unreadable.emplace_back(c.status().message());
    const Unit* unit = c.ok() ? UnitOf(*c, units_) : nullptr;
    if (unit == nullptr || !IsInDomain(*c, *unit)) return false;
    Verdict verdict = Rerun(*c, *unit, kRunsForUnconfirmed);
    if (!verdict.failure) return verdict.unsupported.empty();
    Queue(*unit, {{*std::move(c)}, *std::move(verdict.failure), file});
    return false;
  }

  Resumed Finish() && { return std::move(resumed_); }

 private:
  bool MayBeSelected(const Path& folder) const {
    return stems_.contains(StemOfId(folder.filename()));
  }

  Verdict Rerun(const Case& c, const Unit& unit, int runs) const {
    Prober prober(unit.subject, options_.backend);
    Verdict verdict;
    for (int run = 0; run < runs && !verdict.failure; ++run)
      verdict = prober.Run(c, {options_.timeout});
    return verdict;
  }

  void Queue(const Unit& unit, Incident incident) {
    incident.found_at = absl::Now();
    resumed_.incidents[&unit - units_.data()].push_back(std::move(incident));
  }

  // Whether it fails as it did, with nothing in the ledger to account for that.
  bool Stands(const Manifestation& shown, const Unit& unit) {
    const Diagnosis& diagnosis = *shown.diagnosis;
    const Case& c = diagnosis.c;
    if (!IsInDomain(c, unit)) return false;
    const std::optional<Failure> failure =
        Rerun(c, unit, RunsFor(diagnosis)).failure;
    if (!failure) return false;
    const Relevant relevant = ledger_.RelevantTo(unit.subject);
    const std::optional<size_t> match = relevant.Match(*failure, c);
    if (match && relevant.entries()[*match]->known()) {
      Ledger::Hit(*relevant.entries()[*match], unit, WithoutEvidence(*failure));
      return false;
    }
    // One that was never explained has no condition, and would hide others.
    if ((diagnosis.explanation || diagnosis.flaky()) &&
        shown.finding.CoversOrCauses(*failure, c))
      return true;
    Queue(unit, {{c}, *failure});
    return false;
  }

  const OutFolder& out_;
  const std::vector<Unit>& units_;
  const CampaignOptions& options_;
  Ledger& ledger_;
  std::set<std::string> stems_;  // Of the ids of the units' findings.
  Resumed resumed_;
};

}  // namespace

std::string Resumed::ToText() const {
  size_t waiting = 0;
  for (const std::vector<Incident>& own : incidents) waiting += own.size();
  std::string text;
  if (findings > 0)
    absl::StrAppend(&text, "Earlier findings that still fail: ", findings,
                    "\n");
  if (waiting > 0)
    absl::StrAppend(&text, "Earlier failures to triage: ", waiting, "\n");
  if (!dropped.empty()) {
    absl::StrAppend(&text, "Earlier findings that do not show as they did: ",
                    absl::StrJoin(dropped, ", "), "\n");
  }
  for (const std::string& problem : unreadable)
    absl::StrAppend(&text, "  skipped: ", problem, "\n");
  return text;
}

void Resumed::HandTo(std::vector<Job>& jobs) const {
  for (Job& job : jobs)
    job.incidents.assign(incidents[job.index].begin(),
                         incidents[job.index].end());
}

const Unit* UnitOf(Case& c, const std::vector<Unit>& units) {
  const auto unit = std::ranges::find_if(units, [&](const Unit& u) {
    return u.subject.op == c.op && u.like == c.like &&
           u.subject.backend->name == c.backend;
  });
  if (unit == units.end()) return nullptr;
  // A boxed call trusts its arguments, and the schema may have changed.
  absl::StatusOr<std::vector<Argument>> args =
      unit->subject.reference->Complete(c.args);
  if (!args.ok()) return nullptr;
  c.args = *std::move(args);
  return Validate(c).ok() ? &*unit : nullptr;
}

absl::StatusOr<Resumed> Resume(const OutFolder& out,
                               const std::vector<Unit>& units,
                               const CampaignOptions& options,
                               bool all_properties, Ledger& ledger) {
  Resumer resumer(out, units, options, ledger);
  for (const Path& folder : EntriesOf(out.findings()))
    OPSIEVE_RETURN_IF_ERROR(resumer.AddFinding(folder));
  for (const Path& file : EntriesOf(out.unconfirmed())) {
    if (file.extension() == ".json" && resumer.AddCase(file) && all_properties)
      Remove(file);
  }
  return std::move(resumer).Finish();
}

}  // namespace opsieve
