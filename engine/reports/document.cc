#include "engine/reports/document.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/failure_json.h"
#include "engine/folder/saved_run.h"
#include "engine/folder/stored_finding.h"
#include "engine/reports/report.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

// Of a report or a repro. The finding's folder has the whole.
constexpr size_t kLongestFile = 64 << 10;

std::string ValidUtf8(std::string_view text) {
  return Json::parse(Compact(Json(text)));
}

std::string Cleaned(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char c) {
        return c == '\n' || (' ' <= c && c <= '~');
      }))
    return text;
  // What XML forbids, and the marks that would reorder the text around them.
  static constexpr LazyRE2 kUnsafe = {
      R"([\x{fffe}\x{ffff}\x{202a}-\x{202e}\x{2066}-\x{2069}])"};
  std::string clean = Printable(ValidUtf8(text));
  RE2::GlobalReplace(&clean, *kUnsafe, "?");
  return clean;
}

Json Cleaned(Json json) {
  if (json.is_string()) return Cleaned(json.get_ref<const std::string&>());
  if (json.is_array()) {
    for (Json& item : json) item = Cleaned(std::move(item));
  }
  if (!json.is_object()) return json;
  Json clean = Json::object();
  for (const auto& item : json.items())
    clean[Cleaned(item.key())] = Cleaned(std::move(item.value()));
  return clean;
}

void AddDiagnosis(const Entry& entry, Json& finding) {
  const Condition& condition = entry.finding().when[0];
  if (!condition.empty()) finding["needs"] = InWords(condition);
  const Diagnosis& diagnosis = entry.diagnosis();
  const auto add = [&](const char* title, const ErrorMap& map) {
    if (map.rows.empty()) return;
    finding["maps"].push_back({{"title", title}, {"map", ToJson(map)}});
  };
  add("This call", diagnosis.failure.errors);
  if (ToJson(diagnosis.first_errors) != ToJson(diagnosis.failure.errors))
    add("Before it was shrunk", diagnosis.first_errors);
}

void AddEvidence(const Path& folder, Json& finding) {
  const auto text = [&](const char* key) {
    return finding[key].get<std::string>();
  };
  const std::string headline =
      absl::StrCat(text("op"), " on ", text("backend"), ": ", text("property"),
                   ": ", text("message"));
  const absl::StatusOr<std::string> file = ReadFile(folder / "report.txt");
  const std::string report =
      file.ok() ? *file
                : absl::StrCat(headline, "\n\n", file.status().message(), "\n");
  const ReportParts parts = SplitReport(report);
  finding.update({{"headline", headline},
                  {"report", Shortened(report, kLongestFile)},
                  {"body", Shortened(parts.body, kLongestFile)},
                  {"replay", parts.replay}});
  for (const char* name : {"repro.py", "repro.cc", "case.json"}) {
    if (const auto contents = ReadFile(folder / name); contents.ok())
      finding["files"][name] = Shortened(*contents, kLongestFile);
  }
  if (const auto entry = ReadStoredFinding(folder); entry.ok())
    AddDiagnosis(*entry, finding);
}

bool HadNoSupport(const Json& op) {
  return op["unsupported"] > 0 && op["judged"] == 0;
}

class Writer {
 public:
  Writer(const Json& summary, const Path& folder)
      : findings_(summary["findings"]) {
    for (size_t i = 0; i < findings_.size(); ++i) {
      const std::string id = findings_[i]["id"];
      const bool is_new = IsNew(i);
      if (is_new) AddEvidence(folder / "findings" / id, findings_[i]);
      if (is_new || !positions_.contains(id)) positions_[id] = i;
    }
    for (const Json& coverage : summary["coverage"]) {
      for (const Json& op : coverage.value("ops", Json::array()))
        blocks_[{coverage["backend"], op["op"]}] = op.value("blocks", Json());
    }
    for (const Json& op : summary["ops"]) AddOperator(op);
    AddFindingsOfOtherKernels();
  }

  void MoveInto(Json& document) {
    std::vector<std::string> names(properties_.begin(), properties_.end());
    std::ranges::stable_sort(names, {}, [](const std::string& name) {
      return std::ranges::find(NamesOf(Property()), name);
    });
    document["properties"] = names;
    document["findings"] = std::move(findings_);
    document["ops"] = std::move(ops_);
  }

 private:
  using Kernel = std::pair<std::string, std::string>;  // Back end, operator.

  bool IsNew(size_t finding) const {
    return findings_[finding]["status"] == "new";
  }

