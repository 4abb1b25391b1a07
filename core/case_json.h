// The stored form of a case, which docs/formats.md describes.

#ifndef OPSIEVE_CORE_CASE_JSON_H_
#define OPSIEVE_CORE_CASE_JSON_H_

#include <string>
#include <string_view>

#include "core/case.h"
#include "core/json.h"

namespace opsieve {

inline constexpr int kCaseVersion = 1;

Json ToJson(const Case& c);
Json ToJson(const Value& value);
Json NumberToJson(const Number& number);

// The result is valid, as `Validate` has it.
Case ReadCase(const JsonNode& node);
Value ReadValue(const JsonNode& node);
Number ReadNumber(const JsonNode& node);
Dims ReadDims(const JsonNode& node);
absl::StatusOr<Case> ParseCase(std::string_view text);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_CASE_JSON_H_
