// A finding's diagnosis.json, from which a later run or a merge takes it up
// without triaging it again.

#ifndef OPSIEVE_ENGINE_FOLDER_STORED_FINDING_H_
#define OPSIEVE_ENGINE_FOLDER_STORED_FINDING_H_

#include <string_view>

#include "engine/triage/ledger.h"

namespace opsieve {

inline constexpr std::string_view kDiagnosisFile = "diagnosis.json";

// Of a new finding.
Json StoredFindingToJson(const Entry& entry);
// Its id is the folder's name. It has no unit and no hits. One that an older
// opsieve wrote has no explanation either.
absl::StatusOr<Entry> ReadStoredFinding(const Path& folder);
// Lets a command that loads no plug-in, and runs nothing, read the finding of a
// plug-in's property. Takes its folder, or a known-findings file.
void AddPropertyNamesOf(const Path& path);

// One case, with its side files open.
absl::StatusOr<Case> ReadCaseFile(const Path& file);

// Of two new findings: whether one run would have made them one.
bool IsSameBug(const Entry& a, const Entry& b);
// Whether a new finding accounts for this way to fail.
bool Covers(const Entry& entry, const Manifestation& other);

// The part that names the operator: "aten.mm" for "aten.mm-3f2a".
std::string StemOfId(const std::string& id);
void SetId(const std::string& id, Entry& entry);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_FOLDER_STORED_FINDING_H_
