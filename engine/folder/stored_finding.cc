#include "engine/folder/stored_finding.h"

#include <algorithm>
#include <utility>

#include "core/case_json.h"
#include "core/recording.h"
#include "engine/triage/same_bug.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr int kFindingVersion = 1;

Entry ReadEntry(const JsonNode& node) {
  node.CheckVersion(kFindingVersion);
  node.AllowKeys({"version", "op", "found_at", "shown"});
  Entry entry = {.found_at = absl::FromUnixMicros(node["found_at"].Integer()),
                 .first_op = node["op"].String()};
  for (const JsonNode& item : node["shown"].Items()) {
    item.AllowKeys({"finding", "diagnosis"});
    const Diagnosis diagnosis = ReadDiagnosis(item["diagnosis"]);
    if (diagnosis.failures < 1 || diagnosis.runs < diagnosis.failures)
      item.Fail("expected from 1 failure to as many as there were runs");
    entry.shown.push_back({ReadFinding(item["finding"]), diagnosis});
  }
  if (entry.shown.empty()) node["shown"].Fail("expected at least one");
  entry.first_failure = WithoutEvidence(entry.failure());
  return entry;
}

// An older opsieve kept only the entry and the case of each manifestation.
absl::StatusOr<Entry> ReadWithoutDiagnosis(const Path& folder) {
  Ledger known;
  OPSIEVE_RETURN_IF_ERROR(known.LoadKnown(folder / "known.json"));
  Entry entry;
  for (const Entry& item : known.entries()) {
    const Finding& finding = item.finding();
    OPSIEVE_ASSIGN_OR_RETURN(Case c, ReadCaseFile(item.example));
    Failure failure = {finding.properties.values()[0],
                       finding.symptoms.values()[0], finding.note};
    if (finding.signature) {
      failure.signature = finding.signature->pattern();
      RE2::GlobalReplace(&failure.signature, R"(^\^|\$$|\\(.))", R"(\1)");
    }
    entry.shown.push_back({finding, Diagnosis{std::move(c), failure}});
    entry.first_op = finding.ops[0];
  }
  if (entry.shown.empty()) return UserError(folder.string(), " has no finding");
  entry.first_failure = entry.failure();
  return entry;
}

absl::Status OpenSideFilesOf(Diagnosis& diagnosis, const Path& folder) {
  absl::Status status = OpenSideFiles(folder, diagnosis.c);
  for (std::optional<Run>* run :
       {&diagnosis.failure.run, &diagnosis.failure.baseline}) {
    if (*run) status.Update(OpenSideFiles(folder, (*run)->call));
  }
  return status;
}

bool IsOfOneKernel(const Finding& a, const Finding& b) {
  return a.backend == b.backend && a.ops == b.ops;
}

}  // namespace

Json StoredFindingToJson(const Entry& entry) {
  Json json = {{"version", kFindingVersion},
               {"op", entry.first_op},
               {"found_at", absl::ToUnixMicros(entry.found_at)}};
  for (const auto& [finding, diagnosis] : entry.shown) {
    json["shown"].push_back(
        {{"finding", ToJson(finding)}, {"diagnosis", ToJson(*diagnosis)}});
  }
  return json;
}

absl::StatusOr<Entry> ReadStoredFinding(const Path& folder) {
  const Path file = folder / kDiagnosisFile;
  if (!Exists(file)) {
    OPSIEVE_ASSIGN_OR_RETURN(Entry old, ReadWithoutDiagnosis(folder));
    SetId(folder.filename(), old);
    return old;
  }
  Entry entry;
  OPSIEVE_RETURN_IF_ERROR(ReadJsonFile(
      file, [&](const JsonNode& root) { entry = ReadEntry(root); }));
  for (Manifestation& shown : entry.shown)
    OPSIEVE_RETURN_IF_ERROR(OpenSideFilesOf(*shown.diagnosis, folder));
  SetId(folder.filename(), entry);
  return entry;
}

void AddPropertyNamesOf(const Path& path) {
  const Path inside = path / "known.json";
  // Reading the finding will say what is wrong with it.
  ReadJsonFile(Exists(inside) ? inside : path, [](const JsonNode& root) {
    for (const JsonNode& finding : root.List("findings")) {
      if (finding.Text("symptom") == Name(Symptom::kViolated))
        AddPropertyName(finding.Text("property")).IgnoreError();
    }
  }).IgnoreError();
}

absl::StatusOr<Case> ReadCaseFile(const Path& file) {
  Case c;
  OPSIEVE_RETURN_IF_ERROR(
      ReadJsonFile(file, [&](const JsonNode& root) { c = ReadCase(root); }));
  OPSIEVE_RETURN_IF_ERROR(OpenSideFiles(file.parent_path(), c));
  return c;
}

bool Covers(const Entry& entry, const Manifestation& other) {
  const Diagnosis& diagnosis = *other.diagnosis;
  return IsOfOneKernel(entry.finding(), other.finding) &&
         std::ranges::any_of(entry.shown, [&](const Manifestation& own) {
           return own.finding.CoversOrCauses(diagnosis.failure, diagnosis.c);
         });
}

bool IsSameBug(const Entry& a, const Entry& b) {
  if (!IsOfOneKernel(a.finding(), b.finding())) return false;
  for (const Manifestation& x : a.shown) {
    for (const Manifestation& y : b.shown) {
      if (Covers(a, y) || Covers(b, x) || IsSameBug(x, y)) return true;
    }
  }
  return false;
}

std::string StemOfId(const std::string& id) {
  return id.substr(0, id.rfind('-'));
}

void SetId(const std::string& id, Entry& entry) {
  for (Manifestation& shown : entry.shown) shown.finding.id = id;
}

}  // namespace opsieve
