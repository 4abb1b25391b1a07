// `opsieve accept`.

#include <algorithm>
#include <iostream>

#include "engine/commands/commands.h"
#include "engine/folder/out_folder.h"
#include "engine/folder/stored_finding.h"
#include "engine/reports/baseline_text.h"
#include "engine/reports/gathered.h"
#include "engine/reports/report.h"
#include "engine/reports/summary.h"

namespace opsieve {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNoFindings =
    "{\n  \"version\": 1,\n  \"findings\": []\n}\n";

// Known findings: one file with their cases beside it, or a folder for each.
class Baseline {
 public:
  explicit Baseline(Path path) : path_(std::move(path)) {
    std::error_code error;
    is_folder_ = !path_.has_filename() || fs::is_directory(path_, error);
  }

  absl::Status Load() {
    if (!Exists(path_)) return absl::OkStatus();
    return LoadKnownOfAnyPlugIn(path_, known_);
  }

  // Leaves in the entry what was not known yet. False if that is nothing.
  bool Narrow(Entry& entry) const {
    std::erase_if(entry.shown, [&](const Manifestation& shown) {
      return KnownAs(shown, known_) != nullptr;
    });
    return !entry.shown.empty();
  }

  absl::Status Add(Entry& entry, const Path& source) {
    SetId(FreeId(entry.finding().id), entry);
    const Path folder = Cases() / entry.finding().id;
    Files files = CaseFilesOf(entry);
    if (!is_folder_) files.erase("known.json");
    for (const Path& file : EntriesOf(source)) {
      if (!is_folder_ || !IsPartOfRepro(file) || file.extension() == ".cc")
        continue;
      OPSIEVE_ASSIGN_OR_RETURN(files[file.filename()], ReadFile(file));
    }
    for (const auto& [name, contents] : files)
      OPSIEVE_RETURN_IF_ERROR(WriteFile(folder / name, contents));
    for (size_t i = 0; i < entry.shown.size(); ++i) {
      added_.emplace_back(entry.shown[i].finding).example =
          Cases().filename() / entry.finding().id / CaseFileName(i);
    }
    return absl::OkStatus();
  }

  absl::Status Save() const {
    if (is_folder_) return MakeFolder(path_);
    std::string text(kNoFindings);
    if (Exists(path_)) {
      if (added_.empty()) return absl::OkStatus();
      OPSIEVE_ASSIGN_OR_RETURN(text, ReadFile(path_));
    }
    OPSIEVE_ASSIGN_OR_RETURN(text, WithEntries(std::move(text), added_));
    // Through a link, and not in its place.
    std::error_code error;
    const Path target = fs::weakly_canonical(fs::absolute(path_), error);
    return WriteFile(error ? path_ : target, text);
  }

 private:
  Path Cases() const {
    return is_folder_
               ? path_
               : path_.parent_path() / (path_.stem().string() + "-cases");
  }

  std::string FreeId(const std::string& wanted) const {
    const auto is_taken = [&](const std::string& id) {
      const auto has_it = [&](const Finding& f) { return f.id == id; };
      return std::ranges::any_of(known_.entries(), has_it, &Entry::finding) ||
             std::ranges::any_of(added_, has_it) ||
             (is_folder_ && Exists(path_ / id));
    };
    std::string id = wanted;
    for (int n = 2; is_taken(id); ++n) id = absl::StrCat(wanted, "-", n);
    return id;
  }

  Path path_;
  bool is_folder_;
  Ledger known_;
  std::vector<Finding> added_;
};

std::string Accepted(const Entry& entry) {
  std::string text =
      absl::StrCat("  ", entry.finding().id, ": ", Headline(entry), "\n");
  if (std::ranges::any_of(entry.shown, [](const Manifestation& shown) {
        return !shown.finding.signature && shown.finding.when[0].empty();
      }))
    text += "    It has no condition, so it hides any other such failure.\n";
  return text;
}

}  // namespace

absl::StatusOr<int> Accept(const Request& request) {
  const std::string path =
      request.known.empty() ? kDefaultBaseline : request.known[0];
  OPSIEVE_ASSIGN_OR_RETURN(std::vector<Path> folders,
                           FindRunFolders(request.paths));
  OPSIEVE_ASSIGN_OR_RETURN(Gathered gathered, Gather(std::move(folders)));
  Baseline baseline(path);
  OPSIEVE_RETURN_IF_ERROR(baseline.Load());
  std::string text;
  int64_t accepted = 0;
  for (Gathered::Bug& bug : gathered.bugs) {
    if (!baseline.Narrow(bug.entry)) continue;
    OPSIEVE_RETURN_IF_ERROR(baseline.Add(bug.entry, bug.folder));
    text += Accepted(bug.entry);
    ++accepted;
  }
  OPSIEVE_RETURN_IF_ERROR(baseline.Save());
  for (const std::string id : gathered.summary["stale"])
    absl::StrAppend(&text, "Stale: ", id, " no longer fails, and can go.\n");
  std::cout << Printable(absl::StrCat(
      accepted == 0
          ? "Nothing to add to "
          : absl::StrCat("Added ", Count(accepted, "finding"), " to "),
      path, accepted == 0 ? ".\n" : ":\n", text));
  return 0;
}

}  // namespace opsieve
