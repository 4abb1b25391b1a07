// Summaries as JSON: how they are saved, read back and added up.
//
// A summary is what summary.json holds, and "runs": a record of each run that
// went into it. Those are saved apart, since they differ from one time to the
// next.

#ifndef OPSIEVE_ENGINE_FOLDER_SAVED_RUN_H_
#define OPSIEVE_ENGINE_FOLDER_SAVED_RUN_H_

#include <span>

#include "core/json.h"
#include "engine/folder/files.h"

namespace opsieve {

inline constexpr char kSummaryFile[] = "summary.json";

// Takes the folder of any version of opsieve.
absl::StatusOr<Json> ReadSummary(const Path& folder);

// For a reader of a summary with its "runs", as `MergeSummaries` gives it.
void CheckWholeSummary(const JsonNode& summary);

// Writes summary.json and runs.json.
absl::Status SaveSummary(const Json& summary, const Path& folder);

// Writes report.html, junit.xml and summary.md, with what `folder` has of the
// summary's findings.
absl::Status SaveReports(const Json& summary, const Path& folder);
// Removes all five, so that an earlier run's cannot pass for those of a run
// that is killed.
void RemoveSummary(const Path& folder);

// Adds up operators, and findings with the same id and status. It is
// associative.
Json MergeSummaries(std::span<const Json> summaries);

// Refusing everything passes every invalid case, which proves nothing.
bool CheckedSomething(const Json& summary);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_FOLDER_SAVED_RUN_H_
