#include "properties/estimate.h"

#include <algorithm>

#include "backends/reference_steps.h"
#include "properties/readings.h"

namespace opsieve {
namespace {

// Whether some result is too large for its dtype. A kernel may go on from the
// infinity that it stored.
bool OverflowsResult(Trial& trial) {
  const auto& narrow = trial.tested().results;
  const auto& wide = trial.wide().results;
  for (size_t i = 0; i < std::min(narrow.size(), wide.size()); ++i) {
    const DTypeInfo& info = Info(narrow[i].dtype);
    const auto overflows = [&](double x) {
      return std::isfinite(x) &&
             std::abs(x) > info.largest * (1 - 8 * info.roundoff);
    };
    if (IsInexact(narrow[i].dtype) &&
        std::ranges::any_of(Dense(wide[i]).parts, overflows))
      return true;
  }
  return false;
}

class Estimate {
 public:
  // `results` is the number of elements in the result that is being judged.
  Estimate(Trial& trial, int64_t results);

  // The reference in float64, with errors at every step.
  Outcome Jittered(int draw, double scale = 1);

  // Whether a right kernel may overflow or underflow on the way.
  bool out_of_range() const { return out_of_range_; }
  // Whether float64 has room for errors far smaller than the kernel's.
  bool can_scale_down() const { return jitter_.sum_roundoff > 0x1p-30; }
  bool meets_non_finite() const { return steps_.non_finite; }

 private:
  Trial& trial_;
  Steps steps_;
  Jitter jitter_;
  bool out_of_range_ = false;
};

Estimate::Estimate(Trial& trial, int64_t results) : trial_(trial) {
  {
    const StepWatch watch;
    trial.RunReference(trial.exact(), /*wide=*/true);
    steps_ = watch.steps;
  }
  DTypes dtypes = steps_.casts;
  for (const Array& result : trial.tested().results)
    dtypes.insert(result.dtype);
  for (const Tensor* tensor : trial.c().tensors()) {
    dtypes.insert(tensor->dtype);
    int64_t terms = tensor->numel() / results;
    for (const int64_t size : tensor->sizes) terms = std::max(terms, size);
    jitter_.input_terms =
        std::max(jitter_.input_terms, static_cast<double>(terms));
  }
  const Precision& precision = trial.subject().precision;
  for (const DType dtype : dtypes.values()) {
    const DTypeInfo& info = Info(dtype);
    jitter_.roundoff = std::max(jitter_.roundoff, info.roundoff);
    jitter_.tiny = std::max(jitter_.tiny, info.tiny);
    jitter_.underflow = std::max(
        jitter_.underflow,
        info.tiny * (precision.flushes_subnormals ? 1 : info.roundoff));
  }
  const DTypeInfo& sums =
      Info(jitter_.roundoff > Info(DType::kFloat64).roundoff ? DType::kFloat32
                                                             : DType::kFloat64);
  jitter_.roundoff += precision.relative;
  jitter_.sum_roundoff = sums.roundoff;
  jitter_.terms = steps_.terms;
  // Inside one ATen call, or in another formula, inputs may be squared.
  const InputRange inputs = RangeOfInputs(trial.exact());
  const double margin = 16 * jitter_.input_terms;
  out_of_range_ =
      margin * std::max(steps_.largest, inputs.largest * inputs.largest) >
          sums.largest ||
      std::min(steps_.smallest, inputs.smallest * inputs.smallest) <
          0x1p16 * sums.tiny ||
      OverflowsResult(trial);
}

Outcome Estimate::Jittered(int draw, double scale) {
  jitter_.scale = scale;
  jitter_.draw = draw;
  const StepWatch watch(jitter_);
  return trial_.RunReference(trial_.exact(), /*wide=*/true);
}

}  // namespace

std::vector<Miss> MissesBeyondEstimate(Trial& trial, size_t output,
                                       const Dense& got, const Dense& truth,
                                       std::vector<Suspect> suspects) {
  const Yardstick yardstick(trial, got.dtype);
  // Integers move by whole steps, so there a change is no mere sample.
  const double margin = IsInexact(got.dtype) ? 4 : 1;
  std::vector<bool> unbounded(got.numel());
  const auto allow_as_far_as = [&](const Outcome& outcome) {
    const std::optional<Dense> other = ResultOf(outcome, output, got.sizes);
    std::erase_if(suspects, [&](Suspect& s) {
      if (!other) return false;
      const int64_t i = s.position;
      const double change = Modulus(other->Inexact(i) - truth.Inexact(i));
      if (std::isfinite(change)) {
        s.allowed = std::max(
            s.allowed, yardstick.Base(truth.FiniteSize(i)) + margin * change);
      }
      // Where not one digit stays, some other formula may give anything.
      if (!(change <= truth.FiniteSize(i))) unbounded[i] = true;
      return yardstick.Error(got, truth, i) <= s.allowed;
    });
  };
  // No kernel is held to more than its reference does at the same dtypes.
  allow_as_far_as(trial.native());
  if (suspects.empty()) return {};
  Estimate estimate(trial, got.numel());
  for (int draw = 0; draw < kMostDraws && !suspects.empty(); ++draw)
    allow_as_far_as(estimate.Jittered(draw));
  // Normalising caps the change that an error makes, but may not cap it in a
  // kernel that scales first and subtracts later. Tiny errors show its slope.
  constexpr double kTiny = 0x1p-20;
  for (int draw = 4; draw < 8 && !suspects.empty() && estimate.can_scale_down();
       ++draw) {
    const std::optional<Dense> other =
        ResultOf(estimate.Jittered(draw, kTiny), output, got.sizes);
    for (const Suspect& s : suspects) {
      if (other && Modulus(other->Inexact(s.position) -
                           truth.Inexact(s.position)) > 4 * kTiny * s.allowed)
        unbounded[s.position] = true;
    }
  }
  std::vector<Miss> misses;
  for (const Suspect& s : suspects) {
    if (unbounded[s.position] || estimate.out_of_range() ||
        (estimate.meets_non_finite() && !IsFinite(got.Inexact(s.position)))) {
      trial.inconclusive = true;
    } else {
      misses.push_back({s.position, truth.At(s.position), s.allowed});
    }
  }
  return misses;
}

}  // namespace opsieve
