#include "engine/triage/explain.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"

namespace opsieve {
namespace {

// One trait's values over the cases.
struct Column {
  Trait trait;
  std::set<TraitValue> failing;
  std::vector<TraitValue> passing;
};

// A bound between a passing value and the nearest failing one. It lies by the
// passing one, since a condition that is too narrow reports one bug twice.
Clause Bound(const Column& column, double passing, double failing) {
  if (std::isinf(failing)) return {column.trait.name, Relation::kIs, {failing}};
  const double step = failing > passing ? 1 : -1;
  if (column.trait.aspect != "values" && passing == std::round(passing) &&
      failing == std::round(failing) && std::abs(passing) < 0x1p52) {
    return {column.trait.name,
            step > 0 ? Relation::kAtLeast : Relation::kAtMost,
            {passing + step}};
  }
  for (int digits = 1; digits < 8; ++digits) {
    double rounded;
    if (absl::SimpleAtod(absl::StrFormat("%.*g", digits, passing), &rounded) &&
        (rounded - passing) * step >= 0 && (failing - rounded) * step > 0) {
      passing = rounded;
      break;
    }
  }
  return {column.trait.name,
          step > 0 ? Relation::kAbove : Relation::kBelow,
          {passing}};
}

// Clauses that every failing case meets, the most general first.
std::vector<Clause> Candidates(const Column& column) {
  if (column.failing.contains(None())) return {};
  std::set<TraitValue> excluded;
  for (const TraitValue& value : column.passing) {
    if (!column.failing.contains(value) && value != TraitValue())
      excluded.insert(value);
  }
  const Clause is = {column.trait.name,
                     Relation::kIs,
                     {column.failing.begin(), column.failing.end()}};
  const Clause is_not = {
      column.trait.name, Relation::kIsNot, {excluded.begin(), excluded.end()}};
  const auto* low = std::get_if<double>(&*column.failing.begin());
  const auto* high = std::get_if<double>(&*column.failing.rbegin());
  if (high == nullptr) {
    const bool has_numbers = low != nullptr;
    return {!excluded.empty() &&
                    (has_numbers || excluded.size() < column.failing.size())
                ? is_not
                : is};
  }
  // Of a remainder, all that a kernel cares about is whether there is one.
  if (column.trait.name.contains('%')) {
    if (*high == 0) return {is};
    return *low > 0 ? std::vector<Clause>{{column.trait.name,
                                           Relation::kIsNot,
                                           {0.0}}}
                    : std::vector<Clause>();
  }
  std::vector<Clause> clauses;
  if (const auto above = excluded.lower_bound(*low);
      above != excluded.begin()) {
    clauses.push_back(Bound(column, std::get<double>(*std::prev(above)), *low));
  }
  if (const auto above = excluded.upper_bound(*high);
      above != excluded.end() && above->index() == 1) {
    clauses.push_back(Bound(column, std::get<double>(*above), *high));
  }
  if (column.trait.aspect == "values") return clauses;
  if (excluded.size() == 1 &&
      (column.trait.aspect != "sizes" || *excluded.begin() < TraitValue(2.0))) {
    clauses.push_back(is_not);
  }
  if (column.failing.size() == 1) clauses.push_back(is);
  return clauses;
}

// Takes the clause that rules out the most passing cases, and drops those.
// Returns its column, or null if no clause rules out any.
const Column* AddBestClause(std::vector<Column>& columns,
                            Condition& condition) {
  const Column* best = nullptr;
  Clause best_clause;
  // A long condition that fits the last few cases fits their luck.
  constexpr ptrdiff_t kClausesTakenOnTrust = 3;
  ptrdiff_t most =
      2 * std::max<ptrdiff_t>(std::ssize(condition) - kClausesTakenOnTrust, 0);
  for (const Column& column : columns) {
    for (const Clause& clause : Candidates(column)) {
      const ptrdiff_t count = std::ranges::count_if(
          column.passing,
          [&](const TraitValue& v) { return !clause.Accepts(v); });
      if (count <= most) continue;
      most = count;
      best = &column;
      best_clause = clause;
    }
  }
  if (best == nullptr) return nullptr;
  const std::vector<TraitValue> values = best->passing;
  for (Column& column : columns) {
    size_t row = 0;
    std::erase_if(column.passing, [&](const TraitValue&) {
      return !best_clause.Accepts(values[row++]);
    });
  }
  condition.push_back(best_clause);
  return best;
}

}  // namespace

Explanation Explain(const std::vector<Case>& failing,
                    const std::vector<Case>& passing,
                    std::set<std::string> causes) {
  const Case& minimal = failing[0];
  Explanation explanation = {.causes = std::move(causes)};
  // Had a valid case failed too, shrinking would have reached it.
  if (!minimal.expect.cause.empty()) {
    explanation.condition.push_back(
        {"cause", Relation::kIs, {minimal.expect.cause}});
  }
  std::vector<Column> columns;
  for (const Trait& trait : TraitsOf(minimal)) {
    Column& column = columns.emplace_back(Column{trait});
    for (const Case& c : failing) {
      if (Holds(explanation.condition, c))
        column.failing.insert(Evaluate(trait.name, c));
    }
    if (trait.aspect == "values" && !explanation.causes.contains("values"))
      continue;
    for (const Case& c : passing) {
      if (Holds(explanation.condition, c))
        column.passing.push_back(Evaluate(trait.name, c));
    }
  }
  std::set<std::string> settled = {"rule"};
  while (const Column* column = AddBestClause(columns, explanation.condition))
    settled.insert(column->trait.aspect);
  for (const Column& column : columns) {
    if (column.failing.size() > 1 &&
        settled.insert(column.trait.aspect).second) {
      explanation.irrelevant.push_back(column.trait.aspect);
    }
  }
  return explanation;
}

}  // namespace opsieve
