// Finds the folders that runs have left.

#include <algorithm>

#include "engine/folder/saved_run.h"
#include "engine/reports/gathered.h"

namespace opsieve {
namespace {

// Deep enough for CI's folder of artifacts, and quick on a wrong path.
constexpr int kDeepest = 3;

// A run that was killed may have left no summary.
bool IsRunFolder(const Path& path) {
  return Exists(path / kSummaryFile) || Exists(path / "findings");
}

void Search(const Path& path, int depth, const Path& unless_named,
            std::vector<Path>& found) {
  if (IsRunFolder(path)) return found.push_back(path);
  if (depth == kDeepest) return;
  for (const Path& below : EntriesOf(path)) {
    if (!IsSameFile(below, unless_named))
      Search(below, depth + 1, unless_named, found);
  }
}

}  // namespace

absl::StatusOr<std::vector<Path>> FindRunFolders(
    const std::vector<std::string>& paths, const Path& unless_named) {
  std::vector<Path> folders;
  for (const std::string& path : paths) {
    if (!Exists(path)) return UserError("there is no folder ", path);
    std::vector<Path> found;
    Search(path, 0, unless_named, found);
    if (found.empty()) {
      return UserError(path, " is not the --out folder of a run, and has none");
    }
    for (Path& folder : found) {
      if (std::ranges::none_of(folders, [&](const Path& other) {
            return IsSameFile(folder, other);
          }))
        folders.push_back(std::move(folder));
    }
  }
  return folders;
}

}  // namespace opsieve
