// `opsieve report`.

#include <algorithm>
#include <iostream>

#include "engine/commands/commands.h"
#include "engine/folder/out_folder.h"
#include "engine/folder/saved_run.h"
#include "engine/reports/document.h"
#include "engine/reports/formats.h"
#include "engine/reports/gathered.h"
#include "engine/reports/report.h"

namespace opsieve {
namespace {

namespace fs = std::filesystem;

// The report and the repros, which only a run can make.
absl::StatusOr<Files> FilesOf(const Gathered::Bug& bug, const OutFolder& out) {
  Files files;
  for (const Path& file : EntriesOf(bug.folder)) {
    if (!IsPartOfRepro(file)) continue;
    OPSIEVE_ASSIGN_OR_RETURN(files[file.filename()], ReadFile(file));
  }
  OPSIEVE_ASSIGN_OR_RETURN(const std::string report,
                           ReadFile(bug.folder / "report.txt"));
  files["report.txt"] = MovedReport(report, bug.entry, bug.own_shown,
                                    out.FolderOf(bug.entry) / "case.json");
  return files;
}

absl::Status SaveFindings(const Gathered& gathered, const OutFolder& out) {
  // All are read first, since `out` may be one of the folders that they are in.
  std::vector<Files> files;
  for (const Gathered::Bug& bug : gathered.bugs) {
    OPSIEVE_ASSIGN_OR_RETURN(files.emplace_back(), FilesOf(bug, out));
  }
  for (size_t i = 0; i < files.size(); ++i) {
    OPSIEVE_RETURN_IF_ERROR(
        out.Save(gathered.bugs[i].entry, std::move(files[i])));
  }
  return absl::OkStatus();
}

// Inputs are named for their contents, so one that is there is the same.
absl::Status CopyMissing(const Path& from, const Path& to) {
  for (const Path& path : EntriesOf(from)) {
    const Path target = to / path.filename();
    std::error_code error;
    const fs::file_status status = fs::symlink_status(path, error);
    if (path.filename().string().starts_with('.')) continue;
    if (fs::is_directory(status)) {
      OPSIEVE_RETURN_IF_ERROR(CopyMissing(path, target));
    } else if (fs::is_regular_file(status) && !Exists(target)) {
      OPSIEVE_ASSIGN_OR_RETURN(const std::string contents, ReadFile(path));
      OPSIEVE_RETURN_IF_ERROR(WriteFile(target, contents));
    }
  }
  return absl::OkStatus();
}

absl::Status CopyInputs(const Gathered& gathered, const Path& out) {
  for (const Path& folder : gathered.folders) {
    for (const char* part : {"corpus", "unconfirmed", "outside_domain"})
      OPSIEVE_RETURN_IF_ERROR(CopyMissing(folder / part, out / part));
  }
  return absl::OkStatus();
}

// Those that an earlier report left here, and that this one does not have.
void RemoveOutdated(const Json& before, const Json& after, const Path& out) {
  for (const Json& old : before["findings"]) {
    if (old["status"] == "new" &&
        std::ranges::none_of(after["findings"], [&](const Json& finding) {
          return finding["id"] == old["id"] && finding["status"] == "new";
        }))
      Remove(out / "findings" / old["id"].get<std::string>());
  }
}

// The summary that this report replaces. A run's own is not to be lost.
absl::StatusOr<Json> Replaced(const Path& out, bool is_input) {
  if (is_input || !Exists(out / kSummaryFile)) return MergeSummaries({});
  OPSIEVE_ASSIGN_OR_RETURN(Json summary, ReadSummary(out));
  if (summary.contains("merged") && summary["runs"].size() == summary["merged"])
    return summary;
  return UserError(out.string(),
                   " holds a run of its own: merge it too, or choose another "
                   "--out");
}

void Print(const Gathered& gathered, const Path& out) {
  const Json& summary = gathered.summary;
  std::string text = TotalsOf(summary) + "\n";
  for (const std::string& note : NotesOn(summary))
    absl::StrAppend(&text, "  ", note, "\n");
  absl::StrAppend(&text, VerdictOf(summary),
                  gathered.bugs.empty() ? ".\n" : ":\n");
  for (const Gathered::Bug& bug : gathered.bugs)
    absl::StrAppend(&text, "  ", Headline(bug.entry), "\n");
  std::cout << Printable(text) << "The report is " << Printable(out / kPageFile)
            << "\n";
}

}  // namespace

absl::StatusOr<int> MergeRuns(const Request& request) {
  const OutFolder out(request.out.value_or(kDefaultReport), {}, {});
  OPSIEVE_ASSIGN_OR_RETURN(std::vector<Path> folders,
                           FindRunFolders(request.paths, out.path()));
  // The output folder goes first, so that its findings keep their ids.
  const auto others = std::ranges::stable_partition(
      folders,
      [&](const Path& folder) { return IsSameFile(folder, out.path()); });
  const bool is_input = others.begin() != folders.begin();
  OPSIEVE_RETURN_IF_ERROR(out.Create());
  OPSIEVE_ASSIGN_OR_RETURN(const FileLock lock, out.Lock());
  OPSIEVE_ASSIGN_OR_RETURN(const Json before, Replaced(out.path(), is_input));
  OPSIEVE_ASSIGN_OR_RETURN(Gathered gathered,
                           Gather(std::move(folders), request.known));
  Json& summary = gathered.summary;
  summary.erase("merged");
  if (!is_input) summary["merged"] = summary["runs"].size();
  OPSIEVE_RETURN_IF_ERROR(SaveFindings(gathered, out));
  OPSIEVE_RETURN_IF_ERROR(CopyInputs(gathered, out.path()));
  OPSIEVE_RETURN_IF_ERROR(SaveSummary(summary, out.path()));
  RemoveOutdated(before, summary, out.path());
  OPSIEVE_RETURN_IF_ERROR(SaveReports(summary, out.path()));
  Print(gathered, out.path());
  if (!CheckedSomething(summary)) return UserError("nothing was checked");
  return static_cast<int>(gathered.bugs.size());
}

}  // namespace opsieve
