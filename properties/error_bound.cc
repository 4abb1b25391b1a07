#include "properties/error_bound.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "backends/formula_evaluator.h"
#include "core/random.h"
#include "core/transforms.h"
#include "properties/readings.h"

namespace opsieve {
namespace {

class ErrorBound {
 public:
  ErrorBound(Trial& trial, size_t output, const Dense& got)
      : trial_(trial),
        output_(output),
        got_(got),
        accuracy_(trial.semantics().accuracy),
        yardstick_(trial, got.dtype) {}

  std::vector<Miss> Judge(const Dense& truth, std::vector<Suspect> suspects) {
    const Case& exact = trial_.exact();
    Explain(exact, trial_.wide(), truth, suspects);
    if (suspects.empty()) return {};
    for (const Case& reading :
         OtherReadings(exact, got_.dtype, trial_.subject().precision)) {
      TryReading(reading, suspects);
      if (suspects.empty()) return {};
    }
    return Decide(exact, truth, suspects);
  }

 private:
  std::optional<Dense> Matching(const Outcome& outcome) const {
    return ResultOf(outcome, output_, got_.sizes);
  }

  // Drops the suspects that are close enough to `truth`, the result of `c`.
  void Explain(const Case& c, const Outcome& outcome, const Dense& truth,
               std::vector<Suspect>& suspects) {
    const auto drop_explained = [&] {
      std::erase_if(suspects, [&](const Suspect& s) {
        return yardstick_.Error(got_, truth, s.position) <= s.allowed;
      });
    };
    for (Suspect& s : suspects) {
      s.magnitude = truth.FiniteSize(s.position);
      s.allowed = yardstick_.Base(s.magnitude);
    }
    drop_explained();
    if (accuracy_.kind <= AccuracyClass::kRounded || suspects.empty()) return;

    if (const std::optional<Dense> magnitudes = Magnitudes(c, outcome)) {
      for (Suspect& s : suspects) {
        s.magnitude =
            std::fmax(s.magnitude, Modulus(magnitudes->Inexact(s.position)));
        // What overflows is inconclusive, and no pass.
        if (std::isfinite(s.magnitude))
          s.allowed = yardstick_.Base(s.magnitude);
      }
      drop_explained();
    }
    if (accuracy_.kind != AccuracyClass::kSmooth || suspects.empty()) return;

    const std::vector<Suspect> unperturbed = suspects;
    const Case spelled = Spelled(c);
    for (int draw = 0; draw < kMostDraws && !suspects.empty(); ++draw) {
      const std::optional<Dense> moved =
          Matching(trial_.RunReference(Perturbed(spelled, draw), true));
      if (!moved) continue;
      for (Suspect& s : suspects) {
        const double change =
            Modulus(moved->Inexact(s.position) - truth.Inexact(s.position));
        const double base = std::ranges::lower_bound(unperturbed, s.position,
                                                     {}, &Suspect::position)
                                ->allowed;
        s.allowed = std::fmax(s.allowed, base + 4 * change);
      }
      drop_explained();
    }
  }

  Case Perturbed(const Case& c, int draw) const {
    const double step = std::min(
        (kRoundings + 2 * yardstick_.terms) * yardstick_.accumulator.roundoff,
        0.25);
    Random random(draw);
    return MapInexact(c, [&](double x) {
      // The first two draws move all inputs one way.
      const bool up = draw < 2 ? draw == 0 : random.Chance(0.5);
      // Later ones take part of a step too, since a whole one may be a period.
      const double part = draw < kMostDraws / 2 ? step : step * random.Unit();
      return x * (up ? 1 + part : 1 - part);
    });
  }

  std::optional<Dense> Magnitudes(const Case& c, const Outcome& outcome) {
    if (!accuracy_.magnitude) return std::nullopt;
    const Case finite = WithFiniteValues(c);
    std::optional<Outcome> on_absolute;
    const auto leaves = [&](Formula::Kind kind) -> const Outcome& {
      if (kind != Formula::Kind::kOnAbsolute) return outcome;
      if (!on_absolute)
        on_absolute = trial_.RunReference(WithAbsoluteValues(finite), true);
      return *on_absolute;
    };
    const Outcome evaluated =
        Evaluate(accuracy_.magnitude({finite, output_, yardstick_.terms,
                                      yardstick_.accumulator.roundoff}),
                 finite, leaves, &got_.sizes);
    if (!evaluated.returned()) {
      trial_.unsupported =
          "the error scale cannot be computed: " + evaluated.message;
      return std::nullopt;
    }
    return Dense(evaluated.results[0]);
  }

  void TryReading(const Case& reading, std::vector<Suspect>& suspects) {
    const Outcome outcome = trial_.RunReference(reading, true);
    const std::optional<Dense> truth = Matching(outcome);
    if (!truth) return;
    std::vector<Suspect> left = suspects;
    Explain(reading, outcome, *truth, left);
    std::erase_if(suspects, [&](const Suspect& s) {
      return !std::ranges::binary_search(left, s.position, {},
                                         &Suspect::position);
    });
  }

  std::vector<Miss> Decide(const Case& c, const Dense& truth,
                           const std::vector<Suspect>& suspects) {
    // Complex arithmetic multiplies parts, whatever the operator.
    const bool complex = IsComplex(got_.dtype) ||
                         std::ranges::any_of(c.tensors(), [](const Tensor* t) {
                           return IsComplex(t->dtype);
                         });
    const int degree = std::max(accuracy_.degree, complex ? 2 : 0);
    const InputRange inputs = RangeOfInputs(c);
    const bool out_of_range =
        degree > 0 &&
        (16 * yardstick_.terms * std::pow(inputs.largest, degree) >
             yardstick_.accumulator.largest ||
         std::pow(inputs.smallest, degree) < 16 * yardstick_.accumulator.tiny);
    const bool may_meet =
        inputs.non_finite && (accuracy_.combines_infinities || complex);
    std::vector<Miss> misses;
    for (const Suspect& s : suspects) {
      const bool non_finite = !IsFinite(got_.Inexact(s.position)) ||
                              !IsFinite(truth.Inexact(s.position));
      if (out_of_range ||
          (accuracy_.magnitude && s.magnitude > yardstick_.result.largest) ||
          (may_meet && non_finite) || !trial_.unsupported.empty()) {
        trial_.inconclusive = true;
      } else {
        misses.push_back({s.position, truth.At(s.position), s.allowed});
      }
    }
    return misses;
  }

  Trial& trial_;
  size_t output_;
  const Dense& got_;
  const Accuracy& accuracy_;
  const Yardstick yardstick_;
};

}  // namespace

std::vector<Miss> MissesBeyondBound(Trial& trial, size_t output,
                                    const Dense& got, const Dense& truth,
                                    std::vector<Suspect> suspects) {
  return ErrorBound(trial, output, got).Judge(truth, std::move(suspects));
}

}  // namespace opsieve
