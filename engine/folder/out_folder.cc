#include "engine/folder/out_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "core/case_json.h"
#include "core/random.h"
#include "core/recording.h"
#include "engine/folder/corpus_folder.h"
#include "engine/folder/stored_finding.h"
#include "engine/reports/report.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

// A failure of the reference is stored as the reference's own call.
const Case& StoredCase(const Diagnosis& diagnosis) {
  const Failure& failure = diagnosis.failure;
  return failure.stage == Stage::kReference && failure.run ? failure.run->call
                                                           : diagnosis.c;
}

absl::Status Rename(const Path& from, const Path& to) {
  if (std::rename(from.c_str(), to.c_str()) == 0) return absl::OkStatus();
  return UserError("cannot write ", to.string(), ": ", std::strerror(errno));
}

bool IsWrittenBySave(const Path& file) {
  return RE2::FullMatch(file.filename().string(),
                        R"(case-\d+\.json|repro\.(py|cc))");
}

// In one step, so that a reader or a kill meets the old folder or the new.
absl::Status Replace(const Path& folder, const Path& draft) {
  if (!Exists(folder)) return Rename(draft, folder);
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, folder.c_str(),
                RENAME_EXCHANGE) != 0) {
    // NFS cannot, so there each file is replaced on its own.
    for (const Path& file : EntriesOf(draft))
      OPSIEVE_RETURN_IF_ERROR(Rename(file, folder / file.filename()));
    return absl::OkStatus();
  }
  // What the user has put there stays.
  for (const Path& file : EntriesOf(draft)) {
    if (!IsWrittenBySave(file) && !Exists(folder / file.filename()))
      OPSIEVE_RETURN_IF_ERROR(Rename(file, folder / file.filename()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status OutFolder::Create() const {
  // So that a limit on the size of files is an error, here and in workers.
  std::signal(SIGXFSZ, SIG_IGN);
  for (const Path& folder : {path_, corpus(), findings()})
    OPSIEVE_RETURN_IF_ERROR(MakeFolder(folder));
  // It also frees the space that a killed run has left taken.
  OPSIEVE_RETURN_IF_ERROR(CollectCorpus(corpus()));
  // Permissions do not tell of a read-only or full disk, nor bind root.
  const Path probe = path_ / absl::StrCat(".probe-", getpid());
  const absl::Status written = WriteFile(probe, "x");
  unlink(probe.c_str());
  return written;
}

std::string OutFolder::ReportOf(const Entry& entry) const {
  std::vector<std::string> replay = replay_;
  auto word = std::ranges::find_if(
      replay, [](const std::string& w) { return w.ends_with(kCaseFile); });
  if (word == replay.end()) word = replay.emplace(word, kCaseFile);
  word->replace(word->size() - kCaseFile.size(), kCaseFile.size(),
                FolderOf(entry) / "case.json");
  return Report(entry, replay);
}

Files CaseFilesOf(const Entry& entry) {
  Files files;
  std::vector<Finding> findings;
  for (const auto& [finding, diagnosis] : entry.shown) {
    const std::string name = CaseFileName(findings.size());
    files[name] = Pretty(ToJson(StoredCase(*diagnosis)));
    for (const Tensor* tensor : diagnosis->c.tensors()) {
      if (const auto& recording = tensor->fill.recording)
        files[recording->file] = recording->Bytes();
    }
    findings.emplace_back(finding).example = name;
  }
  files["known.json"] = Pretty(KnownFindingsToJson(findings));
  return files;
}

absl::Status OutFolder::Save(const Entry& entry) const {
  Files files = Repros(entry, repro_);
  files["report.txt"] = ReportOf(entry);
  return Save(entry, std::move(files));
}

absl::Status OutFolder::Save(const Entry& entry, Files files) const {
  files.merge(CaseFilesOf(entry));
  files[std::string(kDiagnosisFile)] = Pretty(StoredFindingToJson(entry));
  OPSIEVE_ASSIGN_OR_RETURN(const Scratch scratch, Scratch::Create(path_));
  const Path draft = scratch.path() / entry.finding().id;
  const absl::Cleanup clear = [&] { Remove(scratch.path()); };
  for (const auto& [name, contents] : files)
    OPSIEVE_RETURN_IF_ERROR(WriteFile(draft / name, contents));
  return Replace(FolderOf(entry), draft);
}

absl::StatusOr<Path> OutFolder::SaveUnconfirmed(const Case& c) const {
  const std::string text = Pretty(ToJson(c));
  Path file = unconfirmed() / absl::StrFormat("%s-%08x.json", FileNameOf(c.op),
                                              HashText(text) & UINT32_MAX);
  OPSIEVE_RETURN_IF_ERROR(WriteFile(file, text));
  return file;
}

}  // namespace opsieve
