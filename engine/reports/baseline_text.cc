#include "engine/reports/baseline_text.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"

namespace opsieve {
namespace {

// Where the entries lie in the text, which the JSON library does not tell.
struct Places {
  std::vector<size_t> starts;
  size_t end = 0;  // Past the last entry, or past the list's "[".
};

// The text is a valid file, so its one list at the top is that of the findings.
Places Locate(std::string_view text) {
  Places places;
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      i += c == '\\';
    } else if (c == '[' || c == '{') {
      if (++depth == 2) places = {.end = i + 1};
      if (depth == 3) places.starts.push_back(i);
    } else if ((c == ']' || c == '}') && depth-- == 3) {
      places.end = i + 1;
    }
  }
  return places;
}

auto Key(const Finding& finding) {
  return std::tie(finding.backend, finding.ops[0], finding.id);
}

}  // namespace

absl::StatusOr<std::string> WithEntries(std::string text,
                                        const std::vector<Finding>& added) {
  OPSIEVE_ASSIGN_OR_RETURN(std::vector<Finding> entries,
                           ParseKnownFindings(text));
  const std::string newline = absl::StrContains(text, "\r\n") ? "\r\n" : "\n";
  const std::string margin = newline + "    ";
  for (const Finding& finding : added) {
    const std::string entry = absl::StrReplaceAll(
        absl::StripTrailingAsciiWhitespace(Pretty(ToJson(finding))),
        {{"\n", margin}});
    const auto next = std::ranges::find_if(
        entries, [&](const Finding& old) { return Key(finding) < Key(old); });
    const Places places = Locate(text);
    if (next != entries.end()) {
      text.insert(places.starts[next - entries.begin()],
                  absl::StrCat(entry, ",", margin));
    } else if (entries.empty()) {
      const bool closed = text[places.end] == ']';
      text.insert(places.end,
                  absl::StrCat(margin, entry, closed ? newline + "  " : ""));
    } else {
      text.insert(places.end, absl::StrCat(",", margin, entry));
    }
    entries.insert(next, finding);
  }
  return text;
}

}  // namespace opsieve
