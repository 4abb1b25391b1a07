#include "properties/coarse.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.h"
#include "core/transforms.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr int kPerturbations = 16;
constexpr double kMargin = 8;
// An unstable formula may lose more than any perturbation shows, in every
// layout.
constexpr double kShareLostToFormula = 0.05;
// A few products of such inputs neither overflow nor underflow.
constexpr double kSmallestTame = 1e-5;
constexpr double kLargestTame = 1e3;

double Size(Complex z) {
  return z.imag() == 0 ? std::abs(z.real()) : std::abs(z);
}

// NaN counts as infinite.
double LargestOf(const Dense& values) {
  double largest = 0;
  for (const double part : values.parts) {
    if (!std::isfinite(part)) return INFINITY;
    largest = std::max(largest, std::abs(part));
  }
  return largest;
}

double Distance(const Dense& a, const Dense& b, int64_t i) {
  const double distance = Size(a.Inexact(i) - b.Inexact(i));
  return std::isnan(distance) ? INFINITY : distance;
}

// The largest of the inexact inputs. Null unless all are finite and moderate.
std::optional<double> TameScale(const Case& c) {
  double largest = 0;
  for (const Tensor* tensor : c.tensors()) {
    if (!IsInexact(tensor->dtype)) continue;
    for (const Number& value : Elements(c, *tensor)) {
      const double size = Size(AsComplex(value));
      if (size != 0 && !(kSmallestTame <= size && size <= kLargestTame))
        return std::nullopt;
      largest = std::max(largest, size);
    }
  }
  return largest;
}

bool HasRepeats(const Case& c, const Tensor& tensor) {
  std::vector<double> values;
  for (const Number& value : Elements(c, tensor))
    values.push_back(AsDouble(value));
  std::erase_if(values, [](double x) { return std::isnan(x); });
  std::ranges::sort(values);
  return tensor.numel() > std::ssize(values) + 1 ||
         std::ranges::adjacent_find(values) != values.end();
}

// Equal values may be listed in any order, and equal indices written in any.
bool MayBreakTiesOtherwise(const Case& c, DType result) {
  return std::ranges::any_of(c.tensors(), [&](const Tensor* tensor) {
    return (tensor->is_index() || result == DType::kInt64 ||
            result == DType::kInt32) &&
           HasRepeats(c, *tensor);
  });
}

// Those are rounded to float32 first, in a way that no perturbation shows.
bool HasIntegerData(const Case& c) {
  return std::ranges::any_of(c.tensors(), [](const Tensor* tensor) {
    return kIntegers.contains(tensor->dtype) && !tensor->is_index();
  });
}

double CoarsestRoundoff(const Case& c, DType result) {
  double roundoff = Info(result).roundoff;
  for (const Tensor* tensor : c.tensors())
    roundoff = std::max(roundoff, Info(tensor->dtype).roundoff);
  return roundoff;
}

// Odd draws move zeros too, as the errors of a factorisation do.
Case Perturbed(const Case& exact, int draw, double step, double scale) {
  Random random(draw);
  return MapInexact(exact, [&](double x) {
    const bool up = draw < 4 ? draw < 2 : random.Chance(0.5);
    return x + (up ? step : -step) * (draw % 2 == 0 ? std::abs(x) : scale);
  });
}

}  // namespace

bool HasNoClass(const Trial& trial) {
  return trial.semantics().accuracy.kind == AccuracyClass::kEstimated &&
         trial.subject().signature == nullptr;
}

bool IsStatedLimit(Trial& trial) {
  static constexpr LazyRE2 kLimit = {
      "(?i)contiguous|stride|conjugat|negation|single memory location|"
      "storage|not (implemented|supported) for"};
  // This one comes from a view inside a kernel, which forgot to copy.
  static constexpr LazyRE2 kOversight = {"view size is not compatible"};
  const std::string& message = trial.tested().message;
  return HasNoClass(trial) && RE2::PartialMatch(message, *kLimit) &&
         (!trial.subject().reference->viewed.empty() ||
          !RE2::PartialMatch(message, *kOversight));
}

std::optional<Dense> ResultOf(const Outcome& outcome, size_t output,
                              const Dims& sizes) {
  if (!outcome.returned() || output >= outcome.results.size() ||
      outcome.results[output].sizes != sizes) {
    return std::nullopt;
  }
  return Dense(outcome.results[output]);
}

std::vector<Miss> FindGrossMisses(
    Trial& trial, const Dense& got, const Dense& plain,
    absl::FunctionRef<std::optional<Dense>(const Case*)> rerun) {
  const Case& c = trial.c();
  const double roundoff = CoarsestRoundoff(c, got.dtype);
  std::vector<int64_t> suspects = Differences(got, plain);
  const bool differs = !suspects.empty();
  const auto undecided = [&] {
    trial.inconclusive |= differs;
    return std::vector<Miss>();
  };
  // Halves may round between steps, so only float32 is held to float64 itself.
  bool held_to_truth = IsInexact(got.dtype) &&
                       roundoff == Info(DType::kFloat32).roundoff &&
                       !HasIntegerData(c);
  if (!differs && !held_to_truth) return {};
  const std::optional<double> scale = TameScale(c);
  if (!scale) return undecided();
  // Many kernels have no float64, and are then all that there is to go by.
  const std::optional<Dense> wide =
      roundoff == 0 ? std::nullopt : rerun(nullptr);
  const Dense& truth = wide ? *wide : plain;
  held_to_truth &= wide.has_value();
  if (std::isinf(LargestOf(truth) + LargestOf(plain))) return undecided();

  // Half of the digits of the largest value in sight.
  const Precision& precision = trial.subject().precision;
  const double step = kMargin * roundoff + precision.relative;
  double allowed =
      IsInexact(got.dtype)
          ? std::max(std::sqrt(step), differs ? 0 : kShareLostToFormula) *
                    std::max({LargestOf(truth), *scale, differs ? 0.0 : 1.0}) +
                Info(got.dtype).tiny + precision.absolute
          : 0;
  const auto allow_as_far_as = [&](const Dense& other) {
    for (int64_t i = 0, count = got.numel(); i < count; ++i)
      allowed = std::max(allowed, kMargin * Distance(other, truth, i));
  };
  const auto is_explained = [&] {
    std::erase_if(suspects, [&](int64_t i) {
      // Large integers differ by less than a double shows.
      return (allowed > 0 && Distance(got, truth, i) <= allowed) ||
             got.At(i) == truth.At(i);
    });
    return suspects.empty();
  };
  if (held_to_truth) {
    suspects.resize(got.numel());
    std::iota(suspects.begin(), suspects.end(), 0);
  } else {
    allow_as_far_as(plain);
  }
  if (is_explained()) return {};
  if (MayBreakTiesOtherwise(c, got.dtype)) return undecided();

  const Case exact = wide ? Widened(Plain(c)) : Plain(c);
  for (int draw = 0; draw < kPerturbations && roundoff > 0; ++draw) {
    const Case moved = Perturbed(exact, draw, step, *scale);
    const std::optional<Dense> other = rerun(&moved);
    // At the edge of what it takes, or where its sizes depend on the values.
    if (!other && draw % 2 == 0) return undecided();
    if (other) allow_as_far_as(*other);
    if (is_explained()) return undecided();
  }
  std::vector<Miss> misses;
  misses.reserve(suspects.size());
  for (const int64_t i : suspects) misses.push_back({i, truth.At(i), allowed});
  return misses;
}

}  // namespace opsieve
