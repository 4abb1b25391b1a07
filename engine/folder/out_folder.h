// The folder that a run leaves behind.

#ifndef OPSIEVE_ENGINE_FOLDER_OUT_FOLDER_H_
#define OPSIEVE_ENGINE_FOLDER_OUT_FOLDER_H_

#include <map>
#include <string>
#include <vector>

#include "engine/campaign/workload.h"
#include "engine/folder/scratch.h"
#include "engine/reports/repro.h"

namespace opsieve {

// Stands for the file of a case, at the end of a word of a command.
inline constexpr std::string_view kCaseFile = "<case file>";

// Contents, by file name.
using Files = std::map<std::string, std::string>;

// A new finding's cases, their side files, and its known.json.
Files CaseFilesOf(const Entry& entry);

class OutFolder {
 public:
  // `replay` is the command that replays a case. The file's name goes where
  // `kCaseFile` is, or else last.
  OutFolder(Path path, std::vector<std::string> replay, ReproOptions repro)
      : path_(std::move(path)),
        replay_(std::move(replay)),
        repro_(std::move(repro)) {}

  // Fails if the folder cannot be written.
  absl::Status Create() const;
  // Held by a run while it writes what depends on what is there. Never fork
  // with it.
  absl::StatusOr<FileLock> Lock() const {
    return FileLock::Take(path_ / ".lock");
  }

  const Path& path() const { return path_; }
  Path corpus() const { return path_ / "corpus"; }
  Path findings() const { return path_ / "findings"; }
  Path unconfirmed() const { return path_ / "unconfirmed"; }
  Path FolderOf(const Entry& entry) const {
    return findings() / entry.finding().id;
  }
  std::string ReportOf(const Entry& entry) const;

  // The finding's folder is whole at every moment.
  absl::Status Save(const Entry& entry) const;
  // With this report and these repros, so that it needs no unit.
  absl::Status Save(const Entry& entry, Files files) const;
  absl::StatusOr<Path> SaveUnconfirmed(const Case& c) const;

 private:
  Path path_;
  std::vector<std::string> replay_;
  ReproOptions repro_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_FOLDER_OUT_FOLDER_H_
