#include "engine/stored_finding.h"

#include <algorithm>
#include <utility>

#include "core/recording.h"
#include "engine/same_bug.h"

namespace opsieve {
namespace {

constexpr int kVersion = 1;

Entry ReadEntry(const JsonNode& node) {
  node.CheckVersion(kVersion);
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
  Json json = {{"version", kVersion},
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
  OPSIEVE_ASSIGN_OR_RETURN(const Json json, ReadJsonFile(file));
  absl::StatusOr<Entry> entry = Read(json, ReadEntry);
  if (!entry.ok())
    return UserError(file.string(), ": ", entry.status().message());
  for (Manifestation& shown : entry->shown)
    OPSIEVE_RETURN_IF_ERROR(OpenSideFilesOf(*shown.diagnosis, folder));
  SetId(folder.filename(), *entry);
  return entry;
}

bool Covers(const Entry& entry, const Manifestation& other) {
  const Diagnosis& diagnosis = *other.diagnosis;
  return IsOfOneKernel(entry.finding(), other.finding) &&
         std::ranges::any_of(entry.shown, [&](const Manifestation& own) {
           return own.finding.Covers(diagnosis.failure, diagnosis.c) ||
                  own.finding.Causes(diagnosis.failure, diagnosis.c);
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

void SetId(const std::string& id, Entry& entry) {
  for (Manifestation& shown : entry.shown) shown.finding.id = id;
}

}  // namespace opsieve
