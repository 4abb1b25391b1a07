#include "engine/reports/formats.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "engine/reports/document.h"
#include "engine/reports/templates.h"

namespace opsieve {
namespace {

using Data = nlohmann::json;

constexpr std::string_view kPage =
#include "engine/templates/page.html.inc"
    ;
constexpr std::string_view kStyle =
#include "engine/templates/page.css.inc"
    ;
constexpr std::string_view kPageScript =
#include "engine/templates/page.js.inc"
    ;
constexpr std::string_view kChartScript =
#include "engine/templates/charts.js.inc"
    ;
constexpr std::string_view kJUnit =
#include "engine/templates/junit.xml.inc"
    ;
constexpr std::string_view kMarkdown =
#include "engine/templates/summary.md.inc"
    ;

std::string Text(const Json& json) { return json.get<std::string>(); }

// Why an operator that has no new finding did not pass. Empty if it did.
std::string WhySkipped(const Json& op) {
  const std::string status = op["status"];
  if (status == kUnconfirmed) return "a failure was not yet confirmed";
  if (status == kInconclusive) return "most cases were inconclusive";
  if (status == kNeverRan) return "it never ran";
  return status == kUnsupported ? "every valid case was unsupported" : "";
}

Data TestOf(const Json& op, const Json& findings) {
  std::vector<std::string> messages;
  std::vector<std::string> reports;
  std::vector<std::string> known;
  std::string type;
  for (const size_t i : op["findings"]) {
    const Json& finding = findings[i];
    if (finding["status"] == "known") {
      known.push_back(finding["id"]);
      continue;
    }
    if (type.empty()) type = finding["property"];
    messages.push_back(Text(finding["property"]) + ": " +
                       Text(finding["message"]));
    reports.push_back(finding["report"]);
  }
  return {{"name", Text(op["op"])},
          {"seconds", absl::StrFormat("%.3f", op["seconds"].get<double>())},
          {"failed", !messages.empty()},
          {"type", type},
          {"message", absl::StrJoin(messages, "; ")},
          {"report", absl::StrJoin(reports, "\n")},
          {"known", absl::StrJoin(known, ", ")},
          {"skipped", messages.empty() ? WhySkipped(op) : ""}};
}

struct Suite {
  void Add(const Data& test) {
    failures += test["failed"].get<bool>();
    skipped += !test["skipped"].get<std::string>().empty();
    tests.push_back(test);
  }

  std::vector<Data> tests;
  int failures = 0;
  int skipped = 0;
  double seconds = 0;
};

// A blank line would end the HTML block, and what followed would be Markdown.
std::string OneLine(const Json& text, size_t bytes = 300) {
  return absl::StrReplaceAll(Shortened(Text(text), bytes), {{"\n", " "}});
}

// How many operators have each status, for each property.
Data Overview(const Json& document) {
  constexpr size_t kMostProperties = 32;
  Data rows = Data::array();
  for (const Json& property : document["properties"]) {
    if (rows.size() == kMostProperties) break;
    std::map<std::string, int> counts;
    for (const Json& op : document["ops"]) {
      const auto cell = op["cells"].find(Text(property));
      if (cell != op["cells"].end()) ++counts[(*cell)["status"]];
    }
    rows.push_back({{"property", OneLine(property, 40)},
                    {"counts",
                     {counts[kPassed], counts[kFailed], counts[kKnown],
                      counts[kInconclusive] + counts[kUnconfirmed],
                      counts[kUnsupported], counts[kNeverRan]}}});
  }
  return rows;
}

}  // namespace

std::string ToHtml(const Json& document) {
  // With no "<", nothing in the data can end its element.
  return Render(
      kPage,
      {{"style", kStyle},
       {"script", absl::StrCat(kChartScript, kPageScript)},
       {"data", absl::StrReplaceAll(Compact(document), {{"<", "\\u003c"}})}});
}

std::string ToJUnit(const Json& document) {
  std::map<std::string, Suite> suites;
  for (const Json& op : document["ops"]) {
    Suite& suite = suites[op["backend"]];
    suite.Add(TestOf(op, document["findings"]));
    suite.seconds += op["seconds"].get<double>();
  }
  for (const std::string line : document["skipped"]) {
    suites["not testable"].Add({{"name", line.substr(0, line.find(": "))},
                                {"seconds", "0"},
                                {"failed", false},
                                {"known", ""},
                                {"skipped", line}});
  }
  const int errors = document["checked"].get<bool>() ? 0 : 1;
  size_t tests = errors;
  int failures = 0;
  Data list = Data::array();
  for (auto& [name, suite] : suites) {
    tests += suite.tests.size();
    failures += suite.failures;
    list.push_back({{"name", name},
                    {"failures", suite.failures},
                    {"skipped", suite.skipped},
                    {"seconds", absl::StrFormat("%.3f", suite.seconds)},
                    {"tests", std::move(suite.tests)}});
  }
  return RenderMarkup(
      kJUnit,
      {{"tests", tests},
       {"failures", failures},
       {"errors", errors},
       {"seconds", absl::StrFormat("%.3f", document["seconds"].get<double>())},
       {"suites", std::move(list)}});
}

std::string ToMarkdown(const Json& document) {
  // Escaping can make a text six times as long.
  constexpr size_t kMostFindings = 50;
  constexpr size_t kLongestReport = 2400;
  constexpr size_t kMostNotes = 20;
  Data findings = Data::array();
  Data notes = Data::array();
  int more = 0;
  for (const Json& finding : document["findings"]) {
    if (finding["status"] != "new") continue;
    if (findings.size() == kMostFindings) {
      ++more;
      continue;
    }
    findings.push_back(
        {{"headline", OneLine(finding["headline"])},
         {"report", Shortened(Text(finding["report"]), kLongestReport)}});
  }
  for (const Json& note : document["notes"]) {
    if (notes.size() < kMostNotes) notes.push_back(OneLine(note));
  }
  return RenderMarkup(kMarkdown,
                      {{"verdict", Text(document["verdict"])},
                       {"totals", Text(document["totals"])},
                       {"more_notes", document["notes"].size() - notes.size()},
                       {"notes", notes},
                       {"findings", std::move(findings)},
                       {"more", more},
                       {"overview", Overview(document)}});
}

}  // namespace opsieve
