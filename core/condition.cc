#include "core/condition.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"

namespace opsieve {

absl::StatusOr<Clause> Clause::Parse(std::string_view text) {
  static constexpr LazyRE2 kClause = {
      R"(\s*([^\s<>=!]+)\s*(!=|<=|>=|=|<|>)\s*([^\s<>=].*))"};
  Clause clause;
  std::string relation;
  std::string values;
  if (!RE2::FullMatch(text, *kClause, &clause.trait, &relation, &values)) {
    return UserError("\"", text, R"(" is not of the form "self.rank >= 2")");
  }
  if (!IsTraitName(clause.trait))
    return UserError("\"", clause.trait, "\" is not a trait");
  clause.relation = *FromName<Relation>(relation);
  for (std::string_view word : absl::StrSplit(values, '|')) {
    word = absl::StripAsciiWhitespace(word);
    if (double number; absl::SimpleAtod(word, &number) && !std::isnan(number)) {
      clause.values.emplace_back(number);
    } else {
      clause.values.emplace_back(std::string(word));
    }
  }
  if (clause.relation > Relation::kIsNot &&
      (clause.values.size() != 1 ||
       !std::holds_alternative<double>(clause.values[0]))) {
    return UserError("\"", text, "\" needs one number after ", relation);
  }
  return clause;
}

std::string Clause::ToString() const {
  const auto append = [](std::string* text, const TraitValue& value) {
    const auto* number = std::get_if<double>(&value);
    *text += number ? ToText(*number) : std::get<std::string>(value);
  };
  return absl::StrCat(trait, " ", Name(relation), " ",
                      absl::StrJoin(values, "|", append));
}

bool Clause::Accepts(const TraitValue& value) const {
  if (std::holds_alternative<None>(value)) return false;
  if (relation <= Relation::kIsNot) {
    return (std::ranges::find(values, value) != values.end()) ==
           (relation == Relation::kIs);
  }
  if (!std::holds_alternative<double>(value)) return false;
  switch (relation) {
    case Relation::kAtLeast:
      return value >= values[0];
    case Relation::kAtMost:
      return value <= values[0];
    case Relation::kAbove:
      return value > values[0];
    default:
      return value < values[0];
  }
}

bool Holds(const Condition& condition, const Case& c) {
  return std::ranges::all_of(condition, [&](const Clause& clause) {
    return clause.Accepts(Evaluate(clause.trait, c));
  });
}

}  // namespace opsieve
