#include "properties/coarse.h"

#include <algorithm>
#include <cmath>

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
  const double distance = Modulus(a.Inexact(i) - b.Inexact(i));
  return std::isnan(distance) ? INFINITY : distance;
}

double Distance(const Dense& a, const Dense& b) {
  double largest = 0;
  for (int64_t i = 0, count = a.numel(); i < count; ++i)
    largest = std::max(largest, Distance(a, b, i));
  return largest;
}

std::vector<Miss> MissesOf(const Dense& got, const Dense& truth,
                           double allowed) {
  std::vector<Miss> misses;
  for (const int64_t i : Differences(got, truth)) {
    // Large integers differ by less than a double shows.
    if (allowed == 0 || Distance(got, truth, i) > allowed)
      misses.push_back({i, truth.At(i), allowed});
  }
  return misses;
}

// Whether each has a 0 where the other has not.
bool ZerosDiffer(const Dense& a, const Dense& b) {
  bool in_a = false;
  bool in_b = false;
  for (const int64_t i : Differences(a, b)) {
    in_a |= Modulus(a.Inexact(i)) == 0;
    in_b |= Modulus(b.Inexact(i)) == 0;
  }
  return in_a && in_b;
}

// The largest of the inexact inputs. Null unless all are finite and moderate.
std::optional<double> TameScale(const Case& c) {
  double largest = 0;
  for (const Tensor* tensor : c.tensors()) {
    if (!IsInexact(tensor->dtype)) continue;
    for (const Number& value : Elements(c, *tensor)) {
      const double size = Modulus(AsComplex(value));
      const bool is_tame =
          size == 0 || (kSmallestTame <= size && size <= kLargestTame);
      if (!is_tame) return std::nullopt;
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
         !trial.subject().signature;
}

bool IsStatedLimit(Trial& trial) {
  static constexpr LazyRE2 kLimit = {
      "(?i)contiguous|stride|conjugat|negation|single memory location|"
      "storage|not (implemented|supported) for"};
  // This one comes from a view inside a kernel, which forgot to copy.
  static constexpr LazyRE2 kOversight = {"view size is not compatible"};
  const std::string& message = trial.tested().message;
  if (!HasNoClass(trial)) return false;
  if (RE2::PartialMatch(message, *kOversight))
    return !trial.subject().reference->viewed.empty();
  return trial.subject().is_sibling() || RE2::PartialMatch(message, *kLimit);
}

std::vector<Miss> FindGrossMisses(Trial& trial, const Dense& got,
                                  const Dense& plain, bool is_stable,
                                  Rerun rerun) {
  const Case& c = trial.c();
  const double roundoff = CoarsestRoundoff(c, got.dtype);
  const bool differs = !Differences(got, plain).empty();
  const auto undecided = [&] {
    trial.inconclusive |= differs;
    return std::vector<Miss>();
  };
  // Halves may round between steps, so only float32 is held to float64 itself.
  const bool held_to_truth = is_stable && IsInexact(got.dtype) &&
                             roundoff == Info(DType::kFloat32).roundoff &&
                             !HasIntegerData(c);
  if (!differs && !held_to_truth) return {};
  const std::optional<double> scale = TameScale(c);
  if (!scale) return undecided();
  // Many kernels have no float64, and are then all that there is to go by.
  const std::optional<Dense> wide =
      roundoff == 0 ? std::nullopt : rerun(nullptr);
  const Dense& truth = wide ? *wide : plain;
  if (std::isinf(LargestOf(truth) + LargestOf(plain))) return undecided();

  const Precision& precision = trial.subject().precision;
  const double step = kMargin * roundoff + precision.relative;
  const double largest = std::max(LargestOf(truth), *scale);
  double allowed = kMargin * Distance(plain, truth);
  if (held_to_truth)
    allowed = std::min(allowed, kShareLostToFormula * std::max(largest, 1.0));
  if (IsInexact(got.dtype)) {
    // Half of the digits of the largest value in sight.
    allowed +=
        std::sqrt(step) * largest + Info(got.dtype).tiny + precision.absolute;
  }
  if (MissesOf(got, truth, allowed).empty()) return {};
  if (MayBreakTiesOtherwise(c, got.dtype)) return undecided();

  const Case exact = wide ? Widened(Plain(c)) : Plain(c);
  double moved_by = 0;
  for (int draw = 0; draw < kPerturbations && roundoff > 0; ++draw) {
    const Case moved = Perturbed(exact, draw, step, *scale);
    const std::optional<Dense> other = rerun(&moved);
    // At the edge of what it takes, or where its sizes depend on the values.
    if (!other && draw % 2 == 0) return undecided();
    if (other) moved_by = std::max(moved_by, Distance(*other, truth));
    if (kMargin * moved_by >= Distance(got, truth) && moved_by > 0)
      return undecided();
  }
  // A value may fall in the next bin, at an edge that moves with the inputs.
  if (!differs && (moved_by == 0 || ZerosDiffer(got, truth)))
    return undecided();
  return MissesOf(got, truth, std::max(allowed, kMargin * moved_by));
}

}  // namespace opsieve
