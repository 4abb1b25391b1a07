// The sentences that head a report.

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_format.h"
#include "engine/folder/saved_run.h"
#include "engine/reports/document.h"
#include "engine/reports/summary.h"

namespace opsieve {
namespace {

using Notes = std::vector<std::string>;

void NoteMissingShards(const Json& runs, Notes& notes) {
  constexpr size_t kMostNamed = 12;
  std::map<int64_t, std::set<int64_t>> present;
  for (const Json& run : runs) {
    if (run.contains("shards"))
      present[run["shards"]].insert(run["shard"].get<int64_t>());
  }
  for (const auto& [shards, here] : present) {
    std::vector<int64_t> named;
    for (int64_t i = 1; i <= shards && named.size() < kMostNamed; ++i) {
      if (!here.contains(i)) named.push_back(i);
    }
    if (named.empty()) continue;
    notes.push_back(
        absl::StrCat("This is ", here.size(), " of ", shards,
                     " shards. Missing: ", absl::StrJoin(named, ", "),
                     here.size() + named.size() < shards ? " and more." : "."));
  }
}

void NoteHowRunsEnded(const Json& summary, Notes& notes) {
  int64_t unfinished = 0;
  std::set<std::string> errors;
  for (const Json& run : summary["runs"]) {
    unfinished += !run["finished"].get<bool>();
    if (run.contains("error")) errors.insert(run["error"].get<std::string>());
  }
  for (const std::string& error : errors)
    notes.push_back("A run ended in an error: " + error);
  if (unfinished > 0) {
    notes.push_back(Count(unfinished, "run") +
                    " did not finish: still going, or killed.");
  }
  if (summary["interrupted"] == true)
    notes.emplace_back("A run was stopped early.");
}

void NoteOperators(const Json& summary, Notes& notes) {
  const auto note = [&](int64_t count, std::string_view what) {
    if (count > 0)
      notes.push_back(absl::StrCat(Count(count, "operator"), " ", what));
  };
  note(std::ranges::count_if(summary["ops"],
                             [](const Json& op) { return op["cases"] == 0; }),
       "never ran.");
  note(std::ssize(summary["skipped"]), "could not be tested.");
  note(std::ssize(summary["only_fell_back"]),
       "only fell back to the CPU, which compares it with itself.");
  for (const Json& item : summary["outside_domain"]) {
    const auto text = [&](const char* key) {
      return item[key].get<std::string>();
    };
    notes.push_back(absl::StrCat(
        "Outside its domain, ", text("op"), " on ", text("backend"),
        " does not refuse ", text("argument"), " with layout ", text("layout"),
        ", and then: ", text("message")));
  }
}

}  // namespace

std::string VerdictOf(const Json& summary) {
  if (!CheckedSomething(summary)) return "Nothing was checked";
  const int64_t known = std::ranges::count_if(
      summary["findings"],
      [](const Json& finding) { return finding["status"] == "known"; });
  return FindingCounts(std::ssize(summary["findings"]) - known, known);
}

std::string TotalsOf(const Json& summary) {
  const int64_t runs = std::ssize(summary["runs"]);
  return absl::StrFormat(
      "Checked %s of %s in %.1f s%s: %s inconclusive, %s unsupported.",
      Count(summary["cases"], "case"),
      Count(std::ssize(summary["ops"]), "operator"),
      summary["seconds"].get<double>(),
      runs > 1 ? ", over " + Count(runs, "run") : "",
      WithCommas(summary["inconclusive"]), WithCommas(summary["unsupported"]));
}

std::vector<std::string> NotesOn(const Json& summary) {
  Notes notes;
  NoteMissingShards(summary["runs"], notes);
  NoteHowRunsEnded(summary, notes);
  NoteOperators(summary, notes);
  for (const std::string id : summary["stale"])
    notes.push_back("Stale: the known finding " + id + " no longer fails.");
  return notes;
}

}  // namespace opsieve
