#include "properties/oracle.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "backends/formula_evaluator.h"
#include "core/random.h"
#include "core/transforms.h"
#include "properties/coarse.h"
#include "properties/estimate.h"
#include "properties/readings.h"

namespace opsieve {
namespace {

constexpr double kRoundings = 8;
constexpr int kPerturbations = 32;

bool IsFinite(Complex z) {
  return std::isfinite(z.real()) && std::isfinite(z.imag());
}

// An element that is not yet explained.
struct Suspect {
  int64_t position;
  double allowed = 0;
  double magnitude = 0;
};

class Oracle {
 public:
  Oracle(Trial& trial, size_t output, const Dense& got)
      : trial_(trial),
        output_(output),
        got_(got),
        accuracy_(trial.semantics().accuracy),
        precision_(trial.subject().precision),
        result_(Info(got.dtype)),
        accumulator_(
            accuracy_.narrow_intermediates || precision_.narrow_intermediates ||
                    // Its products are made of float16 operators.
                    (got.dtype == DType::kComplex32 && accuracy_.degree > 1) ||
                    result_.part == DType::kFloat64
                ? result_
                : Info(DType::kFloat32)) {}

  std::vector<Miss> Judge() {
    const std::optional<Dense> truth = Matching(trial_.wide());
    const bool estimated = accuracy_.kind == AccuracyClass::kEstimated;
    if (!truth && estimated) {
      trial_.unsupported =
          "the reference does not run in float64: " + trial_.wide().message;
      return {};
    }
    if (!truth) {
      trial_.inconclusive = true;
      return {};
    }
    std::vector<Suspect> suspects = FastPath(*truth);
    if (suspects.empty()) return {};
    if (estimated) return JudgeByEstimate(*truth, std::move(suspects));
    terms_ = accuracy_.terms ? std::max(accuracy_.terms(trial_.c()), 1.0) : 1;
    const Case exact = trial_.ReferenceCall(Widened(Plain(trial_.c())));
    Explain(exact, trial_.wide(), *truth, suspects);
    if (suspects.empty()) return {};
    for (const Case& reading : OtherReadings(exact, got_.dtype, precision_)) {
      TryReading(reading, suspects);
      if (suspects.empty()) return {};
    }
    return Decide(exact, *truth, suspects);
  }

 private:
  std::optional<Dense> Matching(const Outcome& outcome) const {
    return ResultOf(outcome, output_, got_.sizes);
  }

  // Against a finite truth, an infinity counts as any value past the largest.
  double Error(double got, double truth) const {
    if (got == truth || (std::isnan(got) && std::isnan(truth))) return 0;
    if (std::isnan(got) || !std::isfinite(truth)) return NAN;
    if (std::isinf(got) ||
        (precision_.rounds_either_way && std::abs(got) == result_.largest &&
         std::abs(truth) > result_.largest))
      return std::max(0.0, result_.largest - (got > 0 ? truth : -truth));
    return std::abs(got - truth);
  }

  // NaN where no allowance is enough.
  double Error(const Dense& truth, int64_t i) const {
    const Complex got = got_.Inexact(i);
    const Complex want = truth.Inexact(i);
    if (!IsComplex(got_.dtype)) return Error(got.real(), want.real());
    // Which part of a complex infinity or NaN is which differs by formula.
    if (!IsFinite(got)) {
      return IsFinite(want) ? std::max(0.0, result_.largest - Modulus(want))
                            : 0;
    }
    return IsFinite(want) ? std::abs(got - want) : NAN;
  }

  double Base(double size) const {
    return (kRoundings * result_.roundoff +
            2 * precision_.ulps * accumulator_.roundoff + precision_.relative) *
               size +
           result_.tiny + precision_.absolute +
           (got_.dtype == DType::kFloat16 ? precision_.half_absolute : 0);
  }

  std::vector<Suspect> FastPath(const Dense& truth) const {
    std::vector<Suspect> suspects;
    const bool real = IsFloat(got_.dtype) && IsFloat(truth.dtype);
    for (int64_t i = 0, count = got_.numel(); i < count; ++i) {
      if (real && std::abs(got_.parts[i] - truth.parts[i]) <
                      Base(std::abs(truth.parts[i])))
        continue;
      const double allowed = Base(FiniteSize(truth, i));
      if (!(Error(truth, i) <= allowed)) suspects.push_back({i, allowed});
    }
    return suspects;
  }

  static double FiniteSize(const Dense& values, int64_t i) {
    return IsFinite(values.Inexact(i)) ? Modulus(values.Inexact(i)) : 0;
  }

