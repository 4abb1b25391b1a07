#include "engine/selection/selection.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/strip.h"
#include "core/finding.h"
#include "engine/selection/catalog.h"
#include "engine/selection/loading.h"
#include "subjects/registry.h"

namespace opsieve {
namespace {

bool IsGlob(std::string_view text) {
  return text.find_first_of("*?[") != std::string_view::npos;
}

// Where an operator runs unless --backend says otherwise.
std::string HomeOf(std::string_view op) {
  const UserSubject* subject = FindUserSubject(op);
  return subject && !subject->spec.backend.empty()
             ? subject->spec.backend
             : std::string(kReferenceBackend);
}

absl::Status CheckGetsProperties(const Selection& selection, const Unit& unit) {
  const Properties checked = unit.subject.properties;
  if (!selection.properties.empty() &&
      checked == Properties{Property::kCrash} &&
      !std::ranges::contains(selection.properties, Name(Property::kCrash))) {
    return UserError(
        unit.subject.op, " does not get ", selection.properties[0], ": ",
        WhyNot(*FromName<Property>(selection.properties[0]), unit.subject));
  }
  return absl::OkStatus();
}

class Selector {
 public:
  Selector(const Selection& selection, Loaded loaded)
      : selection_(selection),
        loaded_(std::move(loaded)),
        result_({.skipped = loaded_.skipped}) {}

  absl::Status Add(const std::string& glob, const std::string& like) {
    if (const UserSubject* subject = FindUserSubject(glob))
      OPSIEVE_RETURN_IF_ERROR(CheckUsable(*subject));
    bool matched = false;
    std::vector<std::string> all_known;
    for (const std::string& name : BackendsFor(glob)) {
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
  std::vector<std::string> BackendsFor(const std::string& glob) const {
    if (!selection_.backends.empty()) return selection_.backends;
    if (FindUserSubject(glob) != nullptr) return {HomeOf(glob)};
    if (selection_.libraries.empty() && selection_.samples.empty())
      return {"vulkan"};
    std::set<std::string> names(loaded_.backends.begin(),
                                loaded_.backends.end());
    for (const std::string& op : loaded_.ops) names.insert(HomeOf(op));
    if (names.empty()) return {std::string(kReferenceBackend)};
    return {names.begin(), names.end()};
  }

  // Loading a library selects its operators, unless --op says otherwise. With
  // none, it selects its generators, or else all that the back end has.
  std::vector<std::string> Known(const BackendInfo& backend,
                                 const std::string& glob,
                                 const std::string& like) const {
    std::vector<std::string> ops;
    if (backend.uses_dispatcher) ops = loaded_.ops;
    if (loaded_.ops.empty() && loaded_.backends.empty())
      ops = loaded_.generators;
    // A test program has its subjects without loading them.
    if (FindUserSubject(glob) != nullptr) ops = {glob};
    const bool had_some = !ops.empty();
    std::erase_if(ops, [&](const std::string& op) {
      return selection_.backends.empty() && FindUserSubject(op) != nullptr &&
             HomeOf(op) != backend.name;
    });
    const bool is_custom = std::ranges::any_of(
        ops, [&](const std::string& op) { return Selects(glob, op); });
    if ((glob.empty() && had_some) || (is_custom && !like.empty())) return ops;
    for (std::string& op : BundledOperators(backend)) {
      // The reference may not hold up as one on what was learnt from samples.
      if (!glob.empty() || backend.name == kReferenceBackend ||
          !FindOperator(ReferenceOf(op, "")->op)->is_sampled())
        ops.push_back(std::move(op));
    }
    return ops;
  }

  absl::Status AddUnit(const std::string& backend, const std::string& op,
                       const std::string& like) {
    if (!added_.insert(absl::StrCat(backend, " ", op, " ", like)).second)
      return absl::OkStatus();
    OPSIEVE_ASSIGN_OR_RETURN(Unit unit,
                             MakeUnit(selection_, backend, op, like));
    OPSIEVE_RETURN_IF_ERROR(CheckGetsProperties(selection_, unit));
    OPSIEVE_RETURN_IF_ERROR(CheckFeasible(unit));
    result_.units.push_back(std::move(unit));
    return absl::OkStatus();
  }

  absl::Status NoMatch(const std::string& glob,
                       const std::vector<std::string>& known) const {
    if (glob.empty()) {
      return UserError("back end ", BackendsFor(glob)[0],
                       " implements no operator that has a generator");
    }
    const std::vector<std::string> on_cpu =
        BundledOperators(**FindBackend(kReferenceBackend));
    const auto selected = [&](const std::string& op) {
      return Selects(glob, op);
    };
    if (std::ranges::any_of(on_cpu, selected) ||
        std::ranges::any_of(loaded_.ops, selected)) {
      return UserError("back end ", BackendsFor(glob)[0],
                       " does not implement ", glob, "; --backend cpu does");
    }
    if (FindOperator(glob) != nullptr) {
      return UserError(glob, " has a generator, but back end ",
                       BackendsFor(glob)[0], " has no kernel for it");
    }
    return IsGlob(glob) ? UserError("no operator matches ", glob)
                        : UnknownOperator(glob, known);
  }

  const Selection& selection_;
  const Loaded loaded_;
  std::set<std::string> added_;
  Units result_;
};

}  // namespace

bool Selects(const std::string& glob, std::string_view op) {
  const std::string pattern(absl::StripSuffix(glob, ".default"));
  return MatchesGlob(pattern, op) ||
         (op.starts_with("aten::") && MatchesGlob(pattern, op.substr(6)));
}

absl::Status CheckFeasible(const Unit& unit) {
  constexpr int kTries = 500;
  for (int seed = 0; seed < kTries && !unit.dtypes().empty(); ++seed) {
    const std::optional<Sample> sample = unit.Draw({}, seed);
    if (sample && sample->c.expect.kind == Expect::kResult)
      return absl::OkStatus();
  }
  return UserError(
      unit.subject.op,
      " has no valid case within the selected dtypes, domain and pins");
}

absl::StatusOr<Units> Select(const Selection& selection) {
  OPSIEVE_ASSIGN_OR_RETURN(Loaded loaded, Load(selection));
  const std::vector<std::string>& likes = selection.likes;
  if (likes.size() > 1 && likes.size() != selection.ops.size()) {
    return UserError("give one --like for all of --op, or one for each");
  }
  if (!selection.libraries.empty() && selection.ops.empty() &&
      selection.backends.empty() && loaded.ops.empty() &&
      loaded.backends.empty() && loaded.generators.empty()) {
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
