// Operators that draw uniform and normal numbers.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "generators/arguments.h"
#include "generators/ops/distributions.h"
#include "generators/ops/factory_forms.h"

namespace opsieve {
namespace {

const Rule kEmptyIntegerRange("empty_randint_range", "RuntimeError",
                              "expects 'from' to be less than 'to'");
const Rule kHighOverflows("randint_high_overflows", "RuntimeError",
                          "to - 1 is out of bounds");
const Rule kReversedRange("reversed_uniform_range", "RuntimeError",
                          R"(expects to return a \[from, to\) range)");
const Rule kNegativeDeviation("negative_deviation", "RuntimeError",
                              "normal expects .*std >= 0.0");
const Rule kParameterSizes("normal_parameters_do_not_broadcast", "RuntimeError",
                           "must match the size of tensor");

constexpr DTypes kContinuous = kInexact | kComplexHalf;
constexpr DTypes kDiscrete = kReals | kBools;
// Ten deviations from any mean are then finite in float16.
constexpr double kLargestParameter = 1000;

// A complex number is two real ones.
Formula Parts(const Formula& x, DType dtype) {
  return IsComplex(dtype) ? Call("view_as_real", {x}) : x;
}

Draws Drawn(const Case& c) {
  const DType dtype = RequestedDType(c);
  return {Parts(Tested(), dtype),
          Product(RequestedSizes(c)) * (IsComplex(dtype) ? 2 : 1),
          Info(dtype).part};
}

// Whether numbers so spread out are far from all rounding to one.
bool Resolves(DType dtype, double spread, double size) {
  return spread > 16 * (Info(dtype).roundoff * size + Info(dtype).tiny);
}

Semantics Uniform() {
  return Randomly(
      [](const Case& c) {
        return IsUniform(Drawn(c), c.Get("from", 0.0), c.Get("to", 1.0));
      },
      [](const Case& c) {
        const double from = c.Get("from", 0.0);
        const double to = c.Get("to", 1.0);
        return Resolves(RequestedDType(c), to - from, std::max(-from, to))
                   ? Drawn(c).count
                   : 0;
      });
}

Semantics UniformInteger() {
  const auto low = [](const Case& c) { return c.Get<int64_t>("low", 0); };
  const auto high = [](const Case& c) { return c.Get<int64_t>("high", 1); };
  return Randomly(
      [=](const Case& c) {
        return IsUniformInteger(Drawn(c), low(c), high(c));
      },
      [=](const Case& c) { return low(c) < high(c) - 1 ? Drawn(c).count : 0; });
}

std::vector<Invariant> NormalInvariants(const Case& c) {
  const auto* means = c.Find<Tensor>("mean");
  const Formula mean =
      means ? Parts(Arg("mean"), means->dtype) : c.Get("mean", 0.0);
  const Formula deviation = c.Find("std") ? Arg("std") : 1.0;
  // The two parts of a complex number share its variance.
  const double share = IsComplex(RequestedDType(c)) ? std::numbers::sqrt2 : 1;
  return IsNormal(Drawn(c), mean, deviation / share);
}

double NormalEntropy(const Case& c) {
  double size = 0;
  for (const Number& mean : ValuesOf(c, "mean", 0))
    size = std::max(size, std::abs(AsComplex(mean)));
  const std::vector<Number> deviations = ValuesOf(c, "std", 1);
  if (deviations.empty()) return 0;
  const int64_t resolved = std::ranges::count_if(deviations, [&](Number d) {
    return Resolves(RequestedDType(c), AsDouble(d), size);
  });
  const int64_t repeats = Drawn(c).count / std::ssize(deviations);
  return static_cast<double>(resolved * repeats);
}

void LowAndHigh(Gen& g, bool has_low) {
  const DType dtype = RequestedDType(g.made());
  Interval allowed = WholeNumbers(dtype);
  // The span and the bound past the last number must be int64s too.
  allowed = allowed & Interval{INT64_MIN / 2, INT64_MAX / 2 - 1};
  const Interval drawn =
      g.Flip("wide", 0.25) ? allowed : allowed & Interval{-20, 20};
  const int64_t low = has_low ? g.IntArg("low", drawn.low, drawn.high) : 0;
  const bool narrow = kIntegers.contains(dtype) && dtype != DType::kInt64;
  if (g.Breaks(kEmptyIntegerRange)) {
    g.Set("high", low);
  } else if (narrow && g.Breaks(kHighOverflows)) {
    g.Set("high", allowed.high + 2);
  } else {
    g.IntArg("high", low + 1, drawn.high + 1, low + 2);
  }
}

void DefineRandint(std::string_view name, FactoryForm form, bool has_low) {
  const auto generate = [=](Gen& g) {
    form(g, kDiscrete);
    LowAndHigh(g, has_low);
  };
  Define(name, kDiscrete, generate, UniformInteger());
}

void UniformBetween(Gen& g) {
  const int64_t numel = g.Input("self", g.Shape("self")).numel();
  const double from = g.RealArg("from", -10, 10);
  if (numel > 0 && g.Breaks(kReversedRange)) {
    g.Set("to", from - 1);
  } else {
    g.RealArg("to", from, 20, from + 1);
  }
}

void MeanArg(Gen& g) {
  // What a real mean does to imaginary parts is not documented.
  const double largest = IsComplex(g.dtype()) ? 0 : 10;
  g.RealArg("mean", -largest, largest);
}

void DeviationArg(Gen& g) {
  if (g.Breaks(kNegativeDeviation)) {
    g.Set("std", -1.0);
  } else {
    g.RealArg("std", 0, 10, 1);
  }
}

void Means(Gen& g, const Dims& sizes) {
  g.Input("mean", sizes,
          {.range = Range{-kLargestParameter, kLargestParameter}});
}

void Deviations(Gen& g, const Dims& sizes) {
  const bool negative = Product(sizes) > 0 && g.Breaks(kNegativeDeviation);
  g.Input("std", sizes,
          {.range = negative ? Range{-2, -1} : Range{0, kLargestParameter}});
}

void NormalOfMeans(Gen& g) {
  Means(g, g.Shape("mean"));
  DeviationArg(g);
}

void NormalOfDeviations(Gen& g) {
  MeanArg(g);
  Deviations(g, g.Shape("std"));
}

void NormalOfTensors(Gen& g) {
  const Dims full = g.Shape("mean");
  const Dims sizes = BroadcastFrom(g, "mean", full);
  Means(g, sizes);
  Deviations(g, HasSizeOtherThanOne(sizes) && g.Breaks(kParameterSizes)
                    ? Unbroadcastable(g, sizes)
                    : BroadcastFrom(g, "std", full));
}

void NormalOfNumbers(Gen& g) {
  MeanArg(g);
  DeviationArg(g);
  FromSize(g, kContinuous);
}

void NormalLike(Gen& g, bool mutated) {
  g.Input("self", g.Shape("self"), {.mutated = mutated});
  MeanArg(g);
  DeviationArg(g);
}

void Randperm(Gen& g) {
  g.Set("n", g.Size("n", 0, std::min(WholeNumbers(g.dtype()).high, kMaxSize)));
  g.Set("dtype", g.dtype());
}

Semantics Permutation() {
  return Randomly(
      [](const Case&) -> std::vector<Invariant> {
        return {{"every number below n occurs once",
                 Call("eq.Tensor",
                      {Call("sort", {Tested()}), Call("arange", {Arg("n")})})}};
      },
      // There are more than 2^(n - 1) orders.
      [](const Case& c) { return c.Get<int64_t>("n", 0) - 1; });
}

const Family kRandomFamily([] {
  const auto sized = [](Gen& g) { FromSize(g, kContinuous); };
  const auto like = [](Gen& g) { FromLike(g, kContinuous); };
  Define("rand", kContinuous, sized, Uniform());
  Define("rand_like", kContinuous, like, Uniform());
  Define("uniform", kContinuous, UniformBetween, Uniform());

  DefineRandint("randint", FromSize, false);
  DefineRandint("randint.low", FromSize, true);
  DefineRandint("randint_like", FromLike, false);
  DefineRandint("randint_like.low_dtype", FromLike, true);
  Define("randperm", kReals, Randperm, Permutation());

  const Semantics normal = Randomly(NormalInvariants, NormalEntropy);
  Define("randn", kContinuous, sized, normal);
  Define("randn_like", kContinuous, like, normal);
  Define("normal.Tensor_float", kContinuous, NormalOfMeans, normal);
  Define("normal.float_Tensor", kFloats, NormalOfDeviations, normal);
  Define("normal.Tensor_Tensor", kFloats, NormalOfTensors, normal);
  Define("normal.float_float", kContinuous, NormalOfNumbers, normal);
  Define(
      "normal_functional", kContinuous, [](Gen& g) { NormalLike(g, false); },
      normal);
  Define("normal_", kContinuous, [](Gen& g) { NormalLike(g, true); }, normal);
});

}  // namespace
}  // namespace opsieve
