// Choices as bytes: the files of a fuzzing corpus.

#ifndef OPSIEVE_CORE_FUZZ_INPUT_H_
#define OPSIEVE_CORE_FUZZ_INPUT_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/choices.h"

namespace opsieve {

// Longer inputs are cut to this length.
inline constexpr size_t kMaxInputBytes = 16384;

struct FuzzInput {
  // What the choices were drawn for. Empty if the bytes do not say.
  std::string backend;
  std::string op;
  std::string like;
  std::vector<Choice> choices;
  // Set for bytes from elsewhere, so that they too give a varied case.
  std::optional<uint64_t> seed;
};

// The first line of an input.
std::string InputHeader(std::string_view backend, std::string_view op,
                        std::string_view like);

void AppendChoices(std::span<const Choice> choices, std::string& bytes);

// Never fails.
FuzzInput DecodeInput(std::string_view bytes);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_FUZZ_INPUT_H_
