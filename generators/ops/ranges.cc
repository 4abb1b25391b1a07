// Evenly spaced numbers.

#include <algorithm>
#include <cmath>

#include "generators/declarations.h"
#include "generators/ops/factory_forms.h"

namespace opsieve {
namespace {

const Rule kZeroStep("zero_arange_step", "RuntimeError",
                     "step must be nonzero");
const Rule kStepsAway("arange_steps_away_from_end", "RuntimeError",
                      "inconsistent with step sign");
const Rule kEndless("endless_arange", "RuntimeError", "unsupported range");
const Rule kNegativeSteps("negative_linspace_steps", "RuntimeError",
                          "number of steps must be non-negative");
const Rule kComplexEnd("complex_end_for_real_linspace", "RuntimeError",
                       "can't be safely cast to passed dtype");

// The numbers that arange may count through.
Interval Countable(const Gen& g) {
  if (g.dtype() == DType::kFloat16) return {-60'000, 60'000};
  // An out tensor may have another dtype, and be counted for in doubles.
  const int bits = IsFloat(g.dtype()) ? 30 : g.form() == Form::kOut ? 52 : 61;
  const Interval wide = {-(int64_t{1} << bits), int64_t{1} << bits};
  return IsFloat(g.dtype()) ? wide : WholeNumbers(g.dtype()) & wide;
}

// An out tensor that has the right number of elements keeps its shape, by
// design, so one of another shape must not be empty like the result.
int64_t Count(Gen& g, std::string_view name, int64_t most = kMaxSize) {
  return g.Size(name, g.form() == Form::kOut ? 1 : 0, most);
}

// Counts in units of 1, 1/4 or 1/10, so that the length is known exactly.
void Arange(Gen& g, bool has_start, bool has_step) {
  const bool whole = !IsFloat(g.dtype()) || !g.Flip("fractional");
  const int64_t unit = whole ? 1 : g.OneOf<int64_t>("parts", {1, 4, 10});
  const auto number = [&](int64_t units) {
    return whole ? Number(units) : static_cast<double>(units) / unit;
  };
  const Interval all = Countable(g);
  const Interval starts = !has_start           ? Interval{0, 0}
                          : g.Flip("far", 0.1) ? all
                                               : all & Interval{-20, 20};
  const int64_t start = g.Int("first", starts.low, starts.high);
  const int64_t stride = has_step ? g.Int("stride", 1, 12, 1) : unit;
  const int64_t sign = has_step && g.Flip("descending", 0.4) ? -1 : 1;
  const int64_t room = sign > 0 ? all.high - start : start - all.low;
  const int64_t count =
      Count(g, "count", std::min(room / stride + 1, kMaxSize));
  const int64_t short_by = count > 0 ? g.Int("short by", 0, stride - 1) : 0;
  Number end = number(start + sign * (count * stride - short_by));
  // An end that is a rounded multiple of the step leaves the length open.
  if (unit == 10 && count > 0) end = AsDouble(end) + sign * -0.05;
  if (g.Breaks(kStepsAway)) end = number(start - sign * stride);
  if (!whole && g.Breaks(kEndless)) end = sign * double{INFINITY};
  if (has_start) g.Set("start", number(start));
  g.Set("end", end);
  if (has_step) g.Set("step", number(g.Breaks(kZeroStep) ? 0 : sign * stride));
  DTypeArg(g, whole ? DType::kInt64 : DType::kFloat32);
}

void Linspace(Gen& g) {
  const int64_t steps = Count(g, "steps");
  const Number start = g.ScalarArg("start", g.dtype(), 0);
  const Number end = steps > 1 && IsFloat(g.dtype()) && g.Breaks(kComplexEnd)
                         ? g.Set("end", Complex(1, 1))
                         : g.ScalarArg("end", g.dtype());
  g.Set("steps", g.Breaks(kNegativeSteps) ? -1 : steps);
  if (!g.valid()) {
    g.Set("dtype", g.dtype());
    return;
  }
  const bool complex = std::holds_alternative<Complex>(start) ||
                       std::holds_alternative<Complex>(end);
  DTypeArg(g, complex ? DType::kComplex64 : DType::kFloat32);
}

// Every element is a sum of numbers as large as the ends.
Accuracy BetweenEnds() {
  Accuracy accuracy = SumOfProducts(1);
  accuracy.magnitude = [](const ScaleInputs& in) {
    return Abs(Arg("end")) + (in.c.Find("start") ? Abs(Arg("start")) : 0.0);
  };
  accuracy.combines_infinities = true;
  return accuracy;
}

// A point that is nearly whole may be truncated to either side.
std::vector<Invariant> NearTruePoints(const Case& c) {
  if (IsInexact(RequestedDType(c))) return {};
  const Formula points = Call(
      "linspace", {Arg("start"), Arg("end"), Arg("steps"), DType::kFloat64});
  const Formula slack = (Abs(Arg("start") * 1.0) + Abs(Arg("end") * 1.0)) *
                        (8 * Info(DType::kFloat32).roundoff);
  return {{"each integer is next to its point",
           Call("le.Tensor", {Abs(Tested() - points), slack + 1.0})}};
}

const Family kRangesFamily([] {
  const Semantics counted = {.accuracy = BetweenEnds()};
  Define("arange", kReals, [](Gen& g) { Arange(g, false, false); }, counted);
  Define(
      "arange.start", kReals, [](Gen& g) { Arange(g, true, false); }, counted);
  Define(
      "arange.start_step", kReals, [](Gen& g) { Arange(g, true, true); },
      counted);
  Define("linspace", kNumbers, Linspace,
         {.accuracy = BetweenEnds(),
          .compare =
              [](const Case& c, size_t) {
                return IsInexact(RequestedDType(c)) ? Compare::kValues
                                                    : Compare::kShape;
              },
          .invariants = NearTruePoints});
});

}  // namespace
}  // namespace opsieve
