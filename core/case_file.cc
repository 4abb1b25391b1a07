#include "core/case_file.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/case_json.h"

namespace opsieve {
namespace {

constexpr std::string_view kLineEnds = "\r\n";

std::string_view Content(std::string_view text) {
  return absl::StripAsciiWhitespace(absl::StripPrefix(text, "\xEF\xBB\xBF"));
}

}  // namespace

bool LooksLikeCases(std::string_view text) {
  return Content(text).starts_with('{');
}

absl::StatusOr<std::vector<Case>> ParseCases(std::string_view text) {
  const std::string_view content = Content(text);
  const std::string_view first_line =
      content.substr(0, content.find_first_of(kLineEnds));
  std::vector<Case> cases;
  if (first_line == content || !ParseJson(first_line).ok()) {
    // The whole text, so that an error has the right line.
    OPSIEVE_ASSIGN_OR_RETURN(cases.emplace_back(), ParseCase(text));
    return cases;
  }
  for (const std::string_view line :
       absl::StrSplit(content, absl::ByAnyChar(kLineEnds))) {
    // Files that were joined keep their byte-order marks.
    if (Content(line).empty()) continue;
    absl::StatusOr<Case> c = ParseCase(line);
    if (!c.ok())
      return UserError("case ", cases.size() + 1, ": ", c.status().message());
    cases.push_back(*std::move(c));
  }
  return cases;
}

bool TouchesFiles(std::string_view op) {
  constexpr std::string_view kNames[] = {"aten::from_file", "aten::save",
                                         "debugprims::load_tensor"};
  return std::ranges::contains(kNames, op.substr(0, op.find('.')));
}

}  // namespace opsieve