  const char* StatusOfFindings(const std::set<size_t>& findings) const {
    const auto is_new = [&](size_t i) { return IsNew(i); };
    return std::ranges::any_of(findings, is_new) ? kFailed : kKnown;
  }

  Json Cell(const Json& counts, const Json& op, std::set<size_t>& all) const {
    Json cell = {{"passed", counts["passed"]}};
    const int64_t inconclusive = counts.value("inconclusive", int64_t{0});
    if (inconclusive > 0) cell["inconclusive"] = inconclusive;
    std::set<size_t> findings;
    for (const Json& id : counts.value("findings", Json::array())) {
      if (const auto at = positions_.find(id); at != positions_.end())
        findings.insert(at->second);
    }
    if (!findings.empty()) cell["findings"] = findings;
    all.insert(findings.begin(), findings.end());
    cell["status"] = !findings.empty()           ? StatusOfFindings(findings)
                     : counts.contains("failed") ? kUnconfirmed
                     : counts["passed"] < inconclusive ? kInconclusive
                     : counts["passed"] > 0            ? kPassed
                     : HadNoSupport(op)                ? kUnsupported
                                                       : kNeverRan;
    return cell;
  }

  // A property that never ran does not keep an operator from passing.
  static const char* StatusOf(const Json& row, const Json& op) {
    for (const char* status : {kFailed, kUnconfirmed, kKnown, kInconclusive}) {
      for (const Json& cell : row["cells"]) {
        if (cell["status"] == status) return status;
      }
    }
    return op["cases"] == 0   ? kNeverRan
           : HadNoSupport(op) ? kUnsupported
                              : kPassed;
  }

  void AddOperator(const Json& op) {
    Json row = {{"cells", Json::object()}};
    for (const char* key :
         {"op", "backend", "cases", "seconds", "unsupported", "avoided",
          "unsupported_reasons", "properties_unrecorded"}) {
      if (op.contains(key)) row[key] = op[key];
    }
    if (const auto at = blocks_.find({op["backend"], op["op"]});
        at != blocks_.end())
      row["blocks"] = at->second;
    std::set<size_t> findings;
    for (const auto& item : op["properties"].items()) {
      properties_.insert(item.key());
      row["cells"][item.key()] = Cell(item.value(), op, findings);
    }
    row["status"] = StatusOf(row, op);
    row["findings"] = findings;
    placed_.merge(findings);
    ops_.push_back(std::move(row));
  }

  // A reference may fail too, and each new finding must have a row.
  void AddFindingsOfOtherKernels() {
    for (size_t i = 0; i < findings_.size(); ++i) {
      if (!IsNew(i) || placed_.contains(i)) continue;
      const Json& finding = findings_[i];
      auto row = std::find_if(ops_.begin(), ops_.end(), [&](const Json& op) {
        return op["op"] == finding["op"] && op["backend"] == finding["backend"];
      });
      if (row == ops_.end()) {
        row = ops_.insert(row, Json{{"op", finding["op"]},
                                    {"backend", finding["backend"]},
                                    {"cases", 0},
                                    {"seconds", 0},
                                    {"unsupported", 0},
                                    {"properties_unrecorded", true}});
      }
      const std::string property = finding["property"];
      properties_.insert(property);
      (*row)["status"] = kFailed;
      (*row)["findings"].push_back(i);
      Json& cell = (*row)["cells"][property];
      if (cell.is_null()) cell["passed"] = 0;
      cell["status"] = kFailed;
      cell["findings"].push_back(i);
    }
  }

  Json findings_;
  Json ops_ = Json::array();
  std::map<std::string, size_t> positions_;  // Of findings, by id.
  std::map<Kernel, Json> blocks_;
  std::set<std::string> properties_;
  std::set<size_t> placed_;  // The findings that some row names.
};

}  // namespace

Json DocumentOf(const Json& summary, const Path& folder) {
  Json document = {{"verdict", VerdictOf(summary)},
                   {"totals", TotalsOf(summary)},
                   {"notes", NotesOn(summary)},
                   {"checked", CheckedSomething(summary)}};
  for (const char* key : {"cases", "seconds", "skipped", "runs", "coverage"})
    document[key] = summary[key];
  for (Json& coverage : document["coverage"]) coverage.erase("ops");
  Writer(summary, folder).MoveInto(document);
  return Cleaned(std::move(document));
}

std::string Shortened(std::string_view text, size_t bytes) {
  return text.size() <= bytes ? std::string(text)
                              : ValidUtf8(text.substr(0, bytes)) + " [cut]";
}

}  // namespace opsieve
