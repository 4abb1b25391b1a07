#include "engine/coverage/block_corpus.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"

namespace opsieve {
namespace {

constexpr std::string_view kFailing = "failing";

// What has just led somewhere new is the likeliest to lead further.
constexpr double kShareOfNewest = 0.5;
constexpr size_t kNewest = 4;

bool IsInput(const Path& name) {
  return !name.string().starts_with('.') && !name.has_extension();
}

}  // namespace

absl::Status BlockCorpus::Save(const Path& folder, std::string_view input,
                               bool failed) {
  const std::string name = absl::StrFormat(
      "%s-%016x", failed ? kFailing : "blocks", HashText(input));
  return WriteFile(folder / name, input);
}

bool BlockCorpus::HasSaved(const Path& file) {
  return file.filename().string().contains('-');
}

BlockCorpus::BlockCorpus(Path folder) : folder_(std::move(folder)) {
  if (std::error_code none; !std::filesystem::is_directory(folder_, none))
    return;
  files_ = FilesAt(folder_, IsInput).value_or(std::vector<Path>());
  for (const Path& file : files_) {
    if (!file.filename().string().starts_with(kFailing))
      inputs_.push_back({file});
  }
}

absl::Status BlockCorpus::Add(std::string_view input) {
  inputs_.push_back({.bytes = std::string(input)});
  ++added_;
  return Save(folder_, input, /*failed=*/false);
}

std::optional<std::string_view> BlockCorpus::Pick(Random& random) {
  if (inputs_.empty()) return std::nullopt;
  const size_t among = added_ > 0 && random.Chance(kShareOfNewest)
                           ? std::min(added_, kNewest)
                           : inputs_.size();
  Input& input = inputs_[inputs_.size() - random.Between(1, among)];
  if (input.bytes.empty()) input.bytes = ReadFile(input.file).value_or("");
  return input.bytes;
}

}  // namespace opsieve
