// Keeps an output folder up to date while a campaign runs, so that a kill loses
// little, and so that other runs can use the folder at the same time.

#ifndef OPSIEVE_ENGINE_FOLDER_FOLDER_KEEPER_H_
#define OPSIEVE_ENGINE_FOLDER_FOLDER_KEEPER_H_

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/campaign/campaign.h"
#include "engine/folder/out_folder.h"

namespace opsieve {

// Stands before the listener that shows and saves findings.
class FolderKeeper : public Listener {
 public:
  FolderKeeper(const OutFolder& out, Ledger& ledger, Listener& next);

  // From now on it keeps the corpus and the jobs' failures that wait for
  // triage, and calls `checkpoint` every few seconds.
  void Watch(const std::vector<Job>& jobs,
             std::function<absl::Status()> checkpoint);
  // Once the campaign has ended.
  absl::Status Finish();

  absl::Status OnTick() override;
  absl::Status OnFinding(const Entry& entry) override;

  void OnProgress(double fraction, int64_t cases, size_t in_triage) override {
    next_.OnProgress(fraction, cases, in_triage);
  }
  void OnFailingFile(const std::string& source, const Entry& entry) override {
    next_.OnFailingFile(source, entry);
  }
  absl::Status OnUnconfirmed(const Incident& incident) override {
    return next_.OnUnconfirmed(incident);
  }

 private:
  // The stored findings of the entry's kernel that no other entry stands for.
  std::vector<Entry> StoredBeside(const Entry& entry) const;
  bool IsIdOfAnother(const std::string& id, const Entry& entry) const;
  bool WasSavedDuringRun(const Entry& stored) const;
  void ChooseId(const std::vector<Entry>& stored, Entry& entry) const;
  absl::Status KeepIncidents();

  const OutFolder& out_;
  Ledger& ledger_;
  Listener& next_;
  // When each finding that was there at the start had been saved.
  std::map<std::string, std::filesystem::file_time_type> saved_at_;
  std::set<const Entry*> named_;

  const std::vector<Job>* jobs_ = nullptr;
  std::function<absl::Status()> checkpoint_;
  absl::Duration next_tick_;
  absl::Duration next_checkpoint_;
  // The file of each incident that waits, by its job and when it was found.
  std::map<std::pair<size_t, absl::Time>, Path> waiting_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_FOLDER_FOLDER_KEEPER_H_
