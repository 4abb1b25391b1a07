#include "core/failure.h"

#include <list>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

std::vector<std::string_view>& PropertyNames() {
  static absl::NoDestructor<std::vector<std::string_view>> names(
      std::vector<std::string_view>{
          "agreement", "errors", "crash", "layout", "variants", "memory",
          "aliasing", "bits", "determinism", "gradient", "slices", "meta"});
  return *names;
}

}  // namespace

std::span<const std::string_view> NamesOf(Property) { return PropertyNames(); }

absl::StatusOr<Property> AddPropertyName(std::string_view name) {
  constexpr size_t kMostInASet = 31;
  if (!RE2::FullMatch(name, "[a-z][a-z0-9_]*"))
    return UserError("\"", name, "\" is not a property name such as no_nans");
  if (FromName<Property>(name).ok())
    return UserError("there is a property ", name, " already");
  if (PropertyNames().size() == kMostInASet)
    return UserError("there may be only ", kMostInASet, " properties");
  static absl::NoDestructor<std::list<std::string>> added;
  PropertyNames().push_back(added->emplace_back(name));
  return static_cast<Property>(PropertyNames().size() - 1);
}

bool SameFailure(const Failure& a, const Failure& b) {
  return a.property == b.property && a.symptom == b.symptom &&
         a.signature == b.signature && a.stage == b.stage;
}

Failure WithoutEvidence(const Failure& failure) {
  return {failure.property, failure.symptom, failure.message, failure.signature,
          failure.stage};
}

std::string FirstLine(std::string_view message) {
  constexpr size_t kLongest = 400;
  message = absl::StripAsciiWhitespace(message);
  return std::string(message.substr(0, std::min(message.find('\n'), kLongest)));
}

std::string Normalize(std::string_view message) {
  static constexpr LazyRE2 kDType = {
      R"((?i)(c10::)?(complex<[^>]*>|\b(complex)?(b?float\d*|double|half)\b)|)"
      R"(\b((un)?signed )?(long int|short int|long|short|char|byte|bool|u?int\d*)\b)"};
  static constexpr LazyRE2 kNumber = {
      R"(0x[[:xdigit:]]+|-?\d+(\.\d+)?(e[-+]?\d+)?|-?\b(inf|nan)\b)"};
  static constexpr LazyRE2 kList = {R"([\[({][#, xj]*[\])}])"};
  std::string text = FirstLine(message);
  RE2::GlobalReplace(&text, *kDType, "T");
  RE2::GlobalReplace(&text, *kNumber, "#");
  RE2::GlobalReplace(&text, *kList, "[]");
  return text;
}

}  // namespace opsieve
