// gradient: backward matches finite differences where the function is smooth.

#include <algorithm>
#include <cmath>

#include "core/fill.h"
#include "core/random.h"
#include "core/transforms.h"
#include "properties/backward.h"
#include "properties/checks.h"
#include "properties/compare.h"
#include "properties/readings.h"

namespace opsieve {
namespace {

// Finite differences take several runs for each element that is probed.
constexpr int64_t kLargestProbedCase = 1024;
// Values in this range keep one step size right for all of them.
constexpr double kSmallest = 1e-3;
constexpr double kLargest = 128;
// No power of two, of which a periodic function's period may be a fraction.
constexpr double kStep = 0x1.3c6ef372p-20;
// A smaller input may set a scale that steps pass over, as a modulus does.
constexpr double kFinestScale = 1e-10;
constexpr int kNeighbours = 64;
// Differences in float64 are good to about 1e-8. A wrong formula is off by far
// more than this.
constexpr double kTolerance = 1e-4;

// Backward kernels accumulate, which would leave a NaN guard band as it is.
constexpr RunOptions kBackward = {
    .poison = kFinitePoison, .wide_default = true, .backward = true};

// The sum of results times their cotangents, whose gradient backward gives.
struct Loss {
  double value = NAN;
  double scale = 0;  // The sum of the terms' sizes.
};

class GradientCheck {
 public:
  GradientCheck(Trial& trial, const Case& c, Dense used)
      : trial_(trial), case_(Spelled(Plain(c))), used_(std::move(used)) {
    for (Tensor* tensor : case_.tensors()) tensor->requires_grad = false;
  }

  // The derivative by one part of one element, if the function is smooth there.
  // Also gives how far off that may be.
  std::optional<std::pair<double, double>> Derivative(size_t tensor,
                                                      int64_t position,
                                                      Complex direction) {
    Number& value = case_.tensors()[tensor]->values[position];
    const Number original = value;
    const auto at = [&](double steps) {
      value = Cast(AsComplex(original) + direction * (steps * kStep),
                   case_.tensors()[tensor]->dtype);
      const Loss loss = Evaluate();
      value = original;
      return loss;
    };
    const Loss centre = at(0);
    const double right = (at(1).value - centre.value) / kStep;
    const double left = (centre.value - at(-1).value) / kStep;
    // Far steps show a kink or a jump that lies just beside the point.
    const double wide = (at(16).value - at(-16).value) / (32 * kStep);
    const double central = (left + right) / 2;
    const double noise = 1e-13 * (centre.scale + 1) / kStep;
    const double allowed = kTolerance * std::abs(central) + 10 * noise;
    // False for NaN too.
    const bool smooth = std::abs(left - right) <= allowed / 4 &&
                        std::abs(wide - central) <= allowed / 4;
    if (!smooth) return std::nullopt;
    return std::pair(central, allowed);
  }

  // Whether the derivative is far from `slope` at some point close by. Then the
  // case lies on a branch cut or where kinks meet, which one line may not show.
  bool Jumps(size_t tensor, int64_t position, Complex direction, double slope,
             double far) {
    Random random(position);
    for (int draw = 0; draw < kNeighbours; ++draw) {
      const Case moved = MapInexact(case_, [&](double x) {
        return x + kStep * static_cast<double>(random.Between(-256, 256));
      });
      const auto there = GradientCheck(trial_, moved, used_)
                             .Derivative(tensor, position, direction);
      if (there && std::abs(there->first - slope) > far) return true;
    }
    return false;
  }

  // Holds one part of one element of a gradient to finite differences.
  std::optional<Mismatch> Probe(size_t tensor, const Dense& gradient,
                                int64_t position, Complex direction) {
    if (std::abs(AsComplex(case_.tensors()[tensor]->values[position])) <
        kSmallest)
      return std::nullopt;
    const auto derivative = Derivative(tensor, position, direction);
    if (!derivative) return std::nullopt;
    trial_.checked.insert(Property::kGradient);
    const auto [expected, allowed] = *derivative;
    const double got =
        (std::conj(direction) * gradient.Inexact(position)).real();
    const double error = std::abs(got - expected);
    const double far =
        std::isfinite(error) ? error / 2 : 1 + std::abs(expected);
    if (error <= allowed || Jumps(tensor, position, direction, expected, far))
      return std::nullopt;
    const auto along = [&](double x) {
      return direction.imag() == 0 ? Number(x) : direction * x;
    };
    return Mismatch{Unravel(position, gradient.sizes), along(expected),
                    along(got), allowed};
  }

