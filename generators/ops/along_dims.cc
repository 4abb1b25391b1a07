// Arithmetic between the neighbours along a dim, or between two tensors' lines.

#include <algorithm>
#include <cmath>
#include <utility>

#include "generators/ops/movement.h"

namespace opsieve {
namespace {

const Rule kNegativeDiffOrder("diff_order_negative", "RuntimeError",
                              "order must be non-negative");
const Rule kOddHalves("glu_of_odd_length", "RuntimeError",
                      "Halving dimension must be even");
const Rule kCrossLength("cross_length_is_not_three", "RuntimeError",
                        "must have length 3");
const Rule kSamplePoints("sample_point_count_differs", "RuntimeError",
                         "one `x` value for each sample point");
const Rule kContractedSizes("contracted_sizes_differ", "RuntimeError",
                            "contracted dimensions need to match");

// These are made of whole operators, each of which rounds to the dtype.
Accuracy Composite(int degree, Terms terms, Magnitude magnitude = nullptr) {
  return Stepwise(
      SumOfProducts(degree, std::move(terms), std::move(magnitude)));
}

void Diff(Gen& g) {
  const Dims sizes = SelfArg(g, {.min_rank = 1});
  const int64_t dim = DimArg(g, "dim", std::ssize(sizes));
  // Order 0 makes a copy, with no look at the dim.
  g.Set("n", g.Breaks(kNegativeDiffOrder) ? -1 : g.Int("n", !g.valid(), 3, 1));
  for (const char* end : {"prepend", "append"}) {
    if (g.Given(end, 0.3))
      g.Input(end, WithLength(sizes, dim, g.Int("extra", 0, 3, 1)));
  }
}

// Each round at most doubles the largest value.
Accuracy OfDiff() {
  const auto magnitude = [](const ScaleInputs& in) {
    Formula largest = 0.0;
    for (const char* name : {"self", "prepend", "append"}) {
      const Tensor* part = in.c.Find<Tensor>(name);
      if (part == nullptr || part->numel() == 0) continue;
      largest = Call("amax", {Abs(Arg(name)),
                              Dims{in.c.Get<int64_t>("dim", -1)}, true}) +
                largest;
    }
    return largest * std::exp2(in.c.Get<int64_t>("n", 1));
  };
  return Composite(
      1, [](const Case& c) { return c.Get<int64_t>("n", 1); }, magnitude);
}

void Glu(Gen& g) {
  Dims sizes = g.Shape("self", {.min_rank = 1});
  int64_t& length = sizes[DimArg(g, "dim", std::ssize(sizes))];
  length = 2 * length + g.Breaks(kOddHalves);
  g.Input("self", sizes);
}

// The gate may underflow, and the first half scales what is lost.
Formula GatedUnderflow(const ScaleInputs& in) {
  const bool wide = in.roundoff < Info(DType::kFloat32).roundoff;
  const double tiny = Info(wide ? DType::kFloat64 : DType::kFloat32).tiny;
  const Formula first = Call(
      "narrow", {Arg("self"), Arg("dim"), int64_t{0}, ReducedCount(in.c) / 2});
  return Abs(first) * (tiny / in.roundoff);
}

// Sets "dim" and two tensors, which broadcast in all other dims.
void LinePair(Gen& g, std::string_view first, std::string_view second,
              std::optional<int64_t> length = std::nullopt) {
  Dims full = g.Shape(first, {.min_rank = 1});
  const int64_t dim = DimArg(g, "dim", std::ssize(full));
  for (const std::string_view name : {first, second}) {
    Dims sizes = BroadcastFrom(g, name, full);
    sizes.insert(sizes.begin(), full.size() - sizes.size(), 1);
    g.Input(name, WithLength(sizes, dim, length.value_or(full[dim])));
  }
}

void Cross(Gen& g) {
  LinePair(g, "self", "other", g.Breaks(kCrossLength) ? 2 : 3);
}

Formula LineSum(std::string_view name, const Case& c) {
  return Call("sum.dim_IntList",
              {Abs(Arg(name)), Dims{c.Get<int64_t>("dim", -1)}, true});
}

Terms LengthAlongDim(std::string tensor) {
  return [tensor = std::move(tensor)](const Case& c) {
    return ReducedCount(c, tensor) + 2;
  };
}

void Tensordot(Gen& g) {
  const Dims sizes = SelfArg(g, {.max_rank = 4});
  Dims own = DrawDims(g, "dims_self", std::ssize(sizes));
  if (sizes.empty()) own.clear();
  Dims other = g.Shape("other", {.max_rank = 2});
  Dims theirs;
  for (int64_t& dim : own) {
    const int64_t place = g.Int("place", 0, std::ssize(other));
    // A size of 1 would broadcast.
    const bool differs = sizes[dim] > 1 && g.Breaks(kContractedSizes);
    other.insert(other.begin() + place, sizes[dim] + differs);
    for (int64_t& earlier : theirs) earlier += earlier >= place;
    theirs.push_back(place);
    dim = SpellDim(g, dim, std::ssize(sizes));
  }
  for (int64_t& dim : theirs) dim = SpellDim(g, dim, std::ssize(other));
  g.Input("other", other);
  g.Set("dims_self", own);
  g.Set("dims_other", theirs);
}

// Sets "y" and "dim", and returns the sizes of y and the dim.
std::pair<Dims, int64_t> Samples(Gen& g) {
  Dims sizes = g.Shape("y", {.min_rank = 1});
  const int64_t dim = DimArg(g, "dim", std::ssize(sizes));
  sizes[dim] = std::max<int64_t>(sizes[dim], 1);
  g.Input("y", sizes);
  return {sizes, dim};
}

void EvenlySpaced(Gen& g) {
  Samples(g);
  g.RealArg("dx", -2, 4, 1);
}

void SpacedByX(Gen& g) {
  const auto [sizes, dim] = Samples(g);
  g.Input("x", g.Flip("same points", 0.5)
                   ? Dims{sizes[dim] + g.Breaks(kSamplePoints)}
                   : sizes);
}

// No step is wider than twice the largest x.
Accuracy OfAreas(const std::string& op) {
  return Composite(2, LengthAlongDim("y"), [op](const ScaleInputs& in) {
    const int64_t dim = in.c.Get<int64_t>("dim", -1);
    const Formula width =
        in.c.Find("x") ? Call("max", {Abs(Arg("x"))}) * 2.0 : Abs(Arg("dx"));
    return Call(op + ".dx", {Abs(Arg("y")), 1.0, dim}) * width;
  });
}

const Family kAlongDimsFamily([] {
  Define("diff", kAllDTypes, Diff, {.accuracy = OfDiff()});
  Accuracy gated = Smooth(1, GatedUnderflow);
  gated.combines_infinities = true;  // With a gate that underflows to 0.
  Define("glu", kFloats, Glu, {.accuracy = gated, .slicings = Beside("dim")});
  Define("linalg_cross", kNumbers, Cross,
         {.accuracy = Composite(
              2, [](const Case&) { return 2; },
              [](const ScaleInputs& in) {
                return LineSum("self", in.c) * LineSum("other", in.c);
              }),
          .slicings = Beside("dim", {"self", "other"})});
  Define("linalg_vecdot", kInexact, [](Gen& g) { LinePair(g, "x", "y"); },
         {.accuracy = Composite(2, LengthAlongDim("x")),
          .slicings = Beside("dim", {"x", "y"}, /*drops=*/true)});
  Define("tensordot", kNumbers, Tensordot,
         {.accuracy = Composite(2, [](const Case& c) {
            return ReducedCount(c, "self", "dims_self");
          })});
  for (const std::string op : {"trapezoid", "cumulative_trapezoid"}) {
    Define(op + ".dx", kInexact, EvenlySpaced, {.accuracy = OfAreas(op)});
    Define(op + ".x", kInexact, SpacedByX, {.accuracy = OfAreas(op)});
  }
});

}  // namespace
}  // namespace opsieve
