// Cases as people read them, and values as people type them.

#ifndef OPSIEVE_CORE_CASE_TEXT_H_
#define OPSIEVE_CORE_CASE_TEXT_H_

#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/status.h"

namespace opsieve {

// "[2, 3]".
std::string DimsToText(DimsView dims);

// "float32[2] strides [2] = [0, 1]". Long tensors show their recipe.
std::string Describe(const Value& value);

// The call, with one argument a line.
std::string Describe(const Case& c);

// Reads a value that is no tensor, spelled as in Python: None, False, -1, 0.5,
// [0, 1], 'tanh', torch.float16.
absl::StatusOr<Value> ParseValue(std::string_view text);

// Splits at the commas that no bracket or quote encloses, and trims the parts.
std::vector<std::string_view> SplitAtCommas(std::string_view text);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_CASE_TEXT_H_