  // Null for results that take none.
  Tensors Cotangents(const Out& out) {
    Tensors cotangents;
    const Outcome outcome = trial_.RunTested(case_, {.wide_default = true});
    for (const Array& result : outcome.results) {
      const size_t i = cotangents.size();
      cotangents.emplace_back();
      if (used_.integers[i] != 0)
        cotangents[i] = Cotangent(i, result.dtype, result.sizes, out);
    }
    return cotangents;
  }

 private:
  Loss Evaluate() {
    const Outcome outcome = trial_.RunTested(case_, {.wide_default = true});
    if (std::ssize(outcome.results) != used_.numel()) return {};
    Loss loss = {0, 0};
    for (size_t i = 0; i < outcome.results.size(); ++i) {
      if (used_.integers[i] == 0) continue;
      const Dense result(outcome.results[i]);
      const std::vector<Number> weights =
          RecipeValues(Cotangent(i, result.dtype, result.sizes, {}));
      for (int64_t at = 0; at < result.numel(); ++at) {
        const double term =
            (std::conj(AsComplex(weights[at])) * result.Inexact(at)).real();
        loss.value += term;
        loss.scale += std::abs(term);
      }
    }
    return loss;
  }

  Trial& trial_;
  Case case_;
  Dense used_;
};

bool IsTame(Trial& trial) {
  int64_t numel = trial.c().numel();
  for (const Array& result : trial.tested().results) numel += result.numel();
  if (numel > kLargestProbedCase) return false;
  const InputRange range = RangeOfInputs(trial.c());
  return !range.non_finite && range.largest <= kLargest &&
         range.smallest >= kFinestScale;
}

}  // namespace

std::optional<Failure> CheckGradient(Trial& trial) {
  const auto& has_true_gradient = trial.semantics().has_true_gradient;
  if (has_true_gradient && !has_true_gradient(trial.c())) return std::nullopt;
  const auto inputs = trial.c().tensors();
  const bool wide_already = std::ranges::any_of(inputs, [](const Tensor* t) {
    return Info(t->dtype).part == DType::kFloat64;
  });
  if (!(wide_already || trial.thorough()) || !IsTame(trial))
    return std::nullopt;
  Random random = RandomFor(trial.c());
  const Case c =
      Differentiable(Widened(trial.c()), *trial.subject().reference, random);
  const auto tensors = c.tensors();
  if (std::ranges::none_of(tensors, &Tensor::requires_grad))
    return std::nullopt;
  const Outcome backward = trial.RunTested(c, kBackward);
  if (!backward.returned()) return std::nullopt;

  GradientCheck check(trial, c, Dense(backward.results.back()));
  size_t output = 0;
  for (size_t t = 0; t < tensors.size(); ++t) {
    if (!tensors[t]->requires_grad) continue;
    const Dense gradient(backward.results[output++]);
    const int64_t first = random.Between(0, gradient.numel() - 1);
    const int64_t probes =
        std::min<int64_t>(gradient.numel(), trial.thorough() ? 4 : 1);
    for (int64_t probe = 0; probe < probes; ++probe) {
      const Complex direction =
          IsComplex(gradient.dtype) && random.Chance(0.5) ? Complex(0, 1) : 1;
      const std::optional<Mismatch> mismatch = check.Probe(
          t, gradient, (first + probe) % gradient.numel(), direction);
      if (!mismatch) continue;
      Failure failure =
          trial.Fail(Property::kGradient, Symptom::kValues,
                     absl::StrCat("the gradient of ", c.TensorNames()[t],
                                  " differs from finite differences"));
      failure.run = {trial.TestedCall(c), kBackward};
      failure.expected = check.Cotangents(c.out);
      failure.output = output - 1;
      failure.mismatches = {*mismatch};
      return failure;
    }
  }
  return std::nullopt;
}

}  // namespace opsieve
