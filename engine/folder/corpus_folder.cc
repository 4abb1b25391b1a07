#include "engine/folder/corpus_folder.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "backends/checksum.h"

namespace opsieve {
namespace {

constexpr std::string_view kIncoming = "incoming";

absl::Status MoveIfWhole(const Path& file, const Path& folder) {
  const absl::StatusOr<std::string> bytes = ReadFile(file);
  if (!bytes.ok() || Sha1(*bytes) != file.filename()) return absl::OkStatus();
  const Path target = folder / file.filename();
  if (std::rename(file.c_str(), target.c_str()) == 0) return absl::OkStatus();
  // The corpus may be a link to another file system.
  OPSIEVE_RETURN_IF_ERROR(WriteFile(target, *bytes));
  Remove(file);
  return absl::OkStatus();
}

}  // namespace

Path CorpusOf(const Path& corpus, const Subject& subject) {
  return corpus / FileNameOf(subject.backend->name) / FileNameOf(subject.op);
}

absl::Status CollectCorpus(const Path& corpus) {
  return Scratch::Sweep(corpus.parent_path(), [&](const Path& scratch) {
    absl::Status status;
    for (const Path& backend : EntriesOf(scratch / kIncoming)) {
      for (const Path& op : EntriesOf(backend)) {
        for (const Path& file : EntriesOf(op))
          status.Update(
              MoveIfWhole(file, corpus / backend.filename() / op.filename()));
      }
    }
    return status;
  });
}

CorpusFeed::CorpusFeed(const Path& corpus, const Subject& subject)
    : scratch_(Scratch::Create(corpus.parent_path())),
      folder_(CorpusOf(corpus, subject)) {
  absl::Status status = scratch_.status();
  if (status.ok()) {
    incoming_ = CorpusOf(scratch_->path() / kIncoming, subject);
    status.Update(MakeFolder(incoming_));
    status.Update(MakeFolder(folder_));
    // The last worker may have ended just now.
    status.Update(CollectCorpus(corpus));
  }
  if (status.ok()) return;
  std::fprintf(stderr, "\n%s\n", std::string(status.message()).c_str());
  _exit(EXIT_FAILURE);
}

}  // namespace opsieve
