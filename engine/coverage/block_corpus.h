// One unit's inputs that were the first to reach a block with a breakpoint.
//
// libFuzzer cannot keep these: run again, they would show it nothing.

#ifndef OPSIEVE_ENGINE_COVERAGE_BLOCK_CORPUS_H_
#define OPSIEVE_ENGINE_COVERAGE_BLOCK_CORPUS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.h"
#include "engine/folder/files.h"

namespace opsieve {

class BlockCorpus {
 public:
  // One that `failed` ended its worker, so it is not to be mutated.
  static absl::Status Save(const Path& folder, std::string_view input,
                           bool failed);
  // Whether `Save` named the file, and not libFuzzer.
  static bool HasSaved(const Path& file);

  explicit BlockCorpus(Path folder);

  // All that the folder held, in order.
  const std::vector<Path>& files() const { return files_; }

  absl::Status Add(std::string_view input);
  // One to mutate, which lasts until the next `Add`. Null if there is none.
  std::optional<std::string_view> Pick(Random& random);

 private:
  struct Input {
    Path file;
    std::string bytes;  // Read when first picked.
  };

  Path folder_;
  std::vector<Path> files_;
  std::vector<Input> inputs_;
  size_t added_ = 0;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_BLOCK_CORPUS_H_
