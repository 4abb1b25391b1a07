// Operators that flip coins.

#include <algorithm>
#include <cmath>

#include "generators/arguments.h"
#include "generators/ops/distributions.h"
#include "generators/ops/factory_forms.h"

namespace opsieve {
namespace {

const Rule kNoProbability("probability_out_of_range", "RuntimeError",
                          R"(p to be in \[0, 1\]|p_in >= 0 && p_in <= 1)");

void ProbabilityArg(Gen& g, bool may_break = true) {
  if (may_break && g.Breaks(kNoProbability)) {
    g.Set("p", g.OneOf("wrong p", {1.5, -0.5}));
  } else {
    g.RealArg("p", 0, 1, 0.5);
  }
}

void Probabilities(Gen& g, std::string_view name, const Dims& sizes,
                   DType dtype, bool used) {
  const bool wrong = used && g.Breaks(kNoProbability);
  g.Input(name, sizes,
          {.dtype = dtype, .range = wrong ? Range{2, 3} : Range{0, 1}});
}

void Bernoulli(Gen& g) {
  const Dims sizes = g.Shape("self");
  Probabilities(g, "self", sizes, g.dtype(), Product(sizes) > 0);
}

void BernoulliOfNumber(Gen& g) {
  g.Input("self", g.Shape("self"));
  ProbabilityArg(g);
}

void BernoulliOfTensor(Gen& g) {
  const Dims sizes = g.Input("self", g.Shape("self")).sizes;
  const Dims p_sizes = BroadcastFrom(g, "p", sizes);
  Probabilities(g, "p", p_sizes, g.PickDType("p", kFloats), Product(sizes) > 0);
}

void Dropout(Gen& g) {
  const int64_t numel = g.Input("input", g.Shape("input")).numel();
  // Integers cannot be scaled.
  const bool train = IsInexact(g.dtype()) && !g.Flip("evaluating", 0.2);
  ProbabilityArg(g, train && numel > 0);
  g.Set("train", train && !g.Given("train", 0.8) ? Value() : train);
}

// The dtype whose digits the probabilities in `name` are compared in.
DType CoinDType(const Case& c, std::string_view name) {
  const auto* tensor = c.Find<Tensor>(name);
  return tensor ? tensor->dtype : DType::kFloat32;
}

double CoinEntropy(const Case& c, std::string_view name) {
  const std::vector<Number> chances = ValuesOf(c, name, 0.5);
  double bits = 0;
  for (const Number& chance : chances) {
    // Two flips agree less often than the likelier side comes up.
    const double p = AsDouble(chance);
    bits -= std::log2(std::max(p, 1 - p)) / static_cast<double>(chances.size());
  }
  return bits * static_cast<double>(Product(RequestedSizes(c)));
}

Semantics Coins(const char* p) {
  return Randomly(
      [=](const Case& c) {
        return IsBernoulli(
            {Tested(), Product(RequestedSizes(c)), CoinDType(c, p)}, Arg(p));
      },
      [=](const Case& c) { return CoinEntropy(c, p); });
}

std::vector<Invariant> DropoutInvariants(const Case& c) {
  const Tensor& input = c.tensor("input");
  const Formula mask = Tested(1);
  // `where` refuses a condition of floats.
  std::vector<Invariant> invariants = {
      {"the mask is boolean", Call("where.self", {mask, true, true})}};
  if (!c.Get("train", true)) return invariants;

  const double kept = 1 - c.Get("p", 0.5);
  std::ranges::move(IsBernoulli({mask, input.numel(), DType::kFloat32}, kept),
                    std::back_inserter(invariants));
  const DTypeInfo& info = Info(input.dtype);
  const double scale = kept == 0 ? 0 : 1 / kept;
  // The subtraction from 1 magnifies the rounding of p.
  const double error =
      8 * info.roundoff +
      2 * std::min(info.roundoff, Info(DType::kFloat32).roundoff) * scale;
  const Formula want = Arg("input") * mask * scale;
  const Formula close =
      Call("le.Tensor", {Abs(Tested() - want), Abs(want) * error + info.tiny});
  const Formula finite =
      Call("le.Tensor", {Abs(want), info.largest * (1 - error)});
  invariants.push_back({"the output is input * mask / (1 - p)",
                        Call("ge.Tensor", {close, finite})});
  return invariants;
}

Semantics DropoutSemantics() {
  Semantics semantics = Randomly(DropoutInvariants, [](const Case& c) {
    return c.Get("train", true) ? CoinEntropy(c, "p") : 0;
  });
  semantics.compare = [](const Case& c, size_t output) {
    // LibTorch is no authority on the dtype of an empty mask.
    if (output == 1 && c.tensor("input").numel() == 0) return Compare::kNothing;
    return c.Get("train", true) ? Compare::kShape : Compare::kValues;
  };
  return semantics;
}

const Family kBernoulliFamily([] {
  Define("bernoulli", kFloats, Bernoulli, Coins("self"));
  Define("bernoulli.p", kReals | kBools, BernoulliOfNumber, Coins("p"));
  Define("bernoulli.Tensor", kReals | kBools, BernoulliOfTensor, Coins("p"));
  Define("native_dropout", kAllDTypes, Dropout, DropoutSemantics());
});

}  // namespace
}  // namespace opsieve
