#include "properties/yardstick.h"

#include <algorithm>
#include <cmath>

namespace opsieve {
namespace {

DType AccumulatorOf(const Trial& trial, DType result) {
  const Accuracy& accuracy = trial.semantics().accuracy;
  const bool is_narrow = accuracy.narrow_intermediates ||
                         trial.subject().precision.narrow_intermediates ||
                         // Its products are made of float16 operators.
                         (result == DType::kComplex32 && accuracy.degree > 1);
  return is_narrow || Info(result).part == DType::kFloat64 ? result
                                                           : DType::kFloat32;
}

}  // namespace

Yardstick::Yardstick(const Trial& trial, DType dtype)
    : result(Info(dtype)), accumulator(Info(AccumulatorOf(trial, dtype))) {
  const Precision& precision = trial.subject().precision;
  relative = kRoundings * result.roundoff +
             2 * precision.ulps * accumulator.roundoff + precision.relative;
  absolute = result.tiny + precision.absolute +
             (dtype == DType::kFloat16 ? precision.half_absolute : 0);
  const Accuracy& accuracy = trial.semantics().accuracy;
  if (accuracy.terms) terms = std::max(accuracy.terms(trial.c()), 1.0);
  if (accuracy.kind == AccuracyClass::kAccumulated ||
      accuracy.kind == AccuracyClass::kSmooth) {
    relative += 2 * terms * accumulator.roundoff;
    absolute += terms * accumulator.tiny;
  }
  rounds_either_way_ = precision.rounds_either_way;
}

// Against a finite truth, an infinity counts as any value past the largest.
double Yardstick::Error(double got, double truth) const {
  if (got == truth || (std::isnan(got) && std::isnan(truth))) return 0;
  if (std::isnan(got) || !std::isfinite(truth)) return NAN;
  if (std::isinf(got) ||
      (rounds_either_way_ && std::abs(got) == result.largest &&
       std::abs(truth) > result.largest))
    return std::max(0.0, result.largest - (got > 0 ? truth : -truth));
  return std::abs(got - truth);
}

double Yardstick::Error(const Dense& got, const Dense& truth, int64_t i) const {
  const Complex have = got.Inexact(i);
  const Complex want = truth.Inexact(i);
  if (!IsComplex(got.dtype)) return Error(have.real(), want.real());
  // Which part of a complex infinity or NaN is which differs by formula.
  if (!IsFinite(have))
    return IsFinite(want) ? std::max(0.0, result.largest - Modulus(want)) : 0;
  return IsFinite(want) ? Modulus(have - want) : NAN;
}

std::vector<Suspect> Yardstick::Suspects(const Dense& got,
                                         const Dense& truth) const {
  std::vector<Suspect> suspects;
  const bool real = IsFloat(got.dtype) && IsFloat(truth.dtype);
  for (int64_t i = 0, count = got.numel(); i < count; ++i) {
    if (real && std::abs(got.parts[i] - truth.parts[i]) <
                    Base(std::abs(truth.parts[i])))
      continue;
    const double allowed = Base(truth.FiniteSize(i));
    if (!(Error(got, truth, i) <= allowed)) suspects.push_back({i, allowed});
  }
  return suspects;
}

}  // namespace opsieve
