#include "engine/selection/catalog.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "generators/operator.h"

namespace opsieve {
namespace {

// From each testable operator to the one whose generator it uses.
using Generators = std::map<std::string, std::string, std::less<>>;

const Generators& GeneratorsByOperator() {
  static absl::NoDestructor<Generators> all;
  static size_t seen = 0;  // Libraries add more.
  if (std::exchange(seen, AllOperators().size()) == AllOperators().size())
    return *all;
  for (const auto& [name, op] : AllOperators()) {
    const Schema* schema = FindSchema(name);
    if (schema == nullptr) continue;
    // A written generator's sibling stays its own.
    if (op.is_sampled() && all->contains(name)) continue;
    (*all)[name] = name;
    if (!name.starts_with("aten::")) continue;
    for (const Schema* sibling : SiblingsOf(*schema))
      all->try_emplace(sibling->name, name);
  }
  return *all;
}

// "add" for "aten::add.Tensor".
std::string_view Stem(std::string_view op) {
  if (const size_t colons = op.find("::"); colons != std::string_view::npos)
    op.remove_prefix(colons + 2);
  return op.substr(0, op.find('.'));
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      diagonal =
          std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1,
                                          diagonal + (letter != b[j - 1])}));
    }
  }
  return row.back();
}

bool HasSameParameters(const Schema& a, const Schema& b) {
  return std::ranges::equal(
      a.parameters, b.parameters, [](const Parameter& x, const Parameter& y) {
        return x.name == y.name && x.type == y.type && x.written == y.written;
      });
}

std::vector<std::string> OperatorsWithGenerators() {
  std::vector<std::string> names;
  for (const auto& [name, op] : AllOperators()) names.push_back(name);
  return names;
}

}  // namespace

std::vector<std::string> BundledOperators(const BackendInfo& backend) {
  const BackendInfo& reference = **FindBackend(kReferenceBackend);
  std::vector<std::string> names;
  for (const auto& [name, generator] : GeneratorsByOperator()) {
    // ATen gives out= forms even to operators that only nested tensors have.
    if (backend.implements(name) &&
        (backend.implements(generator) || reference.implements(generator))) {
      names.push_back(name);
    }
  }
  return names;
}

absl::StatusOr<Like> ReferenceOf(std::string_view op,
                                 std::string_view like_text) {
  const Schema* schema = FindSchema(op);
  if (schema == nullptr) {
    if (op.starts_with("aten::"))
      return UnknownOperator(op, OperatorsWithGenerators());
    return UserError(op,
                     " is not registered; --load the library that defines it");
  }
  const auto bundled = GeneratorsByOperator().find(op);
  if (bundled != GeneratorsByOperator().end() && like_text.empty())
    return Like{bundled->second};
  if (!like_text.empty()) {
    OPSIEVE_ASSIGN_OR_RETURN(Like like, Like::Parse(like_text));
    like.op = absl::StripSuffix(like.op, ".default");
    if (!absl::StrContains(like.op, "::")) like.op.insert(0, "aten::");
    // Otherwise a case file could call any operator, such as one that opens
    // files.
    if (op.starts_with("aten::") && (bundled == GeneratorsByOperator().end() ||
                                     bundled->second != like.op)) {
      return UserError("--like is for custom operators, and ", op,
                       " is ATen's");
    }
    if (FindOperator(like.op) && FindSchema(like.op)) return like;
    return UnknownOperator(like.op, OperatorsWithGenerators());
  }
  if (op.starts_with("aten::"))
    return UnknownOperator(op, OperatorsWithGenerators());
  for (const auto& [name, generator] : GeneratorsByOperator()) {
    if (name == generator && Stem(name) == Stem(op) &&
        HasSameParameters(*schema, *FindSchema(name))) {
      return Like{name};
    }
  }
  return UserError(op,
                   " needs --like, to say which ATen operator it must act as");
}

absl::Status UnknownOperator(std::string_view op,
                             std::span<const std::string> known) {
  constexpr size_t kMostSuggestions = 4;
  const std::string_view stem = Stem(op.substr(0, 200));
  std::multimap<std::pair<size_t, size_t>, std::string_view> near;
  for (const std::string& name : known) {
    const size_t distance = EditDistance(stem, Stem(name));
    if (distance <= 1 + stem.size() / 3)
      near.insert({{distance, EditDistance(op.substr(0, 200), name)}, name});
  }
  std::vector<std::string_view> names;
  for (const auto& [distance, name] : near) {
    if (names.size() < kMostSuggestions) names.push_back(name);
  }
  return UserError(
      FindSchema(op) ? "there is no generator for " : "unknown operator ", op,
      names.empty() ? " (see opsieve list)"
                    : "; did you mean " + absl::StrJoin(names, ", ") + "?");
}

}  // namespace opsieve
