#include "core/fuzz_input.h"

#include <array>
#include <cstring>

#include "absl/strings/str_split.h"

namespace opsieve {
namespace {

constexpr std::string_view kMagic = "opsieve-choices-1\t";

// A choice is its key and its value, both little-endian.
constexpr size_t kKeyBytes = sizeof(Choice::key);
constexpr size_t kChoiceBytes = kKeyBytes + sizeof(Choice::value);

}  // namespace

std::string InputHeader(std::string_view backend, std::string_view op,
                        std::string_view like) {
  return absl::StrCat(kMagic, backend, "\t", op, "\t", like, "\n");
}

void AppendChoices(std::span<const Choice> choices, std::string& bytes) {
  size_t at = bytes.size();
  bytes.resize(at + choices.size() * kChoiceBytes);
  for (const Choice& choice : choices) {
    std::memcpy(&bytes[at], &choice.key, kKeyBytes);
    std::memcpy(&bytes[at + kKeyBytes], &choice.value, sizeof choice.value);
    at += kChoiceBytes;
  }
}

FuzzInput DecodeInput(std::string_view bytes) {
  bytes = bytes.substr(0, kMaxInputBytes);
  const size_t header_end = bytes.find('\n');
  if (!bytes.starts_with(kMagic) || header_end == std::string_view::npos) {
    return {.seed = HashText(bytes)};
  }
  const std::array<std::string_view, 4> fields =
      absl::StrSplit(bytes.substr(0, header_end), absl::MaxSplits('\t', 3));
  FuzzInput input{std::string(fields[1]), std::string(fields[2]),
                  std::string(fields[3])};
  bytes.remove_prefix(header_end + 1);
  input.choices.resize(bytes.size() / kChoiceBytes);
  for (Choice& choice : input.choices) {
    std::memcpy(&choice.key, bytes.data(), kKeyBytes);
    std::memcpy(&choice.value, bytes.data() + kKeyBytes, sizeof choice.value);
    bytes.remove_prefix(kChoiceBytes);
  }
  return input;
}

}  // namespace opsieve
