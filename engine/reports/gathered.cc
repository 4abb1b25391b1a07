#include "engine/reports/gathered.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/folder/saved_run.h"
#include "engine/folder/stored_finding.h"

namespace opsieve {
namespace {

struct Sighting {
  Gathered::Bug bug;
  size_t run = 0;
  std::string id;  // In that run.
  Sighting* joined = nullptr;
  std::set<size_t> runs = {run};  // With those that joined it.
};

Json UnlistedFinding(const Entry& entry) {
  return {{"id", entry.finding().id},
          {"op", entry.first_op},
          {"backend", entry.finding().backend},
          {"property", Name(entry.failure().property)},
          {"status", "new"},
          {"message", entry.failure().message},
          {"symptom", Name(entry.failure().symptom)},
          {"hits", 1}};
}

// After a run that finished, a finding that the summary does not list is one of
// an earlier run. After one that was killed, it may be the latest.
absl::StatusOr<Json> SummaryWithAllFindings(const Path& folder) {
  Json summary = MergeSummaries({});
  if (Exists(folder / kSummaryFile)) {
    OPSIEVE_ASSIGN_OR_RETURN(summary, ReadSummary(folder));
  } else {
    summary["runs"].push_back(
        {{"id", std::filesystem::absolute(folder)}, {"finished", false}});
  }
  const std::vector<Path> stored = EntriesOf(folder / "findings");
  for (const Path& finding : stored) AddPropertyNamesOf(finding);
  if (std::ranges::all_of(summary["runs"],
                          [](const Json& run) { return run["finished"]; }))
    return summary;
  std::set<std::string> listed;
  for (const Json& finding : summary["findings"])
    listed.insert(finding["id"].get<std::string>());
  for (const Path& finding : stored) {
    if (listed.contains(finding.filename()) || !Exists(finding / "known.json"))
      continue;
    OPSIEVE_ASSIGN_OR_RETURN(const Entry entry, ReadStoredFinding(finding));
    summary["findings"].push_back(UnlistedFinding(entry));
  }
  return summary;
}

bool HasCondition(const Entry& entry) {
  return entry.diagnosis().explanation || !entry.finding().when[0].empty();
}

std::set<std::string> TraitsNeededBy(const Entry& entry) {
  std::set<std::string> traits;
  for (const Clause& clause : entry.finding().when[0])
    traits.insert(clause.trait);
  return traits;
}

bool IsOneBug(const Entry& kept, const Entry& other) {
  if (kept.diagnosis().explanation && other.diagnosis().explanation)
    return IsSameBug(kept, other);
  // With no explanation, one symptom in one operator is too little to go by.
  return Covers(kept, other.shown[0]) ||
         (HasCondition(other) && Covers(other, kept.shown[0])) ||
         (TraitsNeededBy(kept) == TraitsNeededBy(other) &&
          IsSameBug(kept, other));
}

void Join(Sighting& other, Sighting& kept) {
  other.joined = &kept;
  kept.runs.insert(other.run);
  Entry& entry = kept.bug.entry;
  entry.found_at = std::min(entry.found_at, other.bug.entry.found_at);
  for (const Manifestation& shown : other.bug.entry.shown) {
    if (!Covers(entry, shown)) entry.shown.push_back(shown);
  }
}

// Returns those that joined no other. What one run told apart stays apart.
std::vector<Sighting*> Group(std::vector<Sighting>& sightings) {
  std::vector<Sighting*> order;
  order.reserve(sightings.size());
  for (Sighting& sighting : sightings) order.push_back(&sighting);
  std::ranges::stable_partition(
      order, [](const Sighting* s) { return HasCondition(s->bug.entry); });
  std::map<std::string, std::vector<Sighting*>> by_op;
  for (Sighting* next : order) {
    std::vector<Sighting*>& kept = by_op[next->bug.entry.first_op];
    Sighting* same = nullptr;
    for (Sighting* old : kept) {
      if ((same == nullptr || old->id == next->id) &&
          !old->runs.contains(next->run) &&
          IsOneBug(old->bug.entry, next->bug.entry))
        same = old;
    }
    same ? Join(*next, *same) : kept.push_back(next);
  }
  std::erase_if(order, [](const Sighting* s) { return s->joined != nullptr; });
  return order;
}

// Runs on their own may give two bugs one id.
void GiveUniqueIds(const std::vector<Sighting*>& bugs,
                   const std::vector<Json>& summaries) {
  std::set<std::string> taken;
  for (const Json& summary : summaries) {
    for (const Json& finding : summary["findings"]) {
      if (finding["status"] == "known")
        taken.insert(finding["id"].get<std::string>());
    }
  }
  std::vector<Sighting*> clashing;
  for (Sighting* bug : bugs) {
    if (taken.insert(bug->id).second) {
      SetId(bug->id, bug->bug.entry);
    } else {
      clashing.push_back(bug);
    }
  }
  for (Sighting* bug : clashing) {
    int n = 2;
    while (!taken.insert(absl::StrCat(bug->id, "-", n)).second) ++n;
    SetId(absl::StrCat(bug->id, "-", n), bug->bug.entry);
  }
}

const Finding* KnownAs(const Entry& entry, const Ledger& known) {
  const auto is_known = [&](const Manifestation& shown) {
    return KnownAs(shown, known) != nullptr;
  };
  return std::ranges::all_of(entry.shown, is_known)
             ? KnownAs(entry.shown[0], known)
             : nullptr;
}

// `changes` has, by old id, the keys that a new finding is to get.
void Relabel(const std::map<std::string, Json>& changes, Json& summary) {
  for (Json& finding : summary["findings"]) {
    if (finding["status"] == "new") finding.update(changes.at(finding["id"]));
  }
  for (Json& op : summary["ops"]) {
    for (Json& counts : op["properties"]) {
      if (!counts.contains("findings")) continue;
      for (Json& id : counts["findings"]) {
        if (const auto change = changes.find(id); change != changes.end())
          id = change->second["id"];
      }
    }
  }
}

Json ChangesFor(const Entry& entry, const Ledger& known) {
  if (const Finding* as = KnownAs(entry, known))
    return {{"id", as->id}, {"status", "known"}, {"note", as->note}};
  Json changes = UnlistedFinding(entry);
  changes.erase("hits");
  return changes;
}

// A run that is inside a merged folder already is not counted again.
std::vector<Json> WithoutRepeatedRuns(std::vector<Json> summaries) {
  std::ranges::stable_sort(summaries, std::greater(), [](const Json& summary) {
    return summary["runs"].size();
  });
  std::set<Json> runs;
  for (Json& summary : summaries) {
    bool is_repeat = !summary["runs"].empty();
    for (const Json& run : summary["runs"])
      is_repeat &= !runs.insert(run["id"]).second;
    if (!is_repeat) continue;
    // It may have found more since it was merged.
    for (Json& finding : summary["findings"]) finding["hits"] = 0;
    summary = {{"findings", summary["findings"]}};
  }
  return summaries;
}

}  // namespace

const Finding* KnownAs(const Manifestation& shown, const Ledger& known) {
  const Finding& own = shown.finding;
  const Diagnosis& diagnosis = *shown.diagnosis;
  for (const Entry& entry : known.entries()) {
    const Finding& finding = entry.finding();
    if (!finding.Concerns(own.backend, own.ops[0])) continue;
    // The case that was stored for a reference may not meet its own condition.
    Finding alike = finding;
    alike.id = own.id;
    alike.note = own.note;
    alike.example = own.example;
    if (finding.CoversOrCauses(diagnosis.failure, diagnosis.c) ||
        ToJson(alike) == ToJson(own))
      return &finding;
  }
  return nullptr;
}

absl::StatusOr<Gathered> Gather(std::vector<Path> folders,
                                const std::vector<std::string>& known) {
  std::vector<Json> summaries;
  std::vector<Sighting> sightings;
  for (const Path& folder : folders) {
    OPSIEVE_ASSIGN_OR_RETURN(Json summary, SummaryWithAllFindings(folder));
    for (const Json& finding : summary["findings"]) {
      if (finding["status"] != "new") continue;
      const std::string id = finding["id"];
      const Path own = folder / "findings" / id;
      OPSIEVE_ASSIGN_OR_RETURN(const Entry entry, ReadStoredFinding(own));
      sightings.push_back(
          {{entry, own, entry.shown.size()}, summaries.size(), id});
    }
    summaries.push_back(std::move(summary));
  }
  Ledger ledger;
  for (const std::string& path : known)
    OPSIEVE_RETURN_IF_ERROR(LoadKnownOfAnyPlugIn(path, ledger));

  const std::vector<Sighting*> bugs = Group(sightings);
  GiveUniqueIds(bugs, summaries);
  std::vector<std::map<std::string, Json>> changes(summaries.size());
  for (const Sighting& s : sightings)
    changes[s.run][s.id] =
        ChangesFor((s.joined ? *s.joined : s).bug.entry, ledger);
  for (size_t i = 0; i < summaries.size(); ++i)
    Relabel(changes[i], summaries[i]);
  Gathered gathered = {
      std::move(folders),
      MergeSummaries(WithoutRepeatedRuns(std::move(summaries)))};
  for (Sighting* s : bugs) {
    if (KnownAs(s->bug.entry, ledger) == nullptr)
      gathered.bugs.push_back(std::move(s->bug));
  }
  return gathered;
}

absl::Status LoadKnownOfAnyPlugIn(const Path& path, Ledger& ledger) {
  OPSIEVE_ASSIGN_OR_RETURN(
      const std::vector<Path> files,
      FilesAt(path, [](const Path& name) { return name == "known.json"; }));
  for (const Path& file : files) AddPropertyNamesOf(file);
  return ledger.LoadKnown(path);
}

}  // namespace opsieve
