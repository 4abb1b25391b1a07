#include "engine/triage/investigate.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/case_text.h"
#include "core/transforms.h"
#include "engine/triage/case_edits.h"
#include "engine/triage/jagged_edits.h"
#include "engine/triage/variations.h"

namespace opsieve {
namespace {

// Equal sizes stay equal, so that the case may stay valid.
Case WithOrdinarySizes(Case c, bool (*is_odd)(int64_t size)) {
  constexpr int64_t kOrdinary = 2;
  std::map<int64_t, Axis> by_size;
  for (const Axis& axis : AxesOf(c)) {
    if (is_odd(axis.size) &&
        axis.members.size() > by_size[axis.size].members.size())
      by_size[axis.size] = axis;
  }
  for (const auto& [size, axis] : by_size) c = Resized(c, axis, 0, kOrdinary);
  return c;
}

// Distinct, moderate values. Shrinking leaves zeros, which hide most faults.
Case WithOrdinaryValues(Case c, Regime regime) {
  uint32_t seed = 0;
  for (Tensor* tensor : c.tensors()) {
    if (tensor->is_index() || tensor->fill.regime == Regime::kUnwritten)
      continue;
    tensor->values.clear();
    tensor->overrides.clear();
    tensor->fill = {regime, tensor->shares.empty() ? ++seed : 1,
                    tensor->fill.range};
  }
  return c;
}

class Investigation {
 public:
  Investigation(const Unit& unit, const Case& minimal, Experiment& experiment)
      : unit_(unit),
        minimal_(minimal),
        experiment_(experiment),
        failing_({minimal}) {}

  Explanation Run(const std::optional<Tape>& tape) && {
    const Case centre = FindCauses();
    const bool vary_values = causes_.contains("values");
    std::vector<Variations> lists = {VariationsOf(unit_, centre, vary_values)};
    // With more dimensions there are more layouts to tell apart.
    const Case higher = Unsqueezed(centre);
    if (const std::vector<Axis> axes = AxesOf(higher); !axes.empty()) {
      const Case larger = Resized(higher, axes[0], 0, 3);
      if (Observe(larger, Origin::kRiskyEdit) == Shows::kFailure)
        lists.push_back(VariationsOf(unit_, larger, vary_values));
    }
    if (tape) lists.push_back(VariationsOf(unit_, *tape));
    for (const auto& [c, origin] : Interleaved(std::move(lists))) {
      // An absurd case is held to so little that its passing says nothing.
      if (c.expect.kind != minimal_.expect.kind &&
          c.expect.kind != Expect::kResult)
        continue;
      Observe(vary_values || !regime_ ? c : WithOrdinaryValues(c, *regime_),
              origin);
    }
    Explanation explanation = Explain(failing_, passing_, std::move(causes_));
    AddArguments(explanation);
    return explanation;
  }

 private:
  Shows Observe(const Case& c, Origin origin) {
    const Shows shows = experiment_.Try(c, origin);
    if (shows != Shows::kNeither)
      (shows == Shows::kFailure ? failing_ : passing_).push_back(c);
    return shows;
  }

  // Makes one thing at a time ordinary. Returns the case to vary.
  Case FindCauses() {
    const auto cures = [&](const char* cause, const Case& c, Origin origin) {
      if (Observe(c, origin) == Shows::kPass) causes_.insert(cause);
    };
    for (const Regime regime : {Regime::kUniform, Regime::kPositive,
                                Regime::kNegative, Regime::kSmallIntegers}) {
      if (!regime_ && Observe(WithOrdinaryValues(minimal_, regime),
                              Origin::kSafeEdit) == Shows::kFailure)
        regime_ = regime;
    }
    if (!regime_) causes_.insert("values");
    // Those that passed by luck would only suggest clauses that mean nothing.
    if (regime_) passing_.clear();
    const Case centre =
        regime_ ? WithOrdinaryValues(minimal_, *regime_) : minimal_;
    Case plain_inputs = WithPlainLayouts(centre);
    plain_inputs.out = centre.out;
    cures("layout", plain_inputs, Origin::kSafeEdit);
    Case plain_out = centre;
    plain_out.out = {.placement = centre.out.placement
                                      ? std::optional(Placement())
                                      : std::nullopt};
    cures("out", plain_out, Origin::kSafeEdit);
    Case unresized = centre;
    for (Tensor* tensor : unresized.tensors()) {
      if (tensor->is_resized()) tensor->placement->headroom.clear();
    }
    cures("resizing", unresized, Origin::kSafeEdit);
    cures("bits", WithPlainBits(centre), Origin::kSafeEdit);
    cures("dtype", Retyped(centre, DType::kFloat32), Origin::kRiskyEdit);
    for (const auto& [cause, c] : OrdinaryStructures(centre))
      cures(cause, c, Origin::kRiskyEdit);
    if (!minimal_.expect.cause.empty())
      causes_.insert("bad " + minimal_.expect.cause);
    cures("empty",
          WithOrdinarySizes(centre, [](int64_t size) { return size == 0; }),
          Origin::kRiskyEdit);
    cures("size",
          WithOrdinarySizes(centre, [](int64_t size) { return size > 4; }),
          Origin::kRiskyEdit);
    return centre;
  }

  // The arguments that the condition names, unless they are as simple as can
  // be.
  void AddArguments(Explanation& explanation) const {
    const std::optional<Sample> simplest = unit_.Draw({}, std::nullopt);
    for (const Clause& clause : explanation.condition) {
      const std::string name = clause.trait.substr(0, clause.trait.find('.'));
      const Value* value = minimal_.Find(name);
      const Value* plain = simplest ? simplest->c.Find(name) : nullptr;
      if (value == nullptr || plain == nullptr ||
          std::holds_alternative<Tensors>(*value))
        continue;
      const bool differs = std::holds_alternative<Tensor>(*value)
                               ? value->index() != plain->index()
                               : Describe(*value) != Describe(*plain);
      if (differs) explanation.causes.insert("argument " + name);
    }
  }

  const Unit& unit_;
  const Case& minimal_;
  Experiment& experiment_;
  std::vector<Case> failing_;
  std::vector<Case> passing_;
  std::set<std::string> causes_;
  std::optional<Regime> regime_;  // Of ordinary values that fail too.
};

}  // namespace

Explanation Investigate(const Unit& unit, const Case& minimal,
                        const std::optional<Tape>& tape,
                        Experiment& experiment) {
  return Investigation(unit, minimal, experiment).Run(tape);
}

}  // namespace opsieve