  // Drops the suspects that are close enough to `truth`, the result of `c`.
  void Explain(const Case& c, const Outcome& outcome, const Dense& truth,
               std::vector<Suspect>& suspects) {
    const auto drop_explained = [&] {
      std::erase_if(suspects, [&](const Suspect& s) {
        return Error(truth, s.position) <= s.allowed;
      });
    };
    for (Suspect& s : suspects) s.allowed = Base(FiniteSize(truth, s.position));
    drop_explained();
    if (accuracy_.kind <= AccuracyClass::kRounded || suspects.empty()) return;

    const std::optional<Dense> magnitudes = Magnitudes(c, outcome);
    for (Suspect& s : suspects) {
      s.magnitude = FiniteSize(truth, s.position);
      if (magnitudes)
        s.magnitude =
            std::fmax(s.magnitude, Modulus(magnitudes->Inexact(s.position)));
      // What overflows is inconclusive, and no pass.
      const double size = std::isfinite(s.magnitude) ? s.magnitude : 0;
      s.allowed = Base(size) + terms_ * (2 * accumulator_.roundoff * size +
                                         accumulator_.tiny);
    }
    drop_explained();
    if (accuracy_.kind != AccuracyClass::kSmooth || suspects.empty()) return;

    const std::vector<Suspect> unperturbed = suspects;
    for (int draw = 0; draw < kPerturbations && !suspects.empty(); ++draw) {
      const std::optional<Dense> moved =
          Matching(trial_.RunReference(Perturbed(c, draw), true));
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
    const double step =
        std::min((kRoundings + 2 * terms_) * accumulator_.roundoff, 0.25);
    Random random(draw);
    return MapInexact(c, [&](double x) {
      // The first two draws move all inputs one way.
      const bool up = draw < 2 ? draw == 0 : random.Chance(0.5);
      // Later ones take part of a step too, since a whole one may be a period.
      const double part =
          draw < kPerturbations / 2 ? step : step * random.Unit();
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
    const Outcome evaluated = Evaluate(
        accuracy_.magnitude({finite, output_, terms_, accumulator_.roundoff}),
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
        (16 * terms_ * std::pow(inputs.largest, degree) >
             accumulator_.largest ||
         std::pow(inputs.smallest, degree) < 16 * accumulator_.tiny);
    const bool may_meet =
        inputs.non_finite && (accuracy_.combines_infinities || complex);
    std::vector<Miss> misses;
    for (const Suspect& s : suspects) {
      const bool non_finite = !IsFinite(got_.Inexact(s.position)) ||
                              !IsFinite(truth.Inexact(s.position));
      if (out_of_range ||
          (accuracy_.magnitude && s.magnitude > result_.largest) ||
          (may_meet && non_finite) || !trial_.unsupported.empty()) {
        trial_.inconclusive = true;
      } else {
        misses.push_back({s.position, truth.At(s.position), s.allowed});
      }
    }
    return misses;
  }

  std::vector<Miss> JudgeByEstimate(const Dense& truth,
                                    std::vector<Suspect> suspects) {
    // Integers move by whole steps, so there a change is no mere sample.
    const double margin = IsInexact(got_.dtype) ? 4 : 1;
    std::vector<bool> unbounded(got_.numel());
    const auto allow_as_far_as = [&](const Outcome& outcome) {
      const std::optional<Dense> other = Matching(outcome);
      std::erase_if(suspects, [&](Suspect& s) {
        if (!other) return false;
        const int64_t i = s.position;
        const double change = Modulus(other->Inexact(i) - truth.Inexact(i));
        if (std::isfinite(change)) {
          s.allowed =
              std::max(s.allowed, Base(FiniteSize(truth, i)) + margin * change);
        }
        // Where not one digit stays, some other formula may give anything.
        if (!(change <= FiniteSize(truth, i))) unbounded[i] = true;
        return Error(truth, i) <= s.allowed;
      });
    };
    // No kernel is held to more than its reference does at the same dtypes.
    allow_as_far_as(trial_.native());
    if (suspects.empty()) return {};
    Estimate estimate(trial_, got_.numel());
    for (int draw = 0; draw < kPerturbations && !suspects.empty(); ++draw)
      allow_as_far_as(estimate.Jittered(draw));
    // Normalising caps the change that an error makes, but may not cap it in a
    // kernel that scales first and subtracts later. Tiny errors show its slope.
    constexpr double kTiny = 0x1p-20;
    for (int draw = 4;
         draw < 8 && !suspects.empty() && estimate.can_scale_down(); ++draw) {
      const std::optional<Dense> other =
          Matching(estimate.Jittered(draw, kTiny));
      for (const Suspect& s : suspects) {
        if (other && Modulus(other->Inexact(s.position) -
                             truth.Inexact(s.position)) > 4 * kTiny * s.allowed)
          unbounded[s.position] = true;
      }
    }
    std::vector<Miss> misses;
    for (const Suspect& s : suspects) {
      if (unbounded[s.position] || estimate.out_of_range() ||
          (estimate.meets_non_finite() &&
           !IsFinite(got_.Inexact(s.position)))) {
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
  const Precision& precision_;
  const DTypeInfo& result_;
  const DTypeInfo& accumulator_;
  double terms_ = 1;
};

// Whether the exact value lies between element `i` and its neighbour.
bool IsOtherRounding(const Dense& got, const Dense& wide, int64_t i) {
  const DTypeInfo& info = Info(got.dtype);
  const double exact = std::clamp(wide.parts[i], -info.largest, info.largest);
  const double spacing = 2 * info.roundoff * std::exp2(std::logb(exact));
  return std::abs(got.parts[i] - exact) < spacing;
}

std::vector<Miss> FindUnequal(Trial& trial, size_t output, const Dense& got) {
  const Outcome& reference = trial.native();
  if (!reference.returned() || output >= reference.results.size() ||
      reference.results[output].sizes != got.sizes ||
      reference.results[output].dtype != got.dtype) {
    trial.inconclusive = true;
    return {};
  }
  const Dense want(reference.results[output]);
  const bool flushes =
      trial.subject().precision.flushes_subnormals && IsInexact(got.dtype);
  std::vector<Miss> misses;
  for (const int64_t i : Differences(got, want)) {
    const double tiny = Info(got.dtype).tiny;
    if (flushes && Modulus(got.Inexact(i)) < tiny &&
        Modulus(want.Inexact(i)) < tiny)
      continue;
    misses.push_back({i, want.At(i), 0});
  }
  if (!misses.empty() && trial.subject().precision.rounds_either_way &&
      IsFloat(got.dtype) && trial.wide().returned()) {
    const Dense wide(trial.wide().results[output]);
    std::erase_if(misses, [&](const Miss& miss) {
      return IsOtherRounding(got, wide, miss.position);
    });
  }
  return misses;
}

std::vector<Miss> FindGross(Trial& trial, size_t output, const Dense& got) {
  const std::optional<Dense> plain =
      ResultOf(trial.native(), output, got.sizes);
  if (!plain || plain->dtype != got.dtype) {
    trial.inconclusive = true;
    return {};
  }
  return FindGrossMisses(
      trial, got, *plain, /*is_stable=*/true, [&](const Case* moved) {
        if (moved == nullptr) return ResultOf(trial.wide(), output, got.sizes);
        return ResultOf(trial.RunReference(trial.ReferenceCall(*moved), true),
                        output, got.sizes);
      });
}

// Drops the misses about which a `finite_only` back end promises nothing.
void ExcuseNonFinite(Trial& trial, std::vector<Miss>& misses) {
  const bool unpromised =
      HasUnpromisedInput(trial.c(), trial.subject().precision);
  trial.inconclusive |=
      std::erase_if(misses, [&](const Miss& miss) {
        return unpromised || !IsFinite(AsComplex(miss.expected));
      }) > 0;
}

}  // namespace

bool IsExact(const Trial& trial, DType result) {
  const AccuracyClass kind = trial.semantics().accuracy.kind;
  if (HasNoClass(trial)) return false;
  if (IsInexact(result)) return kind == AccuracyClass::kExact;
  // Quantising rounds, and so may choosing among values that were computed.
  return kind != AccuracyClass::kEstimated ||
         std::ranges::none_of(trial.c().tensors(), IsInexact, &Tensor::dtype);
}

std::vector<Miss> FindMisses(Trial& trial, size_t output, const Dense& got) {
  if (got.numel() == 0) return {};
  std::vector<Miss> misses = HasNoClass(trial) ? FindGross(trial, output, got)
                             : IsExact(trial, got.dtype)
                                 ? FindUnequal(trial, output, got)
                                 : Oracle(trial, output, got).Judge();
  if (!misses.empty() && trial.subject().precision.finite_only)
    ExcuseNonFinite(trial, misses);
  return misses;
}

}  // namespace opsieve
