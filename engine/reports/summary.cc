#include "engine/reports/summary.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_format.h"
#include "engine/reports/report.h"

namespace opsieve {
namespace {

bool OnlyFellBack(const Job& job) {
  return job.tally.fell_back > 0 && job.tally.on_device == 0;
}

bool PartlyFellBack(const Job& job) {
  return job.tally.fell_back > 0 && job.tally.on_device > 0;
}

std::vector<std::string> OperatorsThat(bool (*did)(const Job&),
                                       const std::vector<Job>& jobs) {
  std::vector<std::string> ops;
  for (const Job& job : jobs) {
    if (did(job)) ops.push_back(job.unit->subject.op);
  }
  return ops;
}

std::string Listed(const std::vector<std::string>& ops, std::string_view what) {
  constexpr size_t kMostNames = 12;
  if (ops.empty()) return "";
  const auto shown = std::span(ops).first(std::min(ops.size(), kMostNames));
  return absl::StrCat("  ", Count(std::ssize(ops), "operator"), " ", what, ": ",
                      absl::StrJoin(shown, ", "),
                      ops.size() > kMostNames
                          ? absl::StrCat(" and ", ops.size() - kMostNames,
                                         " more in summary.json\n")
                          : "\n");
}

std::string Fallbacks(const std::vector<Job>& jobs) {
  return Listed(OperatorsThat(OnlyFellBack, jobs),
                "only fell back to the CPU, which compares it with itself") +
         Listed(OperatorsThat(PartlyFellBack, jobs),
                "fell back for part of the work");
}

Json UncheckedToJson(const UncheckedLayout& unchecked) {
  return {{"op", unchecked.unit->subject.op},
          {"backend", unchecked.unit->subject.backend->name},
          {"argument", unchecked.argument},
          {"layout", Name(unchecked.layout)},
          {"message", unchecked.message},
          {"case", unchecked.file.string()}};
}

std::string OutsideDomain(const std::vector<UncheckedLayout>& all) {
  std::string text;
  for (const auto& [unit, c, argument, layout, message, file] : all) {
    absl::StrAppend(&text, "  ", unit->subject.op, " on ",
                    unit->subject.backend->name, " does not refuse ", argument,
                    " with layout ", Name(layout), ", and then: ", message,
                    file.empty() ? "" : " (" + file.string() + ")", "\n");
  }
  return text.empty() ? ""
                      : "Outside the declared domain, and so no finding:\n" +
                            Printable(text);
}

using Entries = std::vector<const Entry*>;

// The ids of the findings that broke a property, of those that the job hit.
std::set<std::string> FindingsOf(Property property, const Job& job,
                                 const Entries& hit, bool is_pending) {
  const auto ids_where = [&](auto wanted) {
    std::set<std::string> ids;
    for (const Entry* entry : hit) {
      if (wanted(*entry)) ids.insert(entry->finding().id);
    }
    return ids;
  };
  std::set<std::string> ids = ids_where([&](const Entry& entry) {
    return entry.broken.at(job.unit).contains(property);
  });
  if (!ids.empty() || is_pending || job.tally.Of(property).failed == 0)
    return ids;
  // A worker describes only the first of its repeats of each finding.
  ids = ids_where([&](const Entry& entry) {
    return entry.finding().properties.contains(property);
  });
  return ids.empty() ? ids_where([](const Entry&) { return true; }) : ids;
}

// Those that apply, whether or not they were selected.
Json PropertiesToJson(const Job& job, const Entries& hit) {
  const Subject& subject = job.unit->subject;
  Json json = Json::object();
  for (const Property property : Properties::All().values()) {
    const Tally::Checks& checks = job.tally.Of(property);
    const bool is_pending =
        std::ranges::any_of(job.incidents, [&](const Incident& incident) {
          return incident.failure.property == property &&
                 incident.failure.stage != Stage::kReference;
        });
    const std::set<std::string> ids =
        FindingsOf(property, job, hit, is_pending);
    const bool failed = is_pending || checks.failed > 0 || !ids.empty();
    const bool selected = subject.properties.contains(property);
    if (!selected && !failed && !WhyNot(property, subject).empty()) continue;
    Json& counts = json[Name(property)];
    counts["passed"] = selected ? checks.passed : 0;
    if (checks.inconclusive > 0) counts["inconclusive"] = checks.inconclusive;
    if (failed) counts["failed"] = true;
    if (!ids.empty()) counts["findings"] = ids;
  }
  return json;
}

Json JobToJson(const Job& job, const Entries& hit) {
  const Tally& tally = job.tally;
  Json reasons = Json::object();
  for (const Tally::Reason& reason : tally.reasons) {
    if (reason.count > 0) reasons[reason.text.data()] = reason.count;
  }
  Json json = {{"op", job.unit->subject.op},
               {"backend", job.unit->subject.backend->name},
               {"cases", tally.cases},
               {"meant_valid", tally.meant_valid},
               {"accepted", tally.accepted},
               {"judged", tally.judged},
               {"inconclusive", tally.inconclusive},
               {"unsupported", tally.unsupported},
               {"unsupported_reasons", reasons},
               {"avoided", tally.avoided},
               {"seconds", absl::ToDoubleSeconds(job.spent)}};
  if (job.unit->subject.backend->on_device) {
    json["on_device"] = tally.on_device;
    json["fell_back"] = tally.fell_back;
  }
  int restarts = 0;
  for (const Tally::Loss& loss : tally.losses) restarts += loss.count;
  if (restarts > 0) json["refused_by_assert"] = restarts;
  json["properties"] = PropertiesToJson(job, hit);
  return json;
}

Json EntryToJson(const Entry& entry) {
  const Failure& failure = entry.failure();
  Json json = {{"id", entry.finding().id},
               {"op", entry.first_op},
               {"backend", entry.finding().backend},
               {"property", Name(failure.property)},
               {"status", entry.known() ? "known" : "new"},
               {"message", failure.message},
               {"symptom", Name(failure.symptom)},
               {"hits", entry.hits}};
  if (entry.known()) json["note"] = entry.finding().note;
  if (!entry.known())
    json["found_at"] =
        absl::ToDoubleSeconds(entry.found_at - absl::UnixEpoch());
  if (!entry.known() && entry.diagnosis().flaky()) {
    json["flaky_rate"] = static_cast<double>(entry.diagnosis().failures) /
                         entry.diagnosis().runs;
  }
  return json;
}

// The operators that were checked least well, so that a pass is not overrated.
std::string Gaps(const std::vector<Job>& jobs) {
  constexpr size_t kMostLines = 8;
  std::vector<const Job*> gaps;
  int64_t idle = 0;
  for (const Job& job : jobs) {
    idle += job.cursor == 0;
    if (job.tally.unsupported * 20 > job.tally.cases) gaps.push_back(&job);
  }
  std::ranges::stable_sort(gaps, {}, [](const Job* job) {
    return job->tally.judged * 1000 / job->tally.cases;
  });
  std::string text = idle == 0 ? ""
                               : absl::StrCat("  ", Count(idle, "operator"),
                                              " never had a turn\n");
  for (const Job* job :
       std::span(gaps).first(std::min(gaps.size(), kMostLines))) {
    const Tally& tally = job->tally;
    absl::StrAppendFormat(
        &text, "  %s: %d%% unsupported, mostly: %s\n", job->unit->subject.op,
        100 * tally.unsupported / tally.cases,
        std::ranges::max(tally.reasons, {}, &Tally::Reason::count).text.data());
  }
  if (gaps.size() > kMostLines)
    absl::StrAppend(&text, "  and ", gaps.size() - kMostLines,
                    " more such in summary.json\n");
  return text;
}

}  // namespace

std::string WithCommas(int64_t count) {
  std::string text = absl::StrCat(count);
  for (ptrdiff_t at = std::ssize(text) - 3; at > 0; at -= 3)
    text.insert(at, ",");
  return text;
}

std::string Count(int64_t count, std::string_view noun) {
  return absl::StrCat(WithCommas(count), " ", noun, count == 1 ? "" : "s");
}

std::string FindingCounts(int64_t fresh, int64_t known) {
  return absl::StrCat(
      fresh == 0 ? "No new findings" : Count(fresh, "new finding"),
      known == 0 ? "" : absl::StrCat(", ", known, " known"));
}

Tally Summary::Total() const {
  Tally total;
  for (const Job& job : jobs) total.Add(job.tally);
  return total;
}

Json Summary::ToJson() const {
  const Tally total = Total();
  Json json = {{"cases", total.cases},
               {"seconds", absl::ToDoubleSeconds(time)},
               {"inconclusive", total.inconclusive},
               {"unsupported", total.unsupported},
               {"avoided", total.avoided},
               {"left_out", left_out},
               {"interrupted", interrupted},
               {"skipped", skipped},
               {"only_fell_back", OperatorsThat(OnlyFellBack, jobs)},
               {"outside_domain", Json::array()},
               {"ops", Json::array()},
               {"findings", Json::array()},
               {"stale", Json::array()}};
  std::map<const Unit*, Entries> hit;
  for (const Entry& entry : ledger.entries()) {
    for (const auto& [unit, properties] : entry.broken)
      hit[unit].push_back(&entry);
  }
  for (const Job& job : jobs)
    json["ops"].push_back(JobToJson(job, hit[job.unit]));
  for (const UncheckedLayout& unchecked : outside_domain)
    json["outside_domain"].push_back(UncheckedToJson(unchecked));
  for (const Entry& entry : ledger.entries()) {
    if (entry.hits > 0) json["findings"].push_back(EntryToJson(entry));
    if (entry.stale) json["stale"].push_back(entry.finding().id);
  }
  // Which is found first depends on timing.
  std::ranges::stable_sort(json["findings"].get_ref<Json::array_t&>(), {},
                           [](const Json& finding) { return finding["id"]; });
  return json;
}

std::string Summary::ToText() const {
  const Tally total = Total();
  const double seconds = absl::ToDoubleSeconds(time);
  std::string text = absl::StrFormat(
      "%s %s of %s in %.1f s (%s a second): %s inconclusive, %s unsupported",
      interrupted ? "Interrupted after" : "Checked", Count(total.cases, "case"),
      Count(std::ssize(jobs), "operator"), seconds,
      WithCommas(
          static_cast<int64_t>(static_cast<double>(total.cases) / seconds)),
      WithCommas(total.inconclusive), WithCommas(total.unsupported));
  if (total.avoided > 0)
    absl::StrAppend(&text, ", ", WithCommas(total.avoided),
                    " more avoided as repeats of a crash, hang or assert");
  if (left_out > 0)
    absl::StrAppend(&text, ", ", WithCommas(left_out),
                    " more outside the selection");
  absl::StrAppend(&text, ".\n", Gaps(jobs), Fallbacks(jobs),
                  OutsideDomain(outside_domain));
  int64_t known = 0;
  std::string fresh;
  for (const Entry& entry : ledger.entries()) {
    known += entry.known() && entry.hits > 0;
    if (entry.stale)
      absl::StrAppend(&text, "Stale: the known finding ", entry.finding().id,
                      " no longer fails.\n");
    if (!entry.known()) absl::StrAppend(&fresh, "  ", Headline(entry), "\n");
  }
  return absl::StrCat(text, FindingCounts(ledger.CountNew(), known),
                      fresh.empty() ? ".\n" : ":\n", fresh);
}

}  // namespace opsieve
