// The corpus of an output folder. libFuzzer writes its files in place and
// ignores errors, so it writes them elsewhere, and only whole ones are moved
// in.

#ifndef OPSIEVE_ENGINE_FOLDER_CORPUS_FOLDER_H_
#define OPSIEVE_ENGINE_FOLDER_CORPUS_FOLDER_H_

#include "engine/folder/scratch.h"
#include "properties/subject.h"

namespace opsieve {

// Where a subject's inputs lie within `corpus`.
Path CorpusOf(const Path& corpus, const Subject& subject);

// Moves in what workers have finished writing, be they alive or not, and clears
// away what those that have gone left unfinished.
absl::Status CollectCorpus(const Path& corpus);

// A worker's two folders for libFuzzer.
class CorpusFeed {
 public:
  // Ends the worker with a message if they cannot be made.
  CorpusFeed(const Path& corpus, const Subject& subject);

  // To write to, and so libFuzzer's first.
  const Path& incoming() const { return incoming_; }
  // To read.
  const Path& folder() const { return folder_; }

 private:
  absl::StatusOr<Scratch> scratch_;
  Path incoming_;
  Path folder_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_FOLDER_CORPUS_FOLDER_H_
