#include "engine/selection.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/strip.h"
#include "core/finding.h"
#include "engine/catalog.h"

namespace opsieve {
namespace {

bool IsGlob(std::string_view text) {
  return text.find_first_of("*?[") != std::string_view::npos;
}

std::vector<std::string> BackendsOf(const Selection& selection) {
  if (!selection.backends.empty()) return selection.backends;
  return {
      std::string(selection.libraries.empty() ? "vulkan" : kReferenceBackend)};
}

absl::Status CheckFeasible(const Selection& selection, const Unit& unit) {
  constexpr int kTries = 500;
  const Properties checked = unit.subject.properties;
  if (!selection.properties.empty() &&
      checked == Properties{Property::kCrash} &&
      std::ranges::count(selection.properties, Name(Property::kCrash)) == 0) {
    return UserError(
        unit.subject.op, " does not get ", selection.properties[0], ": ",
        WhyNot(*FromName<Property>(selection.properties[0]), unit.subject));
  }
  for (int seed = 0; seed < kTries && !unit.dtypes().empty(); ++seed) {
    const std::optional<Sample> sample = unit.Draw({}, seed);
    if (sample && sample->c.expect.kind == Expect::kResult)
      return absl::OkStatus();
  }
  return UserError(
      unit.subject.op,
      " has no valid case within the selected dtypes, domain and pins");
}

class Selector {
 public:
  Selector(const Selection& selection, std::vector<std::string> loaded)
      : selection_(selection), loaded_(std::move(loaded)) {}

  absl::Status Add(const std::string& glob, const std::string& like) {
    bool matched = false;
    std::vector<std::string> all_known;
    for (const std::string& name : BackendsOf(selection_)) {
      OPSIEVE_ASSIGN_OR_RETURN(const BackendInfo* backend, FindBackend(name));
      for (const std::string& op : Known(*backend, glob, like)) {
        all_known.push_back(op);
        if (!glob.empty() && !Selects(glob, op)) continue;
        matched = true;
        const absl::Status status = AddUnit(name, op, like);
        // What was asked for by name must work.
        if (!status.ok() && (!like.empty() || (!glob.empty() && !IsGlob(glob))))
          return status;
        if (!status.ok()) result_.skipped.emplace_back(status.message());
      }
    }
    return matched ? absl::OkStatus() : NoMatch(glob, all_known);
  }

  absl::StatusOr<Units> Finish() && {
    if (result_.units.empty()) return UserError(result_.skipped.front());
    std::vector<Unit> all = std::exchange(result_.units, {});
    for (size_t i = selection_.shard - 1; i < all.size();
         i += selection_.shards) {
      result_.units.push_back(std::move(all[i]));
    }
    if (!result_.units.empty()) return std::move(result_);
    return UserError("shard ", selection_.shard, " is empty: only ", all.size(),
                     " operators are selected");
  }

 private:
  // Loading a library selects its operators, unless --op says otherwise.
  std::vector<std::string> Known(const BackendInfo& backend,
                                 const std::string& glob,
                                 const std::string& like) const {
    std::vector<std::string> ops;
    if (backend.uses_dispatcher) ops = loaded_;
    const bool is_custom = std::ranges::any_of(
        ops, [&](const std::string& op) { return Selects(glob, op); });
    if ((glob.empty() && !ops.empty()) || (is_custom && !like.empty()))
      return ops;
    std::ranges::move(BundledOperators(backend), std::back_inserter(ops));
    return ops;
  }

  absl::Status AddUnit(const std::string& backend, const std::string& op,
                       const std::string& like) {
    if (!added_.insert(absl::StrCat(backend, " ", op, " ", like)).second)
      return absl::OkStatus();
    OPSIEVE_ASSIGN_OR_RETURN(Unit unit,
                             MakeUnit(selection_, backend, op, like));
    OPSIEVE_RETURN_IF_ERROR(CheckFeasible(selection_, unit));
    result_.units.push_back(std::move(unit));
    return absl::OkStatus();
  }

  absl::Status NoMatch(const std::string& glob,
                       const std::vector<std::string>& known) const {
    const std::vector<std::string> on_cpu =
        BundledOperators(**FindBackend(kReferenceBackend));
    const auto selected = [&](const std::string& op) {
      return Selects(glob, op);
    };
    if (std::ranges::any_of(on_cpu, selected) ||
        std::ranges::any_of(loaded_, selected)) {
      return UserError("back end ", BackendsOf(selection_)[0],
                       " does not implement ", glob, "; --backend cpu does");
    }
    if (FindOperator(glob) != nullptr) {
      return UserError(glob, " has a generator, but back end ",
                       BackendsOf(selection_)[0], " has no kernel for it");
    }
    return IsGlob(glob) ? UserError("no operator matches ", glob)
                        : UnknownOperator(glob, known);
  }

  const Selection& selection_;
  const std::vector<std::string> loaded_;
  std::set<std::string> added_;
  Units result_;
};

}  // namespace

bool Selects(const std::string& glob, std::string_view op) {
  const std::string pattern(absl::StripSuffix(glob, ".default"));
  return MatchesGlob(pattern, op) ||
         (op.starts_with("aten::") && MatchesGlob(pattern, op.substr(6)));
}

absl::StatusOr<std::vector<std::string>> LoadLibraries(
    const Selection& selection) {
  std::vector<std::string> loaded;
  for (const std::string& library : selection.libraries) {
    OPSIEVE_ASSIGN_OR_RETURN(const std::vector<std::string> ops,
                             LoadLibrary(library));
    loaded.insert(loaded.end(), ops.begin(), ops.end());
  }
  return loaded;
}

absl::StatusOr<Units> Select(const Selection& selection) {
  OPSIEVE_ASSIGN_OR_RETURN(std::vector<std::string> loaded,
                           LoadLibraries(selection));
  const std::vector<std::string>& likes = selection.likes;
  if (likes.size() > 1 && likes.size() != selection.ops.size()) {
    return UserError("give one --like for all of --op, or one for each");
  }
  if (selection.ops.empty() && loaded.empty() && !selection.libraries.empty()) {
    return UserError(selection.libraries[0],
                     " defines no operator; say with --op what to test");
  }
  Selector selector(selection, std::move(loaded));
  for (size_t i = 0; i < std::max<size_t>(selection.ops.size(), 1); ++i) {
    OPSIEVE_RETURN_IF_ERROR(
        selector.Add(selection.ops.empty() ? "" : selection.ops[i],
                     likes.empty() ? "" : likes[i % likes.size()]));
  }
  return std::move(selector).Finish();
}

}  // namespace opsieve
