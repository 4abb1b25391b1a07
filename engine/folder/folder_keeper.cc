#include "engine/folder/folder_keeper.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/random.h"
#include "engine/folder/corpus_folder.h"
#include "engine/folder/stored_finding.h"

namespace opsieve {
namespace {

constexpr absl::Duration kKeeperTick = absl::Milliseconds(200);
constexpr absl::Duration kLeastBetweenCheckpoints = absl::Seconds(2);
// The rest after a checkpoint, as a multiple of the time that it took.
constexpr int kRestPerCheckpoint = 100;

std::filesystem::file_time_type SavedAt(const Path& folder) {
  std::error_code ignored;
  return std::filesystem::last_write_time(folder / kDiagnosisFile, ignored);
}

}  // namespace

FolderKeeper::FolderKeeper(const OutFolder& out, Ledger& ledger, Listener& next)
    : out_(out), ledger_(ledger), next_(next) {
  for (const Path& folder : EntriesOf(out.findings()))
    saved_at_[folder.filename()] = SavedAt(folder);
}

void FolderKeeper::Watch(const std::vector<Job>& jobs,
                         std::function<absl::Status()> checkpoint) {
  jobs_ = &jobs;
  checkpoint_ = std::move(checkpoint);
  // Those that were taken up from the folder have their names.
  for (const Entry& entry : ledger_.entries()) named_.insert(&entry);
}

absl::Status FolderKeeper::Finish() {
  if (jobs_ == nullptr) return absl::OkStatus();
  // The corpus first, since that needs no space.
  absl::Status status = CollectCorpus(out_.corpus());
  status.Update(KeepIncidents());
  return status;
}

absl::Status FolderKeeper::OnTick() {
  if (jobs_ == nullptr || Now() < next_tick_) return absl::OkStatus();
  OPSIEVE_RETURN_IF_ERROR(Finish());
  const absl::Duration start = Now();
  next_tick_ = start + kKeeperTick;
  if (start < next_checkpoint_) return absl::OkStatus();
  OPSIEVE_RETURN_IF_ERROR(checkpoint_());
  next_checkpoint_ = Now() + std::max(kLeastBetweenCheckpoints,
                                      kRestPerCheckpoint * (Now() - start));
  return absl::OkStatus();
}

absl::Status FolderKeeper::KeepIncidents() {
  decltype(waiting_) waiting;
  for (const Job& job : *jobs_) {
    for (const Incident& incident : job.incidents) {
      const std::pair key = {job.index, incident.found_at};
      Path& file = waiting_[key];
      if (file.empty() && !incident.source.empty()) file = incident.source;
      if (file.empty()) {
        OPSIEVE_ASSIGN_OR_RETURN(file, out_.SaveUnconfirmed(incident.sample.c));
      }
      waiting[key] = file;
    }
  }
  std::set<Path> needed;
  for (const auto& [key, file] : waiting) needed.insert(file);
  for (const auto& [key, file] : std::exchange(waiting_, std::move(waiting))) {
    if (!needed.contains(file)) Remove(file);
  }
  return absl::OkStatus();
}

absl::Status FolderKeeper::OnFinding(const Entry& found) {
  OPSIEVE_ASSIGN_OR_RETURN(const FileLock lock, out_.Lock());
  Entry& entry = *std::ranges::find(ledger_.entries(), &found,
                                    [](const Entry& e) { return &e; });
  const std::vector<Entry> stored = StoredBeside(entry);
  if (named_.insert(&entry).second) ChooseId(stored, entry);
  for (const Entry& other : stored) {
    if (other.finding().id != entry.finding().id || !WasSavedDuringRun(other))
      continue;
    // Another run has found the same bug, maybe in ways of its own.
    entry.found_at = std::min(entry.found_at, other.found_at);
    for (const Manifestation& shown : other.shown) {
      if (!Covers(entry, shown)) entry.shown.push_back(shown);
    }
  }
  next_checkpoint_ =
      std::min(next_checkpoint_, Now() + kLeastBetweenCheckpoints);
  return next_.OnFinding(entry);
}

std::vector<Entry> FolderKeeper::StoredBeside(const Entry& entry) const {
  std::vector<Entry> stored;
  for (const Path& folder : EntriesOf(out_.findings())) {
    const std::string id = folder.filename();
    if (StemOfId(id) != StemOfId(entry.finding().id) ||
        IsIdOfAnother(id, entry))
      continue;
    if (absl::StatusOr<Entry> read = ReadStoredFinding(folder); read.ok())
      stored.push_back(*std::move(read));
  }
  return stored;
}

bool FolderKeeper::IsIdOfAnother(const std::string& id,
                                 const Entry& entry) const {
  return std::ranges::any_of(ledger_.entries(), [&](const Entry& other) {
    return &other != &entry && other.finding().id == id;
  });
}

bool FolderKeeper::WasSavedDuringRun(const Entry& stored) const {
  const auto before = saved_at_.find(stored.finding().id);
  return before == saved_at_.end() ||
         before->second != SavedAt(out_.FolderOf(stored));
}

// One bug has one folder, and no folder is taken from another bug.
void FolderKeeper::ChooseId(const std::vector<Entry>& stored,
                            Entry& entry) const {
  std::string id = entry.finding().id;
  for (const Entry& other : stored) {
    if (other.finding().id == id && IsSameBug(other, entry)) return;
  }
  for (const Entry& other : stored) {
    if (Covers(other, entry.shown[0]) ||
        (WasSavedDuringRun(other) && IsSameBug(other, entry)))
      return SetId(other.finding().id, entry);
  }
  while (Exists(out_.findings() / id) || IsIdOfAnother(id, entry))
    id = absl::StrFormat("%s-%04x", StemOfId(id), Mix(HashText(id)) & 0xffff);
  SetId(id, entry);
}

}  // namespace opsieve
