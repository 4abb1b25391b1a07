#include "generators/ops/distributions.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/transforms.h"

namespace opsieve {
namespace {

constexpr double kFalseAlarm = 1e-16;

Formula AtMost(const Formula& a, const Formula& b) {
  return Call("le.Tensor", {a, b});
}
Formula Both(const Formula& a, const Formula& b) {
  return Call("logical_and", {a, b});
}
Formula CastTo(DType dtype, const Formula& x) {
  return Call("to.dtype", {x, dtype});
}
Formula Mean(const Formula& x) { return Call("mean", {x}); }

// How far a mean of `count` independent terms, each in an interval of length 1,
// may stray (Hoeffding). So far may an empirical distribution function, at all
// points at once (Dvoretzky, Kiefer and Wolfowitz, with Massart's constant).
double Stray(int64_t count) {
  return std::sqrt(std::log(2 / kFalseAlarm) /
                   (2 * static_cast<double>(count)));
}

// The uniform numbers behind a sample may have as few digits as its dtype, and
// those of float32 in any case.
double Coarseness(DType dtype) {
  return 4 * std::max(Info(dtype).roundoff, Info(DType::kFloat32).roundoff);
}

// Adds that the sample follows a distribution. A value that is rounded or
// discrete stands for a range of quantiles, from `least` to `most`.
void AddFit(std::string description, const Formula& least, const Formula& most,
            int64_t count, double slack, std::vector<Invariant>& invariants) {
  // Small samples could hardly fail, and sorting them would only cost time.
  if (count == 0 || Stray(count) > 0.5) return;
  const auto sorted = [](const Formula& x) {
    return Call("sort", {Call("reshape", {x, Dims{-1}})});
  };
  const Formula ranks = Call("arange", {count, DType::kFloat64});
  const auto n = static_cast<double>(count);
  const double allowed = Stray(count) + slack;
  invariants.push_back(
      {std::move(description),
       Both(AtMost(sorted(least), ranks / n + allowed),
            AtMost((ranks + 1.0) / n - allowed, sorted(most)))});
}

}  // namespace

Semantics Randomly(
    std::function<std::vector<Invariant>(const Case&)> invariants,
    std::function<double(const Case&)> entropy) {
  return {.compare = [](const Case&, size_t) { return Compare::kShape; },
          .invariants = std::move(invariants),
          .entropy = std::move(entropy)};
}

std::vector<Number> ValuesOf(const Case& c, std::string_view name,
                             double fallback) {
  if (const auto* tensor = c.Find<Tensor>(name)) return Elements(c, *tensor);
  return {c.Get(name, fallback)};
}

std::vector<Invariant> IsUniform(const Draws& sample, double low, double high) {
  const auto& [x, count, dtype] = sample;
  const auto rounded = [&](double bound) {
    return AsDouble(Cast(bound, sample.dtype));
  };
  // The bounds may be rounded first, and then they may meet.
  const double least = std::min(low, rounded(low));
  const double most = std::max(high, rounded(high));
  const char* below = rounded(low) < rounded(high) ? "lt.Scalar" : "le.Scalar";
  std::vector<Invariant> invariants = {
      {"every value is in the half-open range",
       Both(AtMost(least, x), Call(below, {x, most}))}};
  if (low == high) return invariants;
  // A value that rounds up to `high` may be replaced by any other.
  const double grid =
      4 * Info(dtype).roundoff * std::max(-low, high) / (high - low);
  const Formula quantiles = (x - low) / (high - low);
  AddFit("the values are uniformly distributed", quantiles, quantiles, count,
         grid + Coarseness(dtype), invariants);
  return invariants;
}

std::vector<Invariant> IsUniformInteger(const Draws& sample, int64_t low,
                                        int64_t high) {
  const Formula x = CastTo(DType::kInt64, sample.values);
  std::vector<Invariant> invariants = {
      {"every value is a whole number in the half-open range",
       Both(Call("eq.Tensor", {x, sample.values}),
            Both(AtMost(low, x), Call("lt.Scalar", {x, high})))}};
  const auto span = static_cast<double>(static_cast<uint64_t>(high) - low);
  // The remainder of a random word favours small numbers. ATen accepts that for
  // spans of up to a sixteenth of a 32-bit word.
  const double skew = std::min(span / 0x1p32, 1.0 / 16) / 4;
  const Formula below = CastTo(DType::kFloat64, x - low);
  AddFit("the integers are uniformly distributed", below / span,
         (below + 1.0) / span, sample.count, skew, invariants);
  return invariants;
}

std::vector<Invariant> IsNormal(const Draws& sample, const Formula& mean,
                                const Formula& deviation) {
  const auto& [x, count, dtype] = sample;
  const Formula grid =
      (Abs(x) + Abs(mean)) * (4 * Info(dtype).roundoff) + Info(dtype).tiny;
  // The Gaussian tail bound, for all values together.
  const double farthest = std::sqrt(
      2 * std::log(2 * (static_cast<double>(count) + 1) / kFalseAlarm));
  std::vector<Invariant> invariants = {
      {"no value is absurdly far from its mean",
       Both(Call("isfinite", {x}),
            AtMost(Abs(x - mean), deviation * farthest + grid))}};
  const auto quantile = [&](const Formula& value) {
    return Call("special_ndtr", {(value - mean) / Abs(deviation)});
  };
  AddFit("the values are normally distributed", quantile(x - grid),
         quantile(x + grid), count, Coarseness(dtype), invariants);
  return invariants;
}

std::vector<Invariant> IsBernoulli(const Draws& sample, const Formula& p) {
  const Formula x = CastTo(DType::kFloat64, sample.values);
  const Formula surprise = x - p;
  std::vector<Invariant> invariants = {
      {"every outcome is 0 or 1", Call("eq.Scalar", {x * (x - 1.0), 0.0})},
      {"no outcome is impossible",
       Call("logical_or", {Call("eq.Tensor", {x, p}),
                           Call("ne.Scalar", {p * (1.0 - p), 0.0})})}};
  if (sample.count == 0 || Stray(sample.count) > 1) return invariants;
  const double allowed = Stray(sample.count) + Coarseness(sample.dtype);
  invariants.push_back({"ones are as frequent as their probability",
                        AtMost(Abs(Mean(surprise)), allowed)});
  invariants.push_back(
      {"each outcome follows its own probability",
       AtMost(Abs(Mean(surprise * (p * 2.0 - 1.0))), allowed)});
  return invariants;
}

}  // namespace opsieve
