#include "engine/folder/saved_run.h"

#include <algorithm>

#include "core/random.h"
#include "engine/reports/document.h"
#include "engine/reports/formats.h"

namespace opsieve {
namespace {

constexpr char kRunsFile[] = "runs.json";
constexpr char kJUnitFile[] = "junit.xml";
constexpr char kMarkdownFile[] = "summary.md";

// So that counts can be added up.
constexpr int64_t kLargestCount = int64_t{1} << 53;

using Keys = std::initializer_list<const char*>;

void Require(const JsonNode& node, Keys counts, Keys texts = {}) {
  for (const char* key : counts) node[key].Integer(0, kLargestCount);
  for (const char* key : texts) node[key].String();
}

void RequireNumber(const JsonNode& node) {
  if (!node.json().is_number()) node.Fail("expected a number");
}

void RequireTexts(const JsonNode& node, std::string_view key) {
  for (const JsonNode& item : node.List(key)) item.String();
}

void CheckOperator(const JsonNode& op) {
  Require(op, {"cases", "meant_valid", "unsupported"}, {"op", "backend"});
  RequireNumber(op["seconds"]);
  const std::optional<JsonNode> properties = op.Find("properties");
  if (!properties) return;
  Require(op, {"judged"});
  if (!properties->json().is_object()) properties->Fail("expected an object");
  for (const auto& item : properties->json().items()) {
    const JsonNode counts = (*properties)[item.key()];
    Require(counts, {"passed"});
    if (counts.Find("inconclusive")) Require(counts, {"inconclusive"});
    RequireTexts(counts, "findings");
  }
}

// The rest of opsieve relies on what is checked here.
void CheckSummary(const JsonNode& summary) {
  Require(summary, {"cases", "inconclusive", "unsupported"});
  RequireNumber(summary["seconds"]);
  for (const JsonNode& op : summary["ops"].Items()) CheckOperator(op);
  for (const JsonNode& finding : summary["findings"].Items()) {
    Require(finding, {"hits"}, {"id", "op", "backend", "property", "message"});
    const std::string status = finding["status"].String();
    if (status != "new" && status != "known")
      finding["status"].Fail("expected new or known");
    const std::string id = finding["id"].String();
    if (status == "new" &&
        (id.find_first_of(std::string("/\0", 2)) != std::string::npos ||
         id.empty() || id == "." || id == ".."))
      finding["id"].Fail("expected the name of a folder");
  }
  for (const JsonNode& item : summary.List("outside_domain"))
    Require(item, {}, {"op", "backend", "argument", "layout", "message"});
  for (const JsonNode& item : summary.List("coverage")) {
    Require(item, {"reached", "blocks"}, {"backend"});
    for (const JsonNode& op : item.List("ops")) Require(op, {}, {"op"});
  }
  for (const char* key : {"skipped", "stale", "only_fell_back"})
    RequireTexts(summary, key);
  summary.Flag("interrupted");
}

void CheckRuns(const JsonNode& runs) {
  for (const JsonNode& run : runs.Items()) {
    Require(run, {}, {"id"});
    run["finished"].Bool();
    run.Text("error");
    if (!run.Find("shards")) continue;
    run["shard"].Integer(1, run["shards"].Integer(1, INT32_MAX));
  }
}

absl::StatusOr<Json> ReadChecked(const Path& file,
                                 void (*check)(const JsonNode&)) {
  OPSIEVE_ASSIGN_OR_RETURN(Json json, ReadJsonFile(file));
  const absl::Status status = ReadJson(json, check);
  if (!status.ok()) return UserError(file.string(), ": ", status.message());
  return json;
}

// Early versions counted cases by operator only.
void FillInProperties(const Json& findings, Json& op) {
  op["judged"] = std::max<int64_t>(
      op["meant_valid"].get<int64_t>() - op["unsupported"].get<int64_t>(), 0);
  op["properties_unrecorded"] = true;
  Json& properties = op["properties"] = Json::object();
  for (const Json& finding : findings) {
    if (finding["op"] != op.at("op") || finding["backend"] != op.at("backend"))
      continue;
    Json& counts = properties[finding["property"].get<std::string>()];
    counts.update({{"passed", 0}, {"failed", true}});
    counts["findings"].push_back(finding["id"]);
  }
}

}  // namespace

absl::StatusOr<Json> ReadSummary(const Path& folder) {
  OPSIEVE_ASSIGN_OR_RETURN(Json summary,
                           ReadChecked(folder / kSummaryFile, CheckSummary));
  Json runs;
  if (Exists(folder / kRunsFile)) {
    OPSIEVE_ASSIGN_OR_RETURN(runs, ReadChecked(folder / kRunsFile, CheckRuns));
  } else {
    runs.push_back({{"id", absl::StrCat(absl::Hex(HashText(Compact(summary))))},
                    {"finished", true},
                    {"seconds", summary["seconds"]},
                    {"cases", summary["cases"]}});
  }
  summary["runs"] = std::move(runs);
  for (Json& op : summary["ops"]) {
    if (!op.contains("properties")) FillInProperties(summary["findings"], op);
  }
  return MergeSummaries({&summary, 1});
}

void CheckWholeSummary(const JsonNode& summary) {
  CheckSummary(summary);
  CheckRuns(summary["runs"]);
}

absl::Status SaveSummary(const Json& summary, const Path& folder) {
  OPSIEVE_RETURN_IF_ERROR(
      WriteFile(folder / kRunsFile, Compact(summary["runs"]) + "\n"));
  Json rest = summary;
  rest.erase("runs");
  return WriteFile(folder / kSummaryFile, Pretty(rest));
}

absl::Status SaveReports(const Json& summary, const Path& folder) {
  const Json document = DocumentOf(summary, folder);
  OPSIEVE_RETURN_IF_ERROR(WriteFile(folder / kPageFile, ToHtml(document)));
  OPSIEVE_RETURN_IF_ERROR(WriteFile(folder / kJUnitFile, ToJUnit(document)));
  return WriteFile(folder / kMarkdownFile, ToMarkdown(document));
}

void RemoveSummary(const Path& folder) {
  for (const char* file :
       {kSummaryFile, kRunsFile, kPageFile, kJUnitFile, kMarkdownFile})
    Remove(folder / file);
}

bool CheckedSomething(const Json& summary) {
  return (summary["cases"] > 0 && summary["unsupported"] == 0) ||
         std::ranges::any_of(summary["ops"],
                             [](const Json& op) { return op["judged"] > 0; }) ||
         std::ranges::any_of(summary["findings"], [](const Json& finding) {
           return finding["status"] == "new";
         });
}

}  // namespace opsieve
