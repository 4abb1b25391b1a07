#include "generators/signature/scanner.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr size_t kLongestText = 4096;

}  // namespace

Scanner::Scanner(std::string_view text) : text_(text) {
  Advance(0);
  if (text.size() > kLongestText) {
    Fail(kLongestText,
         absl::StrCat("it is past the limit of ", kLongestText, " characters"));
  }
}

std::string_view Scanner::Peek() const {
  static constexpr LazyRE2 kToken = {
      R"((?s)([A-Za-z_]\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[<>=!]=|//|.|\C))"};
  std::string_view rest = text_.substr(position_);
  std::string_view token;
  RE2::Consume(&rest, *kToken, &token);
  return token;
}

std::string_view Scanner::Since(size_t start) const {
  return text_.substr(start, std::max(start, end_of_last_) - start);
}

void Scanner::Advance(size_t length) {
  end_of_last_ = position_ += length;
  while (!AtEnd() && absl::ascii_isspace(text_[position_])) ++position_;
}

bool Scanner::Take(std::string_view token) {
  if (!text_.substr(position_).starts_with(token) || Peek() != token)
    return false;
  Advance(token.size());
  return true;
}

void Scanner::Expect(std::string_view token) {
  if (!Take(token)) FailExpecting(absl::StrCat("\"", token, "\""));
}

std::string_view Scanner::TakeName() {
  const std::string_view token = Peek();
  if (token.empty() || (!absl::ascii_isalpha(token[0]) && token[0] != '_'))
    return "";
  Advance(token.size());
  return token;
}

std::optional<Number> Scanner::TakeNumber() {
  const std::string_view token = Peek();
  if (token.empty() || token == "." ||
      (!absl::ascii_isdigit(token[0]) && token[0] != '.'))
    return std::nullopt;
  const size_t start = position_;
  Advance(token.size());
  if (std::ranges::all_of(token, absl::ascii_isdigit)) {
    if (int64_t whole; absl::SimpleAtoi(token, &whole)) return whole;
  } else if (double real;
             absl::SimpleAtod(token, &real) && std::isfinite(real)) {
    return real;
  }
  Fail(start, absl::StrCat(token, " is too large"));
  return int64_t{0};
}

void Scanner::Fail(size_t position, std::string_view problem) {
  position_ = text_.size();
  if (!status_.ok()) return;
  const std::string_view before = text_.substr(0, position);
  const size_t line = 1 + std::ranges::count(before, '\n');
  const size_t column = position - (before.rfind('\n') + 1) + 1;
  status_ =
      UserError(!text_.contains('\n') ? "" : absl::StrCat("line ", line, ", "),
                "column ", column, ": ", problem);
}

void Scanner::FailExpecting(std::string_view what) {
  Fail(position_,
       absl::StrCat("expected ", what, ", not ",
                    AtEnd() ? "the end" : absl::StrCat("\"", Peek(), "\"")));
}

}  // namespace opsieve
